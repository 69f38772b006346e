import pytest
from django.core.exceptions import PermissionDenied

from corpora.jobs import queue, runner
from corpora.jobs.models import Job
from corpora.language.errors import Conflict
from corpora.projects.models import Project
from corpora.review import decisions
from corpora.review.models import Decision
from corpora.review.resolution import resolve
from corpora.texts import catalogue
from corpora.texts.models import Document, Output, Sentence
from tests.support import (
    MONEY_BANK,
    RIVER_BANK,
    add_text,
    decide,
    exported,
    find_word,
    run_jobs,
)


@pytest.fixture
def bank(corpus):
    return find_word(corpus, "Tall trees", "bank")


def sense(place, viewer=None):
    found = resolve([place[0]], "senses", viewer)[place[1]]
    return found.value, found.origin


def test_translations_tell_the_two_banks_apart(corpus, bank):
    assert sense(bank) == (RIVER_BANK, "machine")
    assert sense(find_word(corpus, "The bank was closed", "bank")) == (MONEY_BANK, "machine")


def test_a_decision_survives_a_rerun_and_shows_in_the_export(corpus, bank, owner):
    machine = list(Output.objects.values_list("values", flat=True))
    decide(owner, bank, MONEY_BANK)
    decide(owner, bank, {"tag": "NOUN", "lemma": "bank"}, "tags")
    assert list(Output.objects.values_list("values", flat=True)) == machine
    Output.objects.all().delete()
    for job in Job.objects.filter(kind="tags"):
        queue.retry(owner, job)
    run_jobs()
    assert f"SenseOrigin=person|Synset={MONEY_BANK}|TagOrigin=person" in exported(corpus)


def test_a_corrected_tag_renews_the_sense(corpus, bank, owner):
    decide(owner, bank, {"tag": "VERB", "lemma": "bank"}, "tags")
    assert "\tbank\tVERB\t_\t_\t_\t_\t_\tTagOrigin=person|" in exported(corpus)
    decide(owner, bank, {"tag": "NOUN", "lemma": "hill"}, "tags")
    run_jobs()
    assert sense(bank) == ("09303008-n", "machine")


def test_a_correction_made_while_senses_are_computed_is_not_missed(corpus, bank, owner):
    def correct(job, done):
        if done == 1:
            decide(owner, bank, {"tag": "NOUN", "lemma": "hill"}, "tags")

    queue.retry(owner, Job.objects.get(kind="senses"))
    runner.run_next(correct)
    run_jobs()
    assert sense(bank) == ("09303008-n", "machine")


def test_a_stale_write_changes_nothing(bank, api):
    sentence, word = bank
    url = f"/api/v1/sentences/{sentence.pk}/decisions/"
    body = {"version": 1, "layer": "senses", "word": word, "value": ""}
    revision = Project.objects.get().revision
    assert api.post(url, body, format="json").json()["version"] == 2
    assert api.post(url, body | {"value": MONEY_BANK}, format="json").status_code == 409
    assert sense(bank) == ("", "person")
    stamped = Sentence.objects.filter(document=sentence.document, revision__gt=revision)
    assert list(stamped.values_list("pk", "document__revision")) == [(sentence.pk, revision + 1)]


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"value": "00000000-n"}, 400),
        ({"value": ["x"]}, 400),
        ({"layer": "moods"}, 400),
        ({"layer": "tags", "value": {"tag": "THING", "lemma": "x"}}, 400),
        ({"layer": "tags", "value": {"tag": "NOUN", "lemma": " \t"}}, 400),
        ({"word": 10**30}, 409),
    ],
)
def test_a_wrong_decision_is_refused(bank, api, change, status):
    sentence, word = bank
    body = {"version": 1, "layer": "senses", "word": word, "value": ""} | change
    response = api.post(f"/api/v1/sentences/{sentence.pk}/decisions/", body, format="json")
    assert response.status_code == status
    assert not Decision.objects.exists()
    assert Sentence.objects.get(pk=sentence.pk).version == 1


def test_undo_and_redo_are_further_decisions(bank, owner, member):
    first, second = (decide(owner, bank, value).batch for value in (MONEY_BANK, ""))
    with pytest.raises(PermissionDenied):
        decisions.undo(member("annotator"), second)
    decisions.undo(owner, second)
    assert sense(bank) == (MONEY_BANK, "person")
    decisions.undo(owner, first)
    assert sense(bank) == (RIVER_BANK, "machine")
    with pytest.raises(Conflict):
        decisions.undo(owner, first)
    decisions.undo(owner, first, redo=True)
    assert sense(bank) == (MONEY_BANK, "person")
    assert Decision.objects.count() == 5


def test_adjudication_over_decision_over_given_over_machine(bank, owner, member):
    annotator = member("annotator")
    bank[0].given = {"senses": [[bank[1], "given-n", "given"]]}
    assert sense(bank) == ("given-n", "given")
    decide(annotator, bank, MONEY_BANK)
    assert sense(bank) == (MONEY_BANK, "person")
    with pytest.raises(PermissionDenied):
        decide(annotator, bank, "", adjudicates=True)
    decide(owner, bank, "", adjudicates=True)
    with pytest.raises(Conflict, match="settled"):
        decide(annotator, bank, MONEY_BANK)
    assert sense(bank) == ("", "adjudicated")


def test_a_blind_decision_shows_only_to_its_author_until_agreed(bank, owner, member):
    first, second = member("annotator", "first"), member("annotator", "second")
    decide(first, bank, MONEY_BANK, blind=True)
    decide(second, bank, "", blind=True)
    assert [sense(bank, user)[0] for user in (first, second, owner)] == [MONEY_BANK, "", RIVER_BANK]
    decide(second, bank, MONEY_BANK, blind=True)
    assert sense(bank, owner) == (MONEY_BANK, "person")


def test_a_sentence_is_reviewed_once_all_of_it_is(corpus, owner):
    sentence, _ = find_word(corpus, "The River", "The")
    for word in sentence.words:
        assert "# reviewed" not in exported(corpus)
        decide(owner, (sentence, word.id), {"tag": "X", "lemma": "x"}, "tags")
    assert "# reviewed = tags\n# text = The River\n" in exported(corpus)


def test_a_job_splits_only_tokens_that_nobody_has_judged_and_reuses_no_id(work, owner):
    add_text(work, "fr", "Le frère du capitaine va au port.")
    runner.run_next()
    place = find_word(work, "Le frère", "du")
    decide(owner, place, {"tag": "ADP", "lemma": "du"}, "tags")
    run_jobs()
    words = Sentence.objects.get().words
    assert [(word.id, word.form) for word in words[2:8]] == [
        *((3, "du"), (4, "capitaine"), (5, "va"), (9, "à"), (10, "le"), (7, "port"))
    ]
    assert Document.objects.get().next_word_id == 11


def test_reviewed_text_cannot_be_removed(corpus, bank, owner):
    decide(owner, bank, "")
    with pytest.raises(Conflict, match="reviewed"):
        catalogue.remove_document(owner, bank[0].document)
    assert Document.objects.count() == 2
