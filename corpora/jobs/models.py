from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from corpora.jobs.steps import step_of
from corpora.projects.fields import InProject
from corpora.projects.models import Project


class State(models.TextChoices):
    QUEUED = "queued", _("Queued")
    RUNNING = "running", _("Running")
    WAITING = "waiting", _("Waiting")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


ACTIVE = (State.QUEUED, State.RUNNING)


class Job(InProject):
    """One step on one subject. The same row is queued again whenever its inputs change."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    work_id = models.BigIntegerField(null=True)  # none for an install
    key = models.CharField(max_length=100)  # the kind and the arguments
    kind = models.CharField(max_length=30)
    arguments = models.JSONField()
    subject = models.TextField()
    inputs = models.CharField(max_length=64)  # a digest of all that the result depends on
    runs = models.PositiveIntegerField(default=0)  # how often it has been done

    state = models.CharField(max_length=10, choices=State, db_index=True)
    progress = models.FloatField(default=0)
    reason = models.JSONField(null=True)  # why it waits or failed: a message and its values
    attempts = models.PositiveIntegerField(default=0)
    lease = models.UUIDField(null=True)
    lease_ends = models.DateTimeField(null=True)
    queued = models.DateTimeField()
    started = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True)

    class Meta:
        ordering = ("id",)
        constraints = (models.UniqueConstraint(fields=["work_id", "key"], name="one_job_a_step"),)

    @property
    def label(self) -> str:
        return gettext(step_of(self.kind).label)

    @property
    def message(self) -> str:
        return str(gettext(self.reason["message"]) % self.reason["values"]) if self.reason else ""

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE


class Heartbeat(models.Model):
    """When a worker, or the scheduler, was last alive."""

    service = models.CharField(max_length=20, primary_key=True)
    seen = models.DateTimeField()
