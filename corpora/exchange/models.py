from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from corpora.projects.fields import InProject, LineField
from corpora.projects.models import Project, User


class WithoutContent(models.Manager["Snapshot"]):
    def get_queryset(self) -> models.QuerySet["Snapshot"]:
        return super().get_queryset().defer("content")


class Snapshot(InProject):
    """An export of the whole project that never changes, so that a paper can cite it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="snapshots")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    name = LineField(_("name"), max_length=200)
    format = models.CharField(max_length=20)
    filters = models.JSONField(default=dict)
    created = models.DateTimeField(default=timezone.now)
    revision = models.PositiveBigIntegerField(null=True)  # none until its job has frozen it
    size = models.PositiveBigIntegerField(default=0)
    sha256 = models.CharField(max_length=64, blank=True)
    content = models.BinaryField(default=b"")  # gzip

    objects = WithoutContent()

    class Meta:
        ordering = ("-id",)
        constraints = (
            models.UniqueConstraint(fields=["project", "name"], name="one_snapshot_a_name"),
        )
