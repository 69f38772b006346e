from django.db import models
from django.utils import timezone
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


class WithoutMemo(models.Manager["Job"]):
    def get_queryset(self) -> models.QuerySet["Job"]:
        return super().get_queryset().defer("memo")


class Job(InProject):
    """One step on one subject. The same row is queued again whenever its inputs change."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    work_id = models.BigIntegerField(null=True)  # none for an install
    key = models.CharField(max_length=100)  # the kind and the arguments
    kind = models.CharField(max_length=30)
    arguments = models.JSONField()
    subject = models.TextField()
    inputs = models.CharField(max_length=64)  # a digest of all that the result depends on
    is_short = models.BooleanField(default=False)  # it may pass long ones that fill the workers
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
    memo = models.TextField(default="")  # digests of the parts that its last run left up to date

    objects = WithoutMemo()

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


class Verdict(models.TextChoices):
    """How a model did against the one that was in use."""

    FIRST = "first", _("The first model")
    BETTER = "better", _("Better")
    NO_BETTER = "no better", _("Not clearly better")
    TOO_FEW = "too few", _("Too few checked sentences to tell")


class WithoutContent(models.Manager["TrainedModel"]):
    def get_queryset(self) -> models.QuerySet["TrainedModel"]:
        return super().get_queryset().defer("content")


class TrainedModel(InProject):
    """What one layer has learnt from a team's data. If none is active, the bundled one works."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="trained_models")
    layer = models.CharField(max_length=10)
    scope = models.CharField(max_length=10)  # a language, or two joined by a hyphen
    number = models.PositiveIntegerField()
    method = models.CharField(max_length=20)
    created = models.DateTimeField(default=timezone.now)
    content = models.BinaryField()
    about = models.JSONField()  # the layer's own report
    material = models.CharField(max_length=64)  # a digest of what there was to learn from
    active = models.BooleanField(default=False)

    # On the check sample: its sentences, this model's score, and that of the one then in use.
    checked = models.PositiveIntegerField()
    score = models.FloatField(null=True)
    rival_score = models.FloatField(null=True)
    verdict = models.CharField(max_length=10, choices=Verdict)

    objects = WithoutContent()

    class Meta:
        ordering = ("-id",)
        constraints = (
            models.UniqueConstraint(
                fields=["project", "layer", "scope"],
                condition=models.Q(active=True),
                name="one_active_model",
            ),
        )

    @property
    def name(self) -> str:
        return f"{self.method}/{self.scope}/team-{self.number}"
