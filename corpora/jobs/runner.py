"""Runs jobs under a lease, so that one whose worker dies is taken up by another."""

import hashlib
import logging
import threading
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

import msgspec
from django.conf import settings
from django.db import DatabaseError, connection
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from corpora.jobs.models import Job, State
from corpora.jobs.steps import plan, step_of
from corpora.language.errors import Refusal, ResourceMissing, gettext_noop
from corpora.projects.locking import writing
from corpora.projects.outages import outage_of

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=settings.LEASE_SECONDS)
MOST_ATTEMPTS = 3
SECONDS_BETWEEN_REPORTS = 0.3

Watcher = Callable[[Job, float], None]


class LeaseLost(Exception):
    """The job was cancelled, removed, or given to another worker."""


class Memo:
    """Lets a step skip the parts of a text that are as its last whole run left them."""

    def __init__(self, stored: str = "") -> None:
        self._earlier, self._seen = set(stored.split()), list[str]()

    def is_new(self, *inputs: object) -> bool:
        self._seen.append(
            hashlib.blake2b(msgspec.json.encode(inputs, enc_hook=repr), digest_size=8).hexdigest()
        )
        return self._seen[-1] not in self._earlier

    def __str__(self) -> str:
        return " ".join(self._seen)


class Run:
    """What a step's function gets: a way to report progress, and a way to write."""

    def __init__(self, job: Job, watcher: Watcher | None = None) -> None:
        self.job = job
        self._watcher = watcher
        self._reported = 0.0
        self.memo = Memo()

    @property
    def row(self) -> QuerySet[Job]:
        """The job, for as long as this run holds it."""
        return Job.objects.filter(pk=self.job.pk, lease=self.job.lease, state=State.RUNNING)

    def renew(self, **fields: object) -> None:
        if not self.row.update(lease_ends=timezone.now() + LEASE, **fields):
            raise LeaseLost

    def report(self, progress: float) -> None:
        """Record progress, from 0 to 1. A cancelled job stops here."""
        if self._watcher:
            self._watcher(self.job, progress)
        if time.monotonic() - self._reported > SECONDS_BETWEEN_REPORTS:
            self._reported = time.monotonic()
            self.renew(progress=progress)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that only the holder of the lease gets. Compute outside it."""
        with writing(self.job.project_id):
            self.renew()
            yield


def runnable() -> QuerySet[Job]:
    abandoned = Q(state=State.RUNNING, lease_ends__lt=timezone.now())
    return Job.objects.filter(Q(state=State.QUEUED) | abandoned).order_by("queued", "id")


def _next_in_turn(only_short: bool) -> Job | None:
    """The one that has waited longest, of the works that have the fewest jobs running."""
    running = Job.objects.filter(state=State.RUNNING, lease_ends__gte=timezone.now())
    busy = Counter(running.values_list("project", "work_id"))
    allowed = runnable().filter(is_short=True) if only_short else runnable()
    waiting = allowed.values_list("pk", "project", "work_id")
    first = min(waiting, key=lambda row: busy[row[1:]], default=None)
    return Job.objects.filter(pk=first[0]).first() if first else None


def claim(only_short: bool = False) -> Job | None:
    """Take the next job. Of two workers that try, one gets it."""
    while job := _next_in_turn(only_short):
        lease, now = uuid.uuid4(), timezone.now()
        runnable().filter(pk=job.pk).update(
            state=State.RUNNING,
            lease=lease,
            lease_ends=now + LEASE,
            attempts=F("attempts") + 1,
            started=now,
        )
        if mine := Job.objects.filter(pk=job.pk, lease=lease).first():
            return mine
    return None


def run_next(watcher: Watcher | None = None, only_short: bool = False) -> bool:
    """Run one job. Returns whether there was one."""
    job = claim(only_short)
    if job is None:
        return False
    run = Run(job, watcher)
    try:
        state, reason = _attempt(run)
        with run.writing():
            _record(run, state, reason)
            plan(job.work_id)
    except LeaseLost:
        logger.info("Job %s was cancelled or taken over.", job.key)
    except (SystemExit, KeyboardInterrupt):
        # Stopping the server is not the job's fault.
        run.row.update(state=State.QUEUED, lease=None, attempts=job.attempts - 1)
        raise
    return True


def _attempt(run: Run) -> tuple[State, Refusal | None]:
    job = run.job
    if job.attempts > MOST_ATTEMPTS:
        message = gettext_noop(
            "It was cut off %(times)d times. The server may lack memory or disk space."
        )
        return State.FAILED, Refusal(message, times=MOST_ATTEMPTS)
    try:
        with repeating(run.renew, LEASE.total_seconds() / 4):
            run.memo = Memo(run.row.values_list("memo", flat=True).first() or "")
            run.renew(memo="")  # a run that is cut short leaves nothing to trust
            run.report(0)
            import_string(step_of(job.kind).function)(run, *job.arguments)
    except LeaseLost:
        raise
    except Refusal as refusal:
        return State.WAITING if isinstance(refusal, ResourceMissing) else State.FAILED, refusal
    except Exception as error:
        _pass_on_a_stop(error)
        if not connection.in_atomic_block:
            connection.close_if_unusable_or_obsolete()
        run.renew()  # if its document was removed, so was the job, and nothing has failed
        logger.exception("Job %s failed.", job.key)
        outage = outage_of(error)
        if (outage or isinstance(error, DatabaseError)) and job.attempts < MOST_ATTEMPTS:
            return State.QUEUED, None
        message = gettext_noop("An unexpected error (%(kind)s). The server's log has the details.")
        return State.FAILED, outage or Refusal(message, kind=type(error).__name__)
    return State.DONE, None


def _pass_on_a_stop(error: BaseException | None) -> None:
    """A signal that arrives inside a kernel comes out wrapped in a SystemError."""
    while error := error and (error.__cause__ or error.__context__):
        if isinstance(error, SystemExit | KeyboardInterrupt):
            raise error from None


def _record(run: Run, state: State, reason: Refusal | None) -> None:
    run.row.update(
        state=state,
        lease=None,
        reason={"message": reason.message, "values": reason.values} if reason else None,
        progress=float(state == State.DONE),
        memo=str(run.memo) if state == State.DONE else "",
        runs=F("runs") + int(state == State.DONE),
        finished=timezone.now(),
    )


@contextmanager
def repeating(action: Callable[[], None], seconds: float) -> Iterator[None]:
    """Renew a lease from another thread, for a step may compute long between two reports."""
    stop = threading.Event()

    def repeat() -> None:
        while not stop.wait(seconds):
            try:
                action()
            except LeaseLost:
                return
            except DatabaseError as error:
                logger.warning("A lease could not be renewed: %s", error)
            finally:
                connection.close()

    threading.Thread(target=repeat, daemon=True).start()
    try:
        yield
    finally:
        stop.set()
