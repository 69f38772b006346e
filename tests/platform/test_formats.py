import io
import json
import re
import zipfile
from hashlib import sha256
from pathlib import Path

import openpyxl
import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.db import connection
from lxml import etree
from nltk.tag import str2tuple
from nltk.translate import Alignment as Links

from carmel_site import backups, demo
from corpora.alignment.models import Alignment
from corpora.exchange import archives, uploads
from corpora.exchange.exports import FORMATS
from corpora.jobs.steps import plan
from corpora.projects.models import Project
from corpora.review import repair
from corpora.review.resolution import resolve
from corpora.search import asking
from tests.support import (
    DEMO,
    MONEY_BANK,
    add_text,
    assert_valid_conllu,
    decide,
    exported,
    find_word,
    run_jobs,
)

TREEBANK = """# sent_id = a1
# note = kept
# text = Gas dalla statua.
1\tGas\tgas\tNOUN\tS\tGender=Masc\t0\troot\t0:root\tGloss=gas
2-3\tdalla\t_\t_\t_\t_\t_\t_\t_\t_
2\tda\tda\tADP\tEA\t_\t4\tcase\t4:case\t_
3\tla\tla\tDET\tRD\t_\t4\tdet\t4:det\t_
3.1\tx\t_\t_\t_\t_\t_\t_\t1:dep\t_
4\tstatua\tstatua\tNOUN\tS\t_\t1\tnmod\t1:nmod\tSpaceAfter=No|Gloss=statue
5\t.\t.\tPUNCT\tFS\t_\t1\tpunct\t1:punct\t_
"""


def imported(project, options=None, **files):
    work = project.works.create(title="Imported")
    contents = [
        ContentFile(c if isinstance(c, bytes) else c.encode(), n.replace("_", "."))
        for n, c in files.items()
    ]
    uploads.upload(None, work, contents, **options or {})
    run_jobs()
    return work


def members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.fixture
def reviewed(corpus, owner):
    add_text(corpus, "ar", DEMO["ar"], translator="=cmd() <b>")
    run_jobs()
    decide(owner, find_word(corpus, "Tall trees", "bank"), MONEY_BANK)
    sentence, _ = find_word(corpus, "The River", "The")
    for word in sentence.words:
        decide(owner, (sentence, word.id), {"tag": "X", "lemma": "=1+1"}, "tags")
    run_jobs()
    return corpus


@pytest.mark.parametrize("kind", ["conllu", "tmx"])
def test_export_import_export_gives_the_same_bytes_and_no_new_gold(reviewed, project, kind):
    run_jobs()
    first = exported(reviewed, kind)
    again = imported(project, {"checked": True}, file=first)
    demo.add_demo_senses(again)
    plan(again.pk)
    run_jobs()
    assert exported(again, kind) == first
    sentence, word = find_word(again, "Tall trees", "bank")
    assert not resolve([sentence], "tags")[word].by_people


def test_a_treebank_keeps_the_columns_that_carmel_does_not_use(project, tmp_path):
    text = exported(imported(project, {"language": "it", "checked": True}, file=TREEBANK))
    assert text.endswith(TREEBANK[TREEBANK.index("# text") :] + "\n")
    assert "# sent_id = a1\n# reviewed = tags\n# origin = tags:checked\n# note = kept\n" in text
    (tmp_path / "a").write_text(text)
    assert_valid_conllu(tmp_path / "a")


def test_other_peoples_code_reads_every_format(reviewed):
    found = {name: exported(reviewed, name) for name in FORMATS}
    assert ("river", "NOUN") in map(str2tuple, found["tagged"].split())
    moses = {
        name[-5:]: text.splitlines()
        for name, text in members(found["moses"]).items()
        if "en-fr" in name
    }
    linked = zip(moses["fr.en"], moses["fr.fr"], map(Links.fromstring, moses["align"]), strict=True)
    assert ("bank", "rive") in {
        (a.split()[i], b.split()[j]) for a, b, links in linked for i, j in links
    }
    tei = etree.fromstring(found["tei"].encode())
    assert {own[1:] for targets in tei.xpath("//@target") for own in targets.split()} <= set(
        tei.xpath("//@xml:id")
    )
    wsd = members(found["wsd"])
    keys = dict(line.split(" ", 1) for line in wsd["fr.gold.key.txt"].splitlines())
    assert etree.fromstring(wsd["fr.data.xml"].encode()).xpath("//instance/@id") == list(keys)
    vertical = members(found["vertical"])
    assert vertical["en-fr.ske"].startswith("0\t0\n") and "\nRiver\tX\t=1+1\t" in vertical["en.vrt"]
    cells = [
        cell
        for row in openpyxl.load_workbook(io.BytesIO(found["words-xlsx"])).active
        for cell in row
    ]
    assert {cell.data_type for cell in cells if cell.value == "=1+1"} == {"s"}
    assert "'=1+1" in found["words-csv"] and "<b>" not in found["html"]
    assert "en,bank,fr,rive,2" in found["lexicon"]
    assert json.loads(found["jsonl"].splitlines()[-1])["type"] == "end"


def test_filters(reviewed):
    assert re.findall("# text = (.*)", exported(reviewed, reviewed="tags")) == ["The River"]
    assert "language = fr" not in exported(reviewed, languages=["en"])
    assert (
        0
        < exported(reviewed, least_confidence=0.99).count("Synset")
        < exported(reviewed).count("Synset")
    )


def test_a_nightly_pull_gets_only_what_changed(corpus, api, owner):
    url = f"/api/v1/projects/{corpus.project_id}/export/jsonl/"
    first = api.get(url)
    assert first.getvalue() and api.get(url, HTTP_IF_NONE_MATCH=first["ETag"]).status_code == 304
    sentence, _ = find_word(corpus, "The River", "The")
    repair.repair(owner, sentence, 1, "merge")
    later = api.get(url, {"since": first["Carmel-Revision"]}, HTTP_IF_NONE_MATCH=first["ETag"])
    rows = [json.loads(line) for line in later.getvalue().splitlines()]
    assert [row["sentence"] for row in rows if row["type"] == "removed"] == ["d1-s3"]
    assert [row["id"] for row in rows if row["type"] == "sentence"] == ["d1-s2"]
    assert "tags" in later["Carmel-Unfinished"]


def test_a_snapshot_never_changes(corpus, api, owner):
    made = api.post(
        f"/api/v1/projects/{corpus.project_id}/snapshots/", {"name": "v1", "format": "conllu"}
    ).json()
    run_jobs()
    before = exported(corpus)
    decide(owner, find_word(corpus, "Tall trees", "bank"), "")
    response = api.get(f"/api/v1/snapshots/{made['id']}/")
    assert (content := response.getvalue()).decode() == before != exported(corpus)
    assert response["ETag"] == f'"{sha256(content).hexdigest()}"'


SIDE = '<doc language="{}"><s id="a">{}</s><s id="b">{}</s><s id="c">Fin</s></doc>'


@pytest.mark.parametrize(
    "files",
    [
        {
            "a_csv": "Travels;\r\n\r\nEnglish;fr-CA\r\nOne sea;Une mer\r\n;\r\nTwo;Deux\r\n".encode(
                "utf-16"
            )
        },
        {"a_csv": "```csv\nen,fr\nOne sea,Une mer\nTwo,Deux\n```\n"},
        {"a_en": "One sea\nTwo\n", "a_fr": "Une mer\nDeux"},
        {"a_en-fr_tsv": "One sea\tUne mer\t0-1\nTwo\tDeux\t0-0\n"},
        {
            "x_xml": SIDE.format("en", "One sea", "Two"),
            "y_xml": SIDE.format("fr", "Une mer", "Deux").replace('"a"', '"z"'),
            "links": '<linkGrp fromDoc="x.xml" toDoc="y.xml">'
            '<link xtargets="z;a"/><link xtargets="b;b"/></linkGrp>',
        },
    ],
    ids=["sheet", "fenced", "lines", "pharaoh", "intertext"],
)
def test_aligned_text_keeps_its_alignment(project, files):
    work = imported(project, {"checked": True}, **files)
    assert exported(work, "csv").splitlines()[1].startswith("One sea,Une mer,checked")
    assert "m" not in Alignment.objects.get().origins
    assert "`" not in exported(work, "csv")
    assert ('[[1, 2, "checked"]]' in exported(work, "jsonl")) == ("a_en-fr_tsv" in files)


def test_a_link_file_may_come_later_and_name_an_empty_sentence(project):
    work = imported(
        project, x_xml=SIDE.format("en", "One sea", ""), y_xml=SIDE.format("fr", "Une", "mer")
    )
    links = '<link xtargets="a b;a"/><link xtargets=";b"/><link xtargets="c;c"/>'
    content = f'<linkGrp fromDoc="x.xml" toDoc="y.xml">{links}</linkGrp>'.encode()
    uploads.upload(None, work, [ContentFile(content, "links.xml")], checked=True)
    run_jobs()
    assert exported(work, "csv").splitlines()[1].startswith("One sea,Une mer,checked")


def test_a_preview_proposes_and_warns(corpus, api):
    page = (
        f"<html><title>A Trip</title><nav>Index</nav><h2>Start</h2><p>{DEMO['fr'][60:900]}".encode()
    )
    url = f"/api/v1/projects/{corpus.project_id}/preview/"
    (found,) = api.post(url, {"file": ContentFile(page, "a.html")}).json()["documents"]
    assert (found["title"], found["language"], found["chapters"]) == ("A Trip", "fr", ["Start"])
    assert found["asides"][0]["examples"] == ["Index"]
    assert (
        api.post(url, {"file": ContentFile(page, "a"), "keep": "contents"}).json()["documents"][0][
            "sentences"
        ][0]
        == "Index"
    )
    warnings = api.post(
        url, {"file": ContentFile(DEMO["fr"].encode(), "a.txt"), "language": "it"}
    ).json()["warnings"]
    assert warnings == [
        "a.txt looks like French, not Italian.",
        "a.txt was uploaded before, to “A letter”.",
    ]


def test_an_archive_moves_a_project_whole(reviewed, project, api, owner):
    api.post(f"/api/v1/projects/{project.pk}/queues/", {"name": "Q", "layer": "tags"})
    asking.save_query(owner, project, "Banks", f"q=bank&work={reviewed.pk}")
    first = api.get(f"/api/v1/projects/{project.pk}/archive/").getvalue()
    moved = api.post("/api/v1/archives/", {"file": ContentFile(first, "a.zip")}).json()["id"]
    assert api.get(f"/api/v1/projects/{moved}/archive/").getvalue() == first
    run_jobs()
    copy = Project.objects.get(pk=moved)
    assert exported(copy) == exported(project)
    assert copy.saved_queries.get().parameters == f"q=bank&work={copy.works.get().pk}"
    assert (
        api.post("/api/v1/archives/", {"file": ContentFile(first[:-99], "a.zip")}).status_code
        == 400
    )
    assert Project.objects.count() == 2


def test_every_model_is_backed_up_and_archived_or_known_not_to_be():
    own = {
        model._meta.label_lower
        for model in apps.get_models()
        if model.__module__.startswith(("corpora", "tagging", "wsd", "carmel"))
    }
    assert own - {model._meta.label_lower for model in backups.saved_models()} == {"jobs.heartbeat"}
    assert {label.partition(".")[2] for label in own - archives.ARCHIVED.keys()} == {
        *("user", "token", "member", "invitation", "claim", "removal", "job", "heartbeat"),
        *("lexicon", "equivalent", "thememap"),
    }


def test_a_backup_brings_back_every_row(reviewed, home):
    def rows():
        return [
            list(model._base_manager.order_by("pk").values()) for model in backups.saved_models()
        ]

    before = rows()
    backups.back_up_nightly()
    Project.objects.all().delete()
    (path,) = Path(home, "backups").glob("*.zip")
    connection.check_constraints()  # or PostgreSQL will not empty tables in the test's transaction
    backups.restore(path, replace=True)
    assert rows() == before
