"""Checks of the project as a whole."""

import re
from io import StringIO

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
