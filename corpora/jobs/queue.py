"""Puts jobs in the queue and takes them out of it."""

import hashlib
import logging
from collections.abc import Iterable, Sequence

from celery import current_app
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from kombu.exceptions import ChannelError, KombuError

from corpora.jobs.models import ACTIVE, Job, State
from corpora.jobs.steps import plan, step_of
from corpora.language.errors import Conflict, gettext_noop
from corpora.projects.locking import writing
from corpora.projects.models import User
from corpora.projects.permissions import Permission, require

logger = logging.getLogger(__name__)


def wake_worker() -> None:
    """A lost message loses nothing: the sweep sends another."""
    try:
        current_app.send_task("corpora.jobs.tasks.run_job", retry=False)
    except (KombuError, ChannelError, OSError) as error:
        logger.warning("No worker could be woken: %s", error)


def _requeue(jobs: QuerySet[Job], **fields: object) -> None:
    fresh = {"progress": 0, "reason": None, "attempts": 0, "started": None, "finished": None}
    if jobs.update(state=State.QUEUED, queued=timezone.now(), **fresh, **fields):
        transaction.on_commit(wake_worker)


def _key(kind: str, arguments: Sequence[int | str]) -> str:
    return "/".join(map(str, (kind, *arguments)))


class Planner:
    """Brings one work's jobs in line with what it needs, as make does with files.

    Use it inside `writing`, asking for each step after those that it depends on.
    """

    def __init__(self, project_id: int, work_id: int | None, is_short: bool = False) -> None:
        self._owner = {"project_id": project_id, "work_id": work_id}
        self._is_short = is_short
        self._jobs = {job.key: job for job in Job.objects.filter(**self._owner)}
        self._wanted: set[str] = set()

    def has(self, kind: str, arguments: Sequence[int | str]) -> bool:
        return _key(kind, arguments) in self._jobs

    def runs_besides(self, kind: str) -> list[tuple[str, int]]:
        return [(key, job.runs) for key, job in self._jobs.items() if job.kind != kind]

    def want(
        self,
        kind: str,
        arguments: Sequence[int | str],
        subject: str,
        *,
        inputs: Iterable[object] = (),
        needs: Sequence[Job | None] = (),
        after: Sequence[Job | None] = (),
    ) -> Job | None:
        """Queue a step if it is missing or stale. Returns its job, or None if it is held up.

        It `needs` some jobs to be done. It runs `after` others, however they end.
        """
        key = _key(kind, arguments)
        self._wanted.add(key)
        if not all(job and job.state == State.DONE for job in needs):
            return None
        if any(job and job.is_active for job in after):
            return None
        earlier = [(job.pk, job.runs) for job in (*needs, *after) if job]
        digest = hashlib.sha256(repr([*inputs, *earlier]).encode()).hexdigest()
        job = self._jobs.get(key)
        if job is None:
            transaction.on_commit(wake_worker)
            return Job.objects.create(
                **self._owner,
                key=key,
                kind=kind,
                arguments=list(arguments),
                subject=subject,
                inputs=digest,
                is_short=self._is_short,
                state=State.QUEUED,
                queued=timezone.now(),
            )
        row = Job.objects.filter(pk=job.pk)
        if job.subject != subject:
            row.update(subject=subject)
        # A running job keeps its old digest, and so is found stale when it ends.
        if job.inputs != digest and job.state != State.RUNNING:
            _requeue(row.exclude(state=State.RUNNING), inputs=digest, is_short=self._is_short)
            job.state = State.QUEUED
        return job

    def drop_unwanted(self) -> None:
        """Forget the jobs of documents that are gone. One that is running stops by itself."""
        if unwanted := self._jobs.keys() - self._wanted:
            Job.objects.filter(**self._owner, key__in=unwanted).delete()


def run_once(
    project_id: int, kind: str, arguments: Sequence[int | str] = (), subject: str = ""
) -> None:
    """Queue a step that belongs to no work, unless it is under way. Use it inside `writing`."""
    if job := Planner(project_id, None).want(kind, arguments, subject):
        _requeue(Job.objects.filter(pk=job.pk).exclude(state__in=ACTIVE))


def cancel(user: User, job: Job) -> None:
    require(user, Permission.RUN_JOBS, job.project_id)
    with writing(job.project_id):
        unfinished = Job.objects.filter(pk=job.pk, state__in=(*ACTIVE, State.WAITING))
        if not unfinished.update(
            state=State.CANCELLED, lease=None, reason=None, finished=timezone.now()
        ):
            raise Conflict(gettext_noop("This job has already ended."))
        plan(job.work_id)


def retry(user: User, job: Job) -> None:
    """Run a job again, and then all that depends on it."""
    require(user, Permission.RUN_JOBS, job.project_id)
    with writing(job.project_id):
        Job.objects.filter(project=job.project_id, work_id=job.work_id).update(memo="")
        _requeue(Job.objects.filter(pk=job.pk).exclude(state__in=ACTIVE))


def resume_waiting() -> None:
    """Queue the jobs whose resource has arrived."""
    waiting = Job.objects.filter(state=State.WAITING)
    for kind in set(waiting.values_list("kind", flat=True)):
        check = step_of(kind).resource_is_there
        if check and import_string(check)():
            _requeue(waiting.filter(kind=kind))


ACTIONS = {"cancel": cancel, "retry": retry}
