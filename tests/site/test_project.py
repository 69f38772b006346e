"""Checks of the project as a whole."""

import re
import shutil
from io import StringIO

import polib
import pytest
from django.conf import settings
from django.core.management import call_command
from lxml import html


def test_migrations_match_the_models(db):
    output = StringIO()
    call_command("makemigrations", "--check", "--dry-run", stdout=output)
    assert "No changes detected" in output.getvalue()


def test_the_api_schema_is_valid_and_complete(db):
    output = StringIO()
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=output)
    assert "/api/v1/works/{id}/documents/" in output.getvalue()


def test_all_text_in_templates_is_marked_for_translation():
    names = {"Carmel", "CoNLL-U", "TMX", "CSV", "XLSX"}
    syntax = r"(?s){% (blocktranslate|block layout).*?{% endblock\w* %}|{%.*?%}|{{.*?}}"
    for path in settings.TEMPLATE_FOLDER.rglob("*.html"):
        page = html.fromstring(f"<div>{re.sub(syntax, '', path.read_text('utf-8'))}</div>")
        texts = page.xpath("//text() | //@aria-label | //@placeholder | //@title")
        assert set(re.findall(r"[A-Za-z][\w-]+", " ".join(texts))) <= names, path


@pytest.mark.skipif(not shutil.which("xgettext"), reason="needs gettext")
def test_every_message_is_translated_with_its_placeholders(tmp_path, settings, monkeypatch):
    root = settings.PACKAGE.parent
    for name in ("carmel_site", "corpora", "tagging", "wsd", "templates"):
        shutil.copytree(
            root / name,
            tmp_path / name,
            ignore=shutil.ignore_patterns("demo", "*.model", "*.npz", "__pycache__"),
        )
    monkeypatch.chdir(tmp_path)
    settings.LOCALE_PATHS = [tmp_path / "carmel_site/locale"]
    for domain in ("django", "djangojs"):
        call_command("makemessages", locale=["fr", "ar"], domain=domain, verbosity=0)
    catalogues = list(map(polib.pofile, tmp_path.glob("carmel_site/locale/*/*/*.po")))
    assert len(catalogues) == 4
    for catalogue in catalogues:
        assert "Model-translated" in catalogue.header
        for entry in catalogue:
            assert entry.translated() and not entry.obsolete, entry.msgid
            for text in entry.msgstr_plural.values() or [entry.msgstr]:
                assert placeholders(text) == placeholders(entry.msgid), entry.msgid


def placeholders(message):
    return set(re.findall(r"%\(\w+\)[.\d]*[sdf]|</?code>", message))
