"""What people type stays text, and a site behind a proxy is safe with one setting."""

import csv
import io
import os
import pickle
import zipfile

import conllu
import numpy as np
import openpyxl
import pytest
from django.core.files.base import ContentFile
from lxml import etree, html

from corpora.exchange import uploads
from corpora.exchange.exports import FORMATS
from corpora.language.errors import InputError
from corpora.projects.models import User
from corpora.texts import catalogue
from scripts.serving import carmel
from scripts.walking import QUERY, address, routes
from tagging.engine.model_file import loads
from tests.platform.routes import PUBLIC
from tests.site.server import embedded
from tests.support import DEMO, decide, find_word, run_jobs
from wsd.engine.taught import Taught

HOSTILE = "=cmd()\t\"'><script>x</script>\r\nSet-Cookie: x=1"
WORD = "=cmd()<script>'\"&"
FORMULA_STARTS = "=", "+", "@"


@pytest.fixture
def hostile(ids, corpus, owner, api):
    """The same objects, with such text in all that people can name."""
    project, post = (
        corpus.project,
        lambda path, **body: api.post(f"/api/v1/{path}/", body, format="json"),
    )
    catalogue.change_work(owner, corpus, 1, title=HOSTILE, author=HOSTILE)
    rows = "".join(
        "\t".join([str(number), form, form, "NOUN", form, *"_____"]) + "\n"
        for number, form in enumerate((WORD, "bank"), 1)
    )
    details = dict.fromkeys(("translator", "edition", "source", "licence"), HOSTILE)
    uploads.upload(
        owner,
        project.works.create(title=HOSTILE),
        [ContentFile(rows.encode(), HOSTILE)],
        "en",
        **details,
    )
    text = DEMO["it"].replace("porto", WORD).replace("Capitolo I\n", f"Capitolo I. {WORD}\n")
    uploads.upload(owner, corpus, [ContentFile(text.encode(), HOSTILE)], "it", **details)
    decide(owner, find_word(corpus, "Tall trees", "trees"), {"tag": "NOUN", "lemma": WORD}, "tags")
    named = {"name": HOSTILE, "version": 1}
    for kind in ("projects", "queues", "tagsets", "themes"):
        assert api.patch(f"/api/v1/{kind}/{ids[kind]}/", named).status_code == 200
    made = [
        api.patch(f"/api/v1/tags/{ids['tags']}/", named | {"code": WORD}),
        post(f"sentences/{ids['sentences']}/comments", text=HOSTILE),
        post(f"projects/{project.pk}/saved_queries", name=HOSTILE, parameters=f"q={WORD}"),
        post(
            f"projects/{project.pk}/senses", language="en", lemma="bank", tag="NOUN", gloss=HOSTILE
        ),
        post(f"projects/{project.pk}/snapshots", name=HOSTILE, format="conllu"),
        post("tokens", name=HOSTILE),
    ]
    assert [each.content for each in made if each.status_code >= 300] == []
    run_jobs()
    return ids | {"snapshots": made[4].json()["id"]}


def assert_only_text(content, kind):
    if content.startswith(b"PK") and "sheet" in kind:
        cells = (cell for row in openpyxl.load_workbook(io.BytesIO(content)).active for cell in row)
        assert "f" not in {cell.data_type for cell in cells}
    elif content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                assert name.isprintable() and not set(name) & set('<>"\\') and ".." not in name
                assert_only_text(archive.read(name), "xml" * name.endswith(".xml"))
    elif "html" in kind:
        page = html.fromstring(content)
        assert not page.xpath("//script[not(@src) and not(@type='application/json')]")
        assert not page.xpath("//@*[starts-with(name(), 'on')]")
    elif "xml" in kind:
        assert not etree.fromstring(content).xpath("//*[local-name() = 'script']")
    elif "csv" in kind:
        rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
        assert not [cell for row in rows for cell in row if cell.startswith(FORMULA_STARTS)]
    assert b"\nSet-Cookie" not in content


def test_text_stays_text_in_every_page_header_and_export(hostile, owner, client):
    User.objects.update(is_superuser=True)
    client.force_login(owner)
    ids = hostile | dict.fromkeys(("users", "people", "bin/projects", "bin/works"), 1)
    urls = [address(route, ids) + QUERY for route in routes() if route not in PUBLIC]
    urls += [f"/projects/1/export/{name}/" for name in FORMATS]
    urls += [
        f"/projects/1/search/{rest}?q=%22%3E%3Cscript%3Ex%3C/script%3E"
        for rest in ("", "download/csv/")
    ]
    shown = 0
    for url in urls:
        response = client.get(url)
        assert response.status_code < 500, url
        assert "default-src 'self'" in response["Content-Security-Policy"], url
        assert all(value.isprintable() and "<" not in value for _, value in response.items()), url
        if content := response.getvalue():
            assert_only_text(content, response["Content-Type"])
            shown += b"&lt;script&gt;" in content
    assert shown > 40
    sentences = conllu.parse(client.get("/projects/1/export/conllu/").getvalue().decode())
    assert (WORD, WORD) in {(word["form"], word["lemma"]) for each in sentences for word in each}


def test_one_setting_makes_it_safe_behind_a_proxy(tmp_path):
    check = "check", "--deploy", "--fail-level", "WARNING"
    assert carmel(embedded(tmp_path), *check).returncode == 1
    assert carmel(embedded(tmp_path, CARMEL_URL="https://corpus.example"), *check).stderr == ""


class Trap:
    def __init__(self, path):
        self._path = path

    def __reduce__(self):
        return os.mkdir, (self._path,)


@pytest.mark.parametrize("is_wrapped", [False, True])
@pytest.mark.parametrize("load", [loads, Taught.loads])
def test_a_model_file_runs_no_code(tmp_path, load, is_wrapped):
    trap, file = Trap(tmp_path / "sprung"), io.BytesIO()
    if is_wrapped:
        np.savez(
            file,
            **dict.fromkeys(("about", "keys", "weights", "concepts", "dense"), np.array([trap])),
        )
    else:
        pickle.dump(trap, file)
    with pytest.raises((InputError, ValueError, zipfile.BadZipFile)):
        load(file.getvalue())
    assert not (tmp_path / "sprung").exists()
