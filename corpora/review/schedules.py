"""Trains models again at set times, or after so many decisions."""

import json
from contextlib import suppress
from datetime import timedelta
from typing import Any

from celery.schedules import ParseException, crontab
from django.db.models import F, Q
from django.utils import timezone
from django_celery_beat.models import CrontabSchedule, PeriodicTask

from corpora.language.errors import Conflict, InputError, gettext_noop
from corpora.projects.locking import writing
from corpora.projects.models import Project, User
from corpora.projects.permissions import Permission, require
from corpora.review import retraining
from corpora.review.models import Schedule

# Cron's times are a minute apart at least, so a second message this soon is another scheduler's.
SAME_FIRING = timedelta(seconds=45)
_CRON_FIELDS = ("minute", "hour", "day_of_month", "month_of_year", "day_of_week")


def _cron_fields(cron: str) -> dict[str, str]:
    try:
        fields = dict(zip(_CRON_FIELDS, cron.split(), strict=True))
        crontab(**fields).remaining_estimate(timezone.now())  # 30 February never comes
    except (ValueError, ParseException, RuntimeError) as error:
        message = gettext_noop(
            "Give five cron fields: minute, hour, day, month and weekday. “0 3 * * *” is 03:00 UTC."
        )
        raise InputError(message) from error
    return fields


def set_schedule(
    user: User, project: Project, layer: str, scope: str, method: str = "", **when: Any
) -> Schedule:
    """`when` is `cron` and `after`. With neither, the model is trained only on demand."""
    require(user, Permission.RUN_JOBS, project.pk)
    fields = {"cron": "", "after": None, "method": retraining.checked_method(layer, scope, method)}
    with writing(project.pk):
        schedule, is_new = project.schedules.update_or_create(
            layer=layer, scope=scope, defaults=fields | when
        )
        if is_new:
            schedule.counted = retraining.decisions_in(project.pk, layer, scope).count()
            schedule.save()
        tell_scheduler(schedule)
    return schedule


def tell_scheduler(schedule: Schedule) -> None:
    name = f"schedule-{schedule.pk}"
    if not schedule.cron:
        PeriodicTask.objects.filter(name=name).delete()
        return
    times, _ = CrontabSchedule.objects.get_or_create(**_cron_fields(schedule.cron))
    task = {"task": "corpora.review.tasks.fire", "args": json.dumps([schedule.pk])}
    PeriodicTask.objects.update_or_create(name=name, defaults=task | {"crontab": times})


def fire(pk: int) -> None:
    """Its time has come."""
    now, row = timezone.now(), Schedule.objects.filter(pk=pk)
    due = row.filter(Q(fired=None) | Q(fired__lt=now - SAME_FIRING))
    if not (schedule := row.first()):
        PeriodicTask.objects.filter(name=f"schedule-{pk}").delete()
    elif not schedule.project.binned and due.update(fired=now, firings=F("firings") + 1):
        _train(schedule)


def fire_those_with_enough() -> None:
    for schedule in Schedule.objects.filter(after__gt=0, project__binned=None):
        decisions = retraining.decisions_in(schedule.project_id, schedule.layer, schedule.scope)
        if decisions.count() >= schedule.counted + (schedule.after or 0):
            _train(schedule)


def _train(schedule: Schedule) -> None:
    """A run with nothing new is skipped."""
    count = retraining.decisions_in(schedule.project_id, schedule.layer, schedule.scope).count()
    Schedule.objects.filter(pk=schedule.pk).update(counted=count)
    with suppress(Conflict):
        retraining.request_training(
            None, schedule.project, schedule.layer, schedule.scope, schedule.method
        )
