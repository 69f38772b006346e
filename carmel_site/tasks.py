"""What the scheduler asks of the whole site."""

from celery import shared_task

from carmel_site.backups import back_up_nightly


@shared_task
def back_up() -> None:
    back_up_nightly()
