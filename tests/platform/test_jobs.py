from contextlib import suppress
from datetime import timedelta

import pytest
from django.utils import timezone

from carmel_site import pipeline
from corpora.alignment.models import Alignment
from corpora.exchange import importing
from corpora.jobs import queue, runner
from corpora.jobs.models import Heartbeat, Job
from corpora.language.errors import Conflict
from corpora.texts import catalogue, words
from corpora.texts.models import Output, Sentence
from tests.support import DEMO, add_text, decide, exported, find_word, run_jobs, states


def expire_leases():
    Job.objects.update(lease_ends=timezone.now() - timedelta(seconds=1))


def test_a_steps_followers_are_queued_before_it_is_done(corpus):
    add_text(corpus, "it", DEMO["it"])
    kinds = []
    while any(job.is_active for job in Job.objects.all()):
        runner.run_next(lambda job, done: done or kinds.append(job.key))
    assert [key.split("/")[0] for key in dict.fromkeys(kinds)] == [
        *("read", "tags", "beads", "links", "links", "senses", "index")
    ]


def test_the_first_page_of_jobs_shows_those_that_have_not_ended(corpus, api):
    add_text(corpus, "it", DEMO["it"])
    (job,) = api.get(f"/api/v1/projects/{corpus.project_id}/jobs/?page_size=1").json()["results"]
    assert job["state"] == "queued"


def test_planning_a_finished_work_queues_nothing(corpus):
    pipeline.plan_all()
    assert set(states(corpus).values()) == {"done"}


def test_running_again_changes_nothing(corpus, owner):
    before = exported(corpus), list(Sentence.objects.values_list("revision", "version"))
    runs = Job.objects.get(kind="senses").runs
    queue.retry(owner, Job.objects.filter(kind="read").first())
    run_jobs()
    assert Job.objects.get(kind="senses").runs == runs + 1
    assert (exported(corpus), list(Sentence.objects.values_list("revision", "version"))) == before


def test_a_cancelled_import_stays_invisible_until_it_is_retried(work, owner, api, monkeypatch):
    monkeypatch.setattr(words, "BATCH", 5)
    monkeypatch.setattr(runner, "SECONDS_BETWEEN_REPORTS", 0)
    document = add_text(work, "de", DEMO["en"])
    runner.run_next(lambda job, _: document.sentences.exists() and queue.cancel(owner, job))
    assert list(states(work).values()) == ["cancelled"]
    assert document.sentences.exists()
    assert api.get(f"/api/v1/documents/{document.pk}/sentences/").json()["count"] == 0
    assert api.get(f"/api/v1/documents/{document.pk}/export/conllu/").status_code == 409

    assert api.post(f"/api/v1/jobs/{Job.objects.get().pk}/retry/").json()["state"] == "queued"
    run_jobs()
    assert exported(work).count("# text = Chapter I\n") == 1
    with pytest.raises(Conflict):
        queue.cancel(owner, Job.objects.get(kind="read"))


def test_a_cancelled_document_holds_up_no_other(corpus, owner):
    add_text(corpus, "it", DEMO["it"])
    queue.cancel(owner, Job.objects.get(state="queued"))
    add_text(corpus, "es", DEMO["es"])
    run_jobs()
    assert Output.objects.filter(layer="senses", sentence__document__language="es").exists()


def test_a_dead_workers_job_is_taken_over_and_it_can_no_longer_write(work):
    add_text(work, "de", DEMO["en"])
    dead = runner.Run(runner.claim())
    assert runner.claim() is None
    expire_leases()
    run_jobs()
    assert list(states(work).values()) == ["done"]
    with pytest.raises(runner.LeaseLost), dead.writing():
        pass


def test_a_job_that_kills_every_worker_fails_in_the_end(work):
    add_text(work, "de", DEMO["en"])
    for _ in range(runner.MOST_ATTEMPTS):
        assert runner.claim()
        expire_leases()
    run_jobs()
    assert (Job.objects.get().state, Job.objects.get().message[:14]) == (
        "failed",
        "It was cut off",
    )


@pytest.mark.parametrize(
    ("error", "cause", "state"),
    [
        (ZeroDivisionError, None, "failed"),
        (SystemExit, None, "queued"),
        (SystemError, SystemExit, "queued"),
    ],
)
def test_a_crash_fails_a_job_and_a_shutdown_returns_it(work, monkeypatch, error, cause, state):
    def crash(*_):
        raise error from cause

    add_text(work, "de", DEMO["en"])
    monkeypatch.setattr(importing, "read_document", crash)
    with suppress(SystemExit):
        runner.run_next()
    assert Job.objects.get().state == state


def test_removing_a_document_stops_and_forgets_its_jobs(corpus, owner):
    before = states(corpus)
    document = add_text(corpus, "it", DEMO["it"])
    runner.run_next()
    runner.run_next(lambda job, done: document.pk and catalogue.remove_document(owner, document))
    run_jobs()
    assert states(corpus) == before


def test_another_original_is_aligned_anew(corpus, owner):
    italian = add_text(corpus, "it", DEMO["it"], original=True)
    run_jobs()
    assert set(states(corpus).values()) == {"done"}
    assert Alignment.objects.filter(source=italian).count() == 2
    assert 'srclang="it"' in exported(corpus, "tmx")


def test_any_other_language_is_split_and_aligned(corpus):
    other = add_text(corpus, "pt", DEMO["es"])
    run_jobs()
    assert set(states(corpus).values()) == {"done"}
    assert Output.objects.filter(layer="links", other_document=other).count() > 50
    assert "\tpuerto\t_\t_\t" in exported(other)


def test_pages_warn_while_no_worker_runs(client, owner):
    client.force_login(owner)
    assert "No worker is running" in client.get("/").text
    Heartbeat.objects.create(service="worker", seen=timezone.now())
    assert "No worker is running" not in client.get("/").text
    assert client.get("/healthz").json() == {"database": True, "worker": True, "scheduler": False}


def test_with_no_lane_free_only_a_short_job_is_taken(work, project, monkeypatch):
    monkeypatch.setattr(pipeline, "SHORT_WORK", 1000)
    add_text(work, "de", DEMO["en"] * 5)
    assert runner.claim(only_short=True) is None
    add_text(short := project.works.create(title="Short"), "de", DEMO["en"])
    assert runner.claim(only_short=True).work_id == short.pk


def test_corrections_that_keep_coming_do_not_starve_the_index(corpus, owner):
    runs = Job.objects.get(kind="index").runs
    for number in range(6):
        value = {"tag": "NOUN", "lemma": f"bank{number}"}
        decide(owner, find_word(corpus, "Tall trees", "bank"), value, "tags")
        runner.run_next()
    assert Job.objects.get(kind="index").runs > runs
