"""Kills a worker with SIGKILL inside each transaction of each step, and prints what came of it.

Each worker is a fork of this process, so that hundreds take seconds.
"""

import json
import os
import signal
from collections import Counter
from itertools import count

from django.db import connection
from django.utils import timezone

from carmel_site import database
from corpora.alignment import links, parallel
from corpora.exchange import snapshots
from corpora.jobs import runner
from corpora.jobs.models import Job
from corpora.projects import membership
from corpora.projects.models import User
from corpora.review import retraining
from corpora.texts import reading, words
from corpora.texts.models import Document
from tests.support import DEMO, add_text, decide, exported, find_word, run_jobs
from wsd import annotate, experiments, themes

kills, faults = Counter(), []


def is_killed(before_commit):
    """Runs the next job in a process that dies with its nth transaction open."""
    connection.close()
    if pid := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        assert status in (0, -signal.SIGKILL)
        return bool(status)
    commit, commits = connection.commit, count(1)

    def commit_or_die():
        if next(commits) == before_commit:
            os.kill(os.getpid(), signal.SIGKILL)
        commit()

    connection.commit, status = commit_or_die, 1
    try:
        runner.run_next()
        status = 0
    finally:
        os._exit(status)


def let_leases_end(**more):
    Job.objects.filter(state="running").update(lease_ends=timezone.now(), **more)


def run_jobs_and_die():
    """Later attempts have less left to write, and so each gets a transaction further."""
    while job := runner.runnable().first():
        for nth in count(1):
            if not is_killed(nth):
                break
            kills[job.kind] += 1
            let_leases_end(attempts=0)
            for each in Document.objects.filter(ready=True):
                if each.sentences.count() != each.length:
                    faults.append(f"half a document, in {job.key}")


def outcome(owner, run):
    project = membership.create_project(owner, "Travels")
    work = project.works.create(title="A letter")
    for language in ("en", "fr"):
        add_text(work, language, DEMO[language])
    run()
    decide(owner, find_word(work, "Tall trees", "bank"), {"tag": "X", "lemma": "edge"}, "tags")
    run()
    found = {name: exported(work, name) for name in ("words-csv", "tmx", "lexicon")}
    snapshots.create(owner, project, "S", "tmx", {})
    retraining.request_training(owner, project, "tags", "en")
    experiments.start(owner, project, "en", "fr")
    themes.request_themes(owner, project)
    run()
    return found | {
        "snapshot": project.snapshots.get().sha256,
        "models": project.trained_models.count(),
        "queues": project.queues.count(),
        "themes": project.themes.count(),
        "states": sorted(set(project.jobs.values_list("state", flat=True))),
    }


def always_crashing(owner):
    work = membership.create_project(owner, "Cursed").works.create(title="A letter")
    add_text(work, "de", DEMO["en"])
    for _ in range(runner.MOST_ATTEMPTS):
        assert is_killed(1)
        let_leases_end()
    run_jobs()
    job = work.project.jobs.get()
    return job.state, job.message


def main():
    for module in (reading, words, links, parallel, annotate):
        module.BATCH = 20  # so that every step writes in several transactions
    database.migrate()
    user = User.objects.create_user("owner")
    report = {"clean": outcome(user, run_jobs), "killed": outcome(user, run_jobs_and_die)}
    print(
        json.dumps(report | {"kills": kills, "faults": faults, "crashing": always_crashing(user)})
    )
