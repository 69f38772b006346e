import pytest
from lxml import etree

from carmel_site.demo import FOLDER
from scripts.serving import carmel
from tests.site.server import environment
from tests.support import DEMO, RIVER_BANK, assert_valid_conllu


def test_install_then_process(tmp_path, nltk_data):
    env = environment(tmp_path / "home")
    assert carmel(env, "install", "wordnets", "--from", nltk_data).returncode == 0
    first, second = DEMO["en"].split("Chapter II")
    (tmp_path / "1.txt").write_text(first)
    (tmp_path / "2.txt").write_text("Chapter II" + second, "utf-16")
    texts = f"fr={FOLDER}/fr.txt", f"en={tmp_path}/1.txt,{tmp_path}/2.txt", f"en={FOLDER}/en.txt"
    result = carmel(env, "process", *texts, "-o", tmp_path / "out")
    names = ["fr.conllu", "en.conllu", "fr-en.tmx", "en2.conllu", "fr-en2.tmx"]
    assert result.stdout.split() == [str(tmp_path / "out" / name) for name in names]
    assert_valid_conllu(tmp_path / "out/fr.conllu", tmp_path / "out/en.conllu")
    banks = [row for row in (tmp_path / "out/en.conllu").open() if "\tbank\t" in row]
    assert [RIVER_BANK in row for row in banks[:3]] == [True, True, False]
    volumes, whole = (
        etree.parse(tmp_path / "out" / name).xpath("//seg/text()") for name in names[2::2]
    )
    assert volumes == whole


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("process fr=/no/such.txt -o out", "/no/such.txt: No such file"),
        ("process book.txt -o out", "LANGUAGE=FILE"),
        ("process fr=/dev/null -o out", "is empty"),
        ("install wordnets --from /no/such", "lacks these NLTK packages"),
        ("install encoder", "CARMEL_OFFLINE"),
        ("add_user a/b", "valid username"),
    ],
)
def test_bad_input_ends_with_one_clear_line(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    result = carmel(environment(tmp_path / "home"), *arguments.split())
    (line,) = result.stderr.splitlines()
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in line
    assert not (tmp_path / "out").exists()
