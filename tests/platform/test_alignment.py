import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.alignment import maps
from corpora.alignment.engine.rungs import Rungs, is_rising
from corpora.alignment.models import Alignment, Lexicon
from corpora.alignment.parallel import Parallel, links_in
from corpora.jobs import queue
from corpora.jobs.models import Job
from corpora.projects import membership
from corpora.review.models import Decision
from corpora.texts import catalogue
from tests.support import DEMO, add_text, find_word, run_jobs


@pytest.fixture
def beads(corpus):
    return f"/api/v1/documents/{corpus.documents.last().pk}/alignment/"


def linked_forms(work):
    documents = list(work.documents.all())
    rows = Parallel(documents).rows(0, 99)
    forms = {
        (s.document_id, w.id): w.form for row in rows for cell in row for s in cell for w in s.words
    }
    return {
        (forms[a], forms[b])
        for a, others in links_in(documents, rows).items()
        for b in others
        if a < b
    }


def small_work(owner, project, english, french):
    work = catalogue.create_work(owner, project, title="Small")
    for language, text in (("en", english), ("fr", french)):
        add_text(work, language, text)
    run_jobs()
    return work


def test_every_sentence_is_in_one_bead(corpus, beads, api):
    ladder = api.get(beads).json()
    assert [ladder["cuts"][0], ladder["cuts"][-1]] == [
        [0, 0],
        [d.length for d in corpus.documents.all()],
    ]
    assert len(ladder["confidence"]) == len(ladder["cuts"]) - 1


def test_a_bead_that_people_set_is_a_fixed_point(corpus, beads, api, owner):
    odd = {"cuts": [[2, 2], [5, 3]], "version": 1}
    assert api.post(beads, odd, format="json").status_code == 201
    assert api.post(beads, odd, format="json").status_code == 409
    run_jobs()
    queue.retry(owner, Job.objects.get(kind="beads"))
    run_jobs()
    ladder = api.get(beads).json()
    assert (ladder["cuts"][2:4], ladder["fixed"], ladder["version"]) == ([[2, 2], [5, 3]], [2], 2)
    assert min(ladder["confidence"]) > 0
    elsewhere = {"cuts": ladder["cuts"][9:11], "version": 1}
    assert api.post(beads, elsewhere, format="json").status_code == 201
    api.post(f"/api/v1/batches/{Decision.objects.first().batch_id}/undo/")
    assert api.get(beads).json()["cuts"][2:4] == [[2, 2], [3, 3]]


@pytest.mark.parametrize("end", [[2, 2], [1, 3], [99, 3]])
def test_what_is_no_bead_is_refused(beads, api, end):
    assert api.post(beads, {"cuts": [[2, 2], end], "version": 1}, format="json").status_code == 400


@given(st.lists(st.lists(st.integers(0, 6), min_size=4, max_size=4), max_size=4))
def test_setting_beads_keeps_a_ladder(choices):
    ladder = Rungs([[k, k] for k in range(7)], [0.5] * 6, "m" * 6)

    def fixed():
        return [list(map(list, bead)) for bead, origin in ladder.beads() if origin == "p"]

    for numbers in choices:
        bead = np.sort(np.reshape(numbers, (2, 2)), axis=0).tolist()
        if bead[0] != bead[1]:
            apart = (
                b
                for b in fixed()
                if np.less_equal(b[1], bead[0]).all() or np.less_equal(bead[1], b[0]).all()
            )
            expected, ladder = sorted([bead, *apart]), ladder.with_stretch(Rungs(bead, [1.0], "p"))
            assert is_rising(ladder.cuts) and ladder.cuts[-1] == [6, 6]
            assert fixed() == expected


def test_a_wrong_file_is_reported_and_not_paired(project, owner, client):
    english, french = DEMO["en"].split("Chapter II")[0], DEMO["fr"].split("Chapitre II")[1]
    work = small_work(owner, project, english, french)
    client.force_login(owner)
    assert "does not look like a translation" in client.get(f"/works/{work.pk}/").text
    assert not linked_forms(work)
    assert client.get(f"/works/{work.pk}/export/tmx/").status_code == 409
    assert set(Job.objects.values_list("state", flat=True)) == {"done", "waiting"}


def test_a_page_learns_from_the_projects_other_works_and_from_no_other_project(project, owner):
    texts = "Cheese, bread, money.", "Argent, fromage, pain."
    expected = {("Cheese", "fromage"), ("bread", "pain"), ("money", "Argent")}
    page = small_work(owner, project, *texts)
    assert not linked_forms(page) & expected
    small_work(
        owner,
        project,
        "Cheese.\n\nBread.\n\nMoney.\n\n" * 4,
        "Fromage.\n\nPain.\n\nArgent.\n\n" * 4,
    )
    assert linked_forms(page) >= expected
    assert (
        not linked_forms(small_work(owner, membership.create_project(owner, "Other"), *texts))
        & expected
    )


def test_a_reviewed_link_stands_and_is_evidence_for_others(project, owner, api):
    work = small_work(
        owner,
        project,
        "The cheese bread.\n\nSome cheese bread.",
        "Le pain fromage.\n\nUn pain fromage.",
    )
    assert ("cheese", "fromage") not in linked_forms(work)
    (sentence, word), (other, target) = (
        find_word(work, "The", "cheese"),
        find_word(work, "Le", "fromage"),
    )
    url = f"/api/v1/sentences/{sentence.pk}/decisions/"
    body = {"version": 1, "layer": "links", "word": word, "other_document": other.document_id}
    for wrong in (
        {"value": [target + 4]},
        {"value": [target], "other_document": sentence.document_id},
    ):
        assert api.post(url, body | wrong, format="json").status_code == 400
    assert api.post(url, body | {"value": [target]}, format="json").status_code == 201
    run_jobs()
    assert {pair for pair in linked_forms(work) if "cheese" in pair} == {("cheese", "fromage")}


def test_the_lexicon_counts_links_and_quotes_them(corpus, api, owner):
    queue.retry(owner, Job.objects.get(kind="links"))
    run_jobs()
    assert Lexicon.objects.count() == 1

    def look_up(**query):
        return api.get(f"/api/v1/projects/{corpus.project_id}/lexicon/", query).json()["results"]

    (bank,) = look_up(source="en", target="fr", q="BANK")
    assert [(each["lemma"], each["count"]) for each in bank["translations"]] == [
        ("banque", 2),
        ("rive", 2),
    ]
    (forest,) = look_up(source="fr", target="en", q="foret")
    ((french, english),) = forest["translations"][0]["examples"]
    assert (french["word"], french["after"], english["word"]) == ("forêt", " sombre.", "forest")
    assert not look_up(source="en", target="fr", q="%")


def test_the_map_has_a_bounded_size_and_shows_doubt_and_gaps():
    cuts = [[k, k] for k in range(2000)] + [[1999 + k, 1999] for k in range(1, 1002)]
    confidence = [0.2 if 500 <= k < 510 else 0.99 for k in range(3000)]
    found = maps.stretches(Alignment(cuts=cuts, confidence=confidence))
    assert len(found) == maps.SIZE
    assert (maps.least_certain(found).bead, maps.least_certain(found).kind) == (500, "doubtful")
    assert (found[0].kind, found[-1].kind, found[-1].x2, found[-1].y2) == (
        "sure",
        "unpaired",
        300,
        300,
    )
