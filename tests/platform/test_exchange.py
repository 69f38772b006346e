import conllu
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from lxml import etree

from corpora.formats.decoding import LARGEST_DOCUMENT
from corpora.jobs.models import Job
from corpora.review import decisions
from corpora.texts import catalogue
from corpora.texts.models import Document, SourceFile
from tests.support import DEMO, add_text, assert_valid_conllu, exported, find_word, run_jobs

HOSTILE = '<script>alert("1")</script> & =cmd()\t|\r\n# text = x\x0b\x01'


def files(**contents):
    return [SimpleUploadedFile(f"{name}.txt", content) for name, content in contents.items()]


@pytest.mark.parametrize("url", ["/api/v1/works/{}/documents/", "/works/{}/upload/"])
@pytest.mark.parametrize(
    ("content", "language", "status", "cause"),
    [
        (b"", "en", 400, "second.txt is empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(50), "en", 400, "second.txt is a binary file (image/png)"),
        (LARGEST_DOCUMENT, "en", 413, "50 MB at most"),
        (2 * LARGEST_DOCUMENT, "en", 413, "50 MB at most"),
        (b"Fine.", "klingon", 400, "klingon"),
        (b"%PDF-1.7", "en", 400, "is PDF, which Carmel does not read"),
    ],
)
def test_a_bad_upload_names_the_cause_and_leaves_nothing(
    work, owner, client, url, content, language, status, cause
):
    client.force_login(owner)
    volumes = files(first=b"Fine.", second=b"a" * content if isinstance(content, int) else content)
    response = client.post(url.format(work.pk), {"file": volumes, "language": language})
    assert response.status_code == status
    assert cause in response.text
    assert not any(model.objects.exists() for model in (Document, SourceFile, Job))


@pytest.mark.parametrize(
    ("url", "order"),
    [("/api/v1/works/{}/documents/", ["Ten.", "Two."]), ("/works/{}/upload/", ["Two.", "Ten."])],
)
def test_volumes_make_one_document(work, owner, client, url, order):
    """In the order sent over the API, and of their names from the page."""
    client.force_login(owner)
    client.post(url.format(work.pk), {"file": files(v10=b"Ten.", v2=b"Two."), "language": "en"})
    run_jobs()
    document = Document.objects.get()
    assert [sentence.text for sentence in document.sentences.all()] == order
    assert document.original


def test_conllu_keeps_the_text_as_written(corpus, tmp_path):
    for language in ("ar", "it"):
        add_text(corpus, language, DEMO[language])
    run_jobs()
    (tmp_path / "all.conllu").write_text(exported(corpus.project), "utf-8")
    assert_valid_conllu(tmp_path / "all.conllu")
    sentences = conllu.parse(exported(corpus.project))
    for sentence in sentences:
        text, inside = "", 0
        for row in sentence:
            if isinstance(row["id"], tuple) or row["id"] > inside:
                text += row["form"] + ("" if "SpaceAfter" in (row["misc"] or {}) else " ")
                inside = row["id"][2] if isinstance(row["id"], tuple) else inside
        assert text.strip() == sentence.metadata["text"]
    texts = [sentence.metadata["text"] for sentence in sentences]
    assert "The map was very beautiful and completely false." in texts
    assert not any("lost the book" in text or "[1]" in text for text in texts)


def test_tmx_pairs_the_beads(corpus):
    italian = add_text(corpus, "it", DEMO["it"])
    run_jobs()
    for subject, languages in ((corpus, ["en", "fr", "it"]), (italian, ["en", "it"])):
        units = etree.fromstring(exported(subject, "tmx").encode()).findall("body/tu")
        assert all(unit.xpath("tuv/@xml:lang") == languages for unit in units)
    (unit,) = [unit for unit in units if "poi rise" in unit.findtext("tuv[2]/seg")]
    assert "by the fire. Then he laughed" in unit.findtext("tuv[1]/seg")


def test_tmx_fits_the_dtd(corpus, data):
    dtd = etree.DTD(data / "formats/tmx/tmx14.dtd")
    assert dtd.validate(etree.fromstring(exported(corpus.project, "tmx").encode())), dtd.error_log


def test_users_text_stays_text(project, owner, client, tmp_path):
    work = catalogue.create_work(owner, project, title=HOSTILE, author=HOSTILE)
    for language in ("en", "fr"):
        add_text(
            work,
            language,
            f"Words {HOSTILE[:-1]} end.[1]\n\n[1] {HOSTILE[:-1]}",
            translator=HOSTILE,
        )
    run_jobs()
    sentence, word = find_word(work, "Words", "Words", language="en")
    lemma = {"tag": "NOUN", "lemma": HOSTILE}
    decisions.decide(owner, sentence, version=1, layer="tags", word_id=word, value=lemma)
    client.force_login(owner)
    for url in (
        f"/projects/{project.pk}/",
        f"/works/{work.pk}/",
        f"/works/{work.pk}/read/",
        f"/sentences/{sentence.pk}/words/{word}/",
    ):
        page = client.get(url).text
        assert "&lt;script&gt;" in page and "<script>alert" not in page
    response = client.get(f"/works/{work.pk}/export/conllu/")
    assert (
        response["Content-Disposition"]
        == 'attachment; filename="scriptalert1script-cmd-text-x.conllu"'
    )
    (tmp_path / "work.conllu").write_bytes(response.getvalue())
    assert_valid_conllu(tmp_path / "work.conllu")
    assert "<script>" in etree.fromstring(exported(work, "tmx").encode()).findtext(".//seg")


def test_an_export_that_cannot_be_made_says_why(work, api):
    document = add_text(work, "de", "Ein Satz.")
    run_jobs()
    url = f"/api/v1/documents/{document.pk}/export/"
    assert "aligned" in api.get(url + "tmx/").json()["detail"]
    assert "conllu, tmx" in api.get(url + "pdf/").json()["detail"]
    assert api.get(url + "conllu/", HTTP_ACCEPT="text/plain").status_code == 200
