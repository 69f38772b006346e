from contextlib import suppress
from random import Random

import pytest
from django.db import connection
from lxml import html
from nltk.metrics.agreement import AnnotationTask
from rest_framework.test import APIClient

from corpora.alignment import encoder, fixing
from corpora.alignment.engine.rungs import is_rising
from corpora.alignment.models import Alignment
from corpora.jobs import queue
from corpora.jobs.models import Job
from corpora.language.errors import Refusal
from corpora.review import agreement, decisions, repair, retraining, schedules
from corpora.review.models import Batch, Decision, Schedule
from corpora.review.resolution import resolve
from corpora.texts.models import Output, Sentence
from tests.support import MONEY_BANK, decide, find_word, run_jobs


def client_of(user):
    client = APIClient()
    client.force_authenticate(user)
    return client


def post(client, path, **body):
    response = client.post(f"/api/v1/{path}/", body, format="json")
    assert response.status_code < 300, response.text
    return response.json() if response.content else None


def answer(client, project, item, first=None, **more):
    words = [{"word": word["id"], "value": word["value"]} for word in item["words"]]
    words[0]["value"] = words[0]["value"] if first is None else first
    sentences = [{"id": item["sentence"], "version": item["version"], "words": words}]
    about = {name: item[name] for name in ("layer", "task", "other_document")}
    return post(client, f"projects/{project.pk}/decisions", sentences=sentences, **about, **more)


@pytest.mark.parametrize("layer", ["tags", "senses", "links", "beads"])
def test_no_two_people_get_the_same_item(corpus, project, api, member, layer):
    first, second = (
        post(api, f"projects/{project.pk}/queues", name="Q", layer=layer, size=3)["id"]
        for _ in range(2)
    )
    people = [client_of(member("annotator", name)) for name in "abc"]
    items = [
        post(own, f"queues/{pk}/next")
        for own, pk in zip(people, (first, first, second), strict=True)
    ]
    places = [item["sentence"] for item in items if item]
    assert len(set(places)) == len(places) > 1
    assert post(people[0], f"queues/{first}/next")["task"] == items[0]["task"]


def test_blind_annotation_agreement_and_adjudication(corpus, project, api, member):
    pk = post(
        api, f"projects/{project.pk}/queues", name="Q", layer="tags", size=1, copies=2, order="text"
    )["id"]
    a, b, c = (client_of(member("annotator", name)) for name in "abc")
    items = [post(own, f"queues/{pk}/next") for own in (a, b)]
    assert post(c, f"queues/{pk}/next") is None
    answer(a, project, items[0], {"tag": "X", "lemma": "x"})
    assert b.get(f"/api/v1/tasks/{items[0]['task']}/").json()["words"][0]["author"] is None
    assert '"x"' not in b.get(f"/api/v1/projects/{project.pk}/history/").text
    answer(b, project, items[1])
    found = api.get(f"/api/v1/queues/{pk}/agreement/").json()
    assert (found["pairs"][0]["observed"], found["disputed"]) == (0.5, [items[0]["task"]])
    disputed = post(api, f"queues/{pk}/next", adjudicates=True)
    assert disputed["opinions"].keys() == {"a", "b"}
    answer(api, project, disputed, adjudicates=True)
    assert post(api, f"queues/{pk}/next", adjudicates=True) is None


def test_kappa_and_alpha_agree_with_nltk():
    random = Random(0)
    pairs = [(random.choice("aab"), random.choice("abc")) for _ in range(50)]
    theirs = AnnotationTask([(k, n, pair[k]) for n, pair in enumerate(pairs) for k in range(2)])
    assert agreement.cohens_kappa(pairs) == pytest.approx(theirs.kappa())
    assert agreement.krippendorffs_alpha(pairs) == pytest.approx(theirs.alpha())


def test_blind_beads_hold_once_two_people_agree(corpus, member):
    translation, cuts = corpus.documents.last(), [[2, 2], [4, 4]]
    for name, fixed in (("a", []), ("b", [2])):
        fixing.set_beads(member("annotator", name), translation, 1, cuts, blind=True)
        assert Alignment.objects.get().fixed == fixed


def test_a_typo_fix_keeps_the_words_and_recomputes_only_its_bead(corpus, owner):
    sentence, word = place = find_word(corpus, "Tall trees", "bank")
    decide(owner, place, MONEY_BANK)
    run_jobs()
    others = (
        Output.objects.filter(layer__in=("tags", "links"))
        .exclude(sentence=sentence)
        .values_list("pk")
    )
    before = set(others)
    repair.repair(
        owner,
        sentence,
        2,
        "retype",
        text=sentence.text.replace("bank", "banks").replace("Tall", "Very tall"),
    )
    run_jobs()
    sentence = Sentence.objects.get(pk=sentence.pk)
    assert next(own.form for own in sentence.words if own.id == word) == "banks"
    assert resolve([sentence], "senses")[word].value == MONEY_BANK
    assert resolve([sentence], "tags")[sentence.words[0].id].value == ["ADV", "very"]
    assert set(others.all()) == before


@pytest.mark.parametrize("seed", range(3))
def test_whatever_happens_no_decision_is_lost_and_the_ladder_holds(corpus, project, owner, seed):
    random, decided = Random(seed), {}

    def step():
        sentence = random.choice(list(Sentence.objects.all()))
        word = random.choice(sentence.words).id if sentence.words else 0
        kind = random.choice(
            ["tag"] * 3
            + [*repair.ACTIONS, "bead", "undo", "undo", "redo", "jobs", "again", "model"]
        )
        if kind == "tag":
            made = decide(
                owner, (sentence, word), {"tag": "X", "lemma": str(random.random())}, "tags"
            )
            decided[made.batch_id] = made
        elif kind in repair.ACTIONS:
            repair.repair(
                owner,
                sentence,
                sentence.version,
                kind,
                text=f"So {sentence.text}",
                word=word,
                forms=["a", "b"],
            )
        elif kind == "bead":
            own = Alignment.objects.get()
            at = random.randrange(len(own.cuts) - 2)
            fixing.set_beads(
                owner, own.target, own.version, own.cuts[at : at + 3 : random.choice([1, 2])]
            )
        elif kind in ("undo", "redo"):
            for batch in Batch.objects.filter(stands=kind == "undo", undoes=None)[
                random.randrange(2) :
            ][:1]:
                decisions.undo(owner, batch, kind == "redo")
        elif kind == "model":
            retraining.request_training(owner, project, "tags", "en")
            for model in project.trained_models.all()[:1]:
                retraining.set_active(owner, model, True)
        else:
            queue.retry(
                owner, Job.objects.filter(kind="tags").first()
            ) if kind == "again" else run_jobs()

    for _ in range(60):
        with suppress(Refusal):
            step()
        own = Alignment.objects.get()
        assert is_rising(own.cuts) and len(own.cuts) - 1 == len(own.origins) == len(own.confidence)
        assert [own.cuts[0], own.cuts[-1]] == [[0, 0], [own.source.length, own.target.length]]
        standing = (
            decided[pk]
            for pk in sorted(
                Batch.objects.filter(pk__in=decided, stands=True).values_list("pk", flat=True)
            )
        )
        expected = {(each.document_id, each.word_id): each.value for each in standing}
        for document in (own.source, own.target):
            sentences = list(document.sentences.all())
            assert [each.position for each in sentences] == list(range(document.length))
            for sentence in sentences:
                words = [word.id for word in sentence.words if (document.pk, word.id) in expected]
                assert all(
                    resolve([sentence], "tags")[word].value == expected[document.pk, word]
                    for word in words
                )
    run_jobs()
    assert set(Job.objects.exclude(kind="train").values_list("state", flat=True)) == {"done"}
    assert Decision.objects.filter(batch__in=decided).count() == len(decided) > 0


def test_training_after_so_many_decisions_and_not_without_news(corpus, project, owner, api):
    assert (
        api.post(
            f"/api/v1/projects/{project.pk}/schedules/",
            {"layer": "tags", "scope": "en", "cron": "0 3 30 2 *"},
        ).status_code
        == 400
    )
    post(api, f"projects/{project.pk}/schedules", layer="tags", scope="en", after=2)
    for opening, expected in (("Tall trees", 0), ("The bank was closed", 1)):
        decide(owner, find_word(corpus, opening, "bank"), {"tag": "X", "lemma": "x"}, "tags")
        schedules.fire_those_with_enough()
        run_jobs()
        assert project.trained_models.count() == expected
    schedules.fire(Schedule.objects.get().pk)
    assert not any(job.is_active for job in Job.objects.all())


def test_the_link_decoder_learns_a_teams_convention(corpus, project, api, checkpoint):
    encoder.install(checkpoint)
    first, second = corpus.documents.all()
    for sentence in first.sentences.filter(aside="")[:20]:
        words = [{"word": word.id, "value": []} for word in sentence.words]
        body = {
            "sentences": [{"id": sentence.pk, "version": 1, "words": words}],
            "other_document": second.pk,
        }
        post(api, f"projects/{project.pk}/decisions", layer="links", **body)
    post(api, f"projects/{project.pk}/models", layer="links", scope="en-fr")
    run_jobs()
    before = Output.objects.filter(layer="links").count()
    post(api, f"models/{project.trained_models.get().pk}", active=True)
    run_jobs()
    assert Output.objects.filter(layer="links").count() < before / 2


def test_a_sentence_s_decisions_are_found_without_reading_the_others(corpus):
    rows = Decision.objects.filter(sentence__in=[1, 2, 3], layer="tags", other_document=None)
    assert connection.vendor != "sqlite" or "of_sentences" in rows.order_by("-id").explain()


def test_the_history_page_gives_words_and_glosses_for_ids_and_keys(corpus, owner, client):
    def changes():
        page = html.fromstring(client.get(f"/projects/{corpus.project_id}/history/").text)
        return [" ".join(own.text_content().split()) for own in page.xpath("//td/div")]

    french, trees = find_word(corpus, "De grands arbres", "arbres")
    decide(owner, find_word(corpus, "Tall trees", "bank"), MONEY_BANK)
    place = find_word(corpus, "Tall trees", "bank")
    decide(owner, place, [trees], "links", other_document=french.document_id)
    client.force_login(owner)
    link, sense = changes()
    assert link == "bank rive → arbres"
    assert "→ a business that keeps" in sense
    Alignment.objects.update(is_translation=False)
    assert changes() == ["bank ? → ?", sense]
