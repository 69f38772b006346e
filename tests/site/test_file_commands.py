from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from carmel_site.demo import FOLDER
from corpora.alignment import encoder
from tests.support import assert_valid_conllu

PAIRS = (
    "the old horse\tle vieux cheval\t0-0\n\nthe horse\tle cheval\nthe old boat\tle vieux bateau\n"
)


@pytest.fixture
def carmel(home, tmp_path, monkeypatch):
    """Writes the named files, runs a command, and gives its lines."""
    monkeypatch.chdir(tmp_path)

    def run(command, encoding="utf-8", **files):
        for name, text in files.items():
            (tmp_path / name).write_bytes(text.encode(encoding))
        output = StringIO()
        call_command(*command.replace("DEMO", str(FOLDER)).split(), stdout=output)
        return output.getvalue().splitlines()

    return run


def test_read_then_align_the_lines(carmel):
    english, french = (carmel(f"read DEMO/{code}.txt") for code in ("en", "fr"))
    assert english[2] == "We left the port on a cold morning in spring."
    beads = carmel(
        "align_sentences a b --languages en fr --lines", a="\n".join(english), b="\r\n".join(french)
    )
    assert beads == carmel("align_sentences DEMO/en.txt DEMO/fr.txt --languages en fr")
    assert (beads[0], beads[13], beads[-1]) == ("[0]:[0]", "[13]:[13, 14]", "[33]:[34]")


def test_blank_lines_keep_their_numbers(carmel):
    beads = carmel(
        "align_sentences a b --languages en fr --lines --confidence",
        a="\nParis, 1873.\n",
        b="Paris, 1873.\n",
    )
    assert beads[-1].rpartition(":")[0].endswith("1]:[0]")
    assert 0 < float(beads[-1].rpartition(":")[2]) <= 1


@pytest.mark.parametrize("method", ["clues", "fast"])
@pytest.mark.parametrize(
    "saved", [PAIRS, PAIRS.replace("\n", "\r\n"), PAIRS.replace("\t", " ||| ")]
)
def test_align_words(carmel, method, saved):
    links = carmel(f"align_words p --languages en fr --method {method}", "utf-16", p=saved)
    assert links == ["0-0 1-1 2-2", "", "0-0 1-1", "0-0 1-1 2-2"]


def test_best_is_the_default_once_the_encoder_is_there(carmel, checkpoint):
    command = "align_words p --languages en fr --confidence"
    fast = carmel(command, p=PAIRS)
    encoder.install(checkpoint)
    assert carmel(command) == carmel(f"{command} --profile best") != fast
    assert carmel(f"{command} --profile fast") == fast
    assert (
        carmel("align_sentences DEMO/en.txt DEMO/fr.txt --languages en fr")[13] == "[13]:[13, 14]"
    )


def test_evaluate(carmel):
    gold, found = "[0]:[0]\n[1, 2]:[1]\n[3, 4]:[]\n", "[0]:[0]\n[1]:[1]\n[2]:[]\n[3]:[]\n[4]:[]\n"
    assert carmel("evaluate beads g p", g=gold, p=found) == [
        "precision\t0.6000",
        "recall\t0.5000",
        "f1\t0.5455",
    ]
    scores = carmel("evaluate links g p", g="a b\tc d\t0-0 1-1 0?1\n", p="0-0 0-1 1-0\n5-5\n")
    assert scores == ["precision\t0.6667", "recall\t0.5000", "f1\t0.5714", "aer\t0.4000"]


@pytest.mark.parametrize(
    ("command", "text", "cause"),
    [
        ("align_words a --languages en fr", "x\ty\nno tab\n", "line 2: no tab"),
        ("align_words a --languages en fr", "x " * 1001 + "\t" + "y " * 1001, "line 1: too long"),
        ("align_words a --languages en fr --profile best", PAIRS, "carmel install encoder"),
        ("align_sentences a a --languages en qq", "Text.", "not a language code"),
        ("evaluate beads a a", "[0]:[0]\n0-0\n", "line 2: this is not a bead"),
        ("evaluate links a a", "0-0\n[0]:[0]\n", "line 2: .* is not a link"),
        ("read a", "", "is empty"),
        ("train_tagger a --language en -o m", "a/D b/N\nc/D d e/V\n", "line 2: “d” is not"),
        ("tag a --model a", "Text.", "model"),
        ("tag a --language de", "Text.", "--model"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_names_its_cause(carmel, command, text, cause):
    with pytest.raises(CommandError, match=cause):
        carmel(command, a=text)


def columns(lines, *places):
    rows = (line.split("\t") for line in lines if "\t" in line)
    return [" ".join(row[place] for place in places) for row in rows]


def test_tag_then_tag_anew_and_evaluate(carmel, tmp_path):
    tagged = carmel("tag a --language fr", a="Il parle du port.")
    assert columns(tagged, 0, 1, 3)[2:5] == ["3-4 du _", "3 de ADP", "4 le DET"]
    gold = "\n".join(tagged) + "\n"
    wrong = gold.replace("NOUN", "VERB")
    assert carmel("tag w --language fr", w=wrong) == tagged
    assert_valid_conllu(tmp_path / "w")
    assert "upos\t0.8333" in carmel("evaluate tags g w", g=gold)


def test_arabic_from_windows_keeps_its_text_and_gets_roots(carmel):
    text = "وصلَ المسافرون إلى Paris بسفينتهم."
    tagged = carmel("tag a --language ar", "cp1256", a=text)
    assert tagged == carmel("tag a --language ar", a=text)
    assert f"# text = {text}" in tagged
    assert "المسافرون Pattern=المفاعلون|Root=سفر" in columns(tagged, 1, 9)


@pytest.mark.parametrize("method", ["hmm", "hmm-patterns", "perceptron"])
def test_train_a_tagger_with_own_tags(carmel, method):
    carmel(f"train_tagger t --language en -o m --method {method}", t="we/P sail/V\nthe/D sail/N\n")
    assert columns(carmel("tag a --model m", a="we sail"), 1, 3, 4) == ["we PRON P", "sail VERB V"]
