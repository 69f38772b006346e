"""Celery's part: messages wake a worker, and carry nothing else."""

import os
from typing import Any

from celery import shared_task, signals

from corpora.jobs import health, queue, runner
from corpora.jobs.lanes import Lanes

MOST_WOKEN = 8  # by one sweep
NICENESS = 5  # people who wait for a page come first

_lanes: Lanes


@shared_task
def run_job() -> None:
    with _lanes.one() as is_free:
        has_run = runner.run_next(only_short=not is_free)
    if has_run and runner.runnable().exists():
        queue.wake_worker()


@shared_task
def sweep() -> None:
    """Pick up after lost messages, dead workers, and resources that have arrived."""
    queue.resume_waiting()
    for _ in runner.runnable()[:MOST_WOKEN].values_list("pk"):
        queue.wake_worker()


@signals.worker_init.connect
def _before_forking(sender: Any, **_: object) -> None:
    global _lanes
    _lanes = Lanes(max(sender.concurrency - 1, 1))


@signals.worker_process_init.connect
def _worker_started(**_: object) -> None:
    os.nice(NICENESS)
    health.start_heartbeat(health.WORKER)


@signals.beat_init.connect
def _scheduler_started(**_: object) -> None:
    health.start_heartbeat(health.SCHEDULER)
