import hashlib
import shutil
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler

import pytest

from corpora.jobs import queue
from corpora.language.errors import InputError, ResourceMissing
from tests.support import (
    DEMO,
    MONEY_BANK,
    RIVER_BANK,
    add_text,
    exported,
    run_jobs,
    serving_on_loopback,
    states,
)
from wsd import wordnets
from wsd.engine.inventory import Inventory


@pytest.fixture
def mirror(nltk_data, tmp_path, settings, home):
    """NLTK's index and packages, on loopback."""
    folder = shutil.copytree(nltk_data / "corpora", tmp_path / "mirror")
    packages = "".join(
        f'<package id="{path.stem}" url="{path.name}" size="{path.stat().st_size}" '
        f'checksum="{hashlib.md5(path.read_bytes()).hexdigest()}"/>'
        for path in folder.iterdir()
    )
    (folder / "index.xml").write_text(f"<nltk_data><packages>{packages}</packages></nltk_data>")
    with serving_on_loopback(partial(SimpleHTTPRequestHandler, directory=folder)) as address:
        settings.NLTK_INDEX_URL, settings.CARMEL_OFFLINE = f"{address}/index.xml", False
        yield folder


def test_the_packages_oddities(home, nltk_data):
    wordnets.install(nltk_data)
    inventory = Inventory([wordnets.installed()])
    assert list(inventory.senses("en", "Bank", "NOUN")) == [MONEY_BANK, RIVER_BANK]
    assert inventory.concept(RIVER_BANK).gloss == "the land along the side of a river"
    for language, lemma, concepts in [
        ("es", "orilla", {RIVER_BANK}),
        ("ar", "شاطئ", {RIVER_BANK}),
        ("ar", "بنك", {MONEY_BANK}),
        ("fr", "côte", {RIVER_BANK}),
        ("fr", "cote", {RIVER_BANK, MONEY_BANK}),
        *(("es", "breg", set()), ("ar", "ضفف", set()), ("ar", "", set()), ("it", "niente", set())),
    ]:
        assert set(inventory.senses(language, lemma, "NOUN")) == concepts, lemma
    assert not inventory.senses("en", "bank", "VERB")


def test_an_unpacked_conda_environment_gives_the_same(home, nltk_data, tmp_path):
    for package in (nltk_data / "corpora").iterdir():
        with zipfile.ZipFile(package) as archive:
            archive.extractall(tmp_path / "env/lib/nltk_data/corpora")
    wordnets.install(nltk_data)
    zipped = wordnets.installed_name()
    wordnets.install(tmp_path / "env")
    assert wordnets.installed_name() == zipped != ""


def test_a_wrong_or_damaged_folder_is_named_and_spoils_nothing(home, nltk_data, tmp_path):
    wordnets.install(nltk_data)
    before = wordnets.installed_name()
    with pytest.raises(InputError, match=r"lacks .* wordnet, omw-1\.4, extended_omw"):
        wordnets.install(tmp_path)
    shutil.copytree(nltk_data, tmp_path / "copy")
    (tmp_path / "copy/corpora/wordnet.zip").write_bytes(b"cut")
    with pytest.raises(InputError, match="damaged"):
        wordnets.install(tmp_path / "copy")
    assert wordnets.installed_name() == before


def test_a_job_downloads_them_when_they_are_first_needed(mirror, work):
    add_text(work, "en", DEMO["en"])
    run_jobs()
    assert set(states(work).values()) == {"done"}
    assert f"Synset={RIVER_BANK}" in exported(work)


def test_a_download_cut_short_installs_nothing(mirror):
    (mirror / "omw-1.4.zip").write_bytes((mirror / "omw-1.4.zip").read_bytes()[:-9])
    with pytest.raises(ResourceMissing, match="cut short"):
        wordnets.install()
    assert not wordnets.installed()


def test_offline_nothing_is_downloaded(mirror, settings):
    settings.CARMEL_OFFLINE = True
    with pytest.raises(ResourceMissing, match="CARMEL_OFFLINE"):
        wordnets.install()


def test_only_senses_wait_and_they_resume_by_themselves(
    work, nltk_data, monkeypatch, client, owner
):
    for language in ("en", "fr"):
        add_text(work, language, DEMO[language])
    run_jobs()
    queue.resume_waiting()
    assert {key for key, state in states(work).items() if state != "done"} == {
        "wordnets",
        f"senses/{work.pk}",
    }
    client.force_login(owner)
    assert "-c conda-forge nltk_data" in client.get(f"/works/{work.pk}/").text

    monkeypatch.setenv("NLTK_DATA", str(nltk_data))
    queue.resume_waiting()
    run_jobs()
    assert set(states(work).values()) == {"done"}
    assert f"Synset={RIVER_BANK}" in exported(work)
