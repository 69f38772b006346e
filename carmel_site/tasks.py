"""What the scheduler asks of the whole site, and how a worker gets ready."""

from celery import shared_task, signals

from carmel_site import preparation
from carmel_site.backups import back_up_nightly


@shared_task
def back_up() -> None:
    back_up_nightly()


@signals.worker_init.connect
def _before_forking(**_: object) -> None:
    preparation.preload_for_jobs()


@signals.task_prerun.connect
def _before_a_task(**_: object) -> None:
    preparation.wait_while_preparing()
