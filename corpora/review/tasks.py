"""What the scheduler sends."""

from celery import shared_task

from corpora.review import schedules


@shared_task
def fire(pk: int) -> None:
    schedules.fire(pk)


@shared_task
def count_decisions() -> None:
    schedules.fire_those_with_enough()
