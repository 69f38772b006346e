from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from carmel_site.demo import FOLDER
from corpora.alignment import encoder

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
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_names_its_cause(carmel, command, text, cause):
    with pytest.raises(CommandError, match=cause):
        carmel(command, a=text)
