"""Celery's part: messages wake a worker, and carry nothing else."""

from celery import shared_task, signals

from corpora.jobs import health, queue, runner


@shared_task
def run_job() -> None:
    if runner.run_next() and runner.runnable().exists():
        queue.wake_worker()


@shared_task
def sweep() -> None:
    """Pick up after lost messages, dead workers, and resources that have arrived."""
    queue.resume_waiting()
    if runner.runnable().exists():
        queue.wake_worker()


@signals.worker_process_init.connect
def _worker_started(**_: object) -> None:
    health.start_heartbeat(health.WORKER)


@signals.beat_init.connect
def _scheduler_started(**_: object) -> None:
    health.start_heartbeat(health.SCHEDULER)
