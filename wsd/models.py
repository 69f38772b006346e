from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from corpora.projects.fields import InProject, LineField, Versioned
from corpora.projects.models import Project
from corpora.review.models import Queue
from corpora.texts.models import Work


class WithoutContent(models.Manager["OwnInventory"]):
    def get_queryset(self) -> models.QuerySet["OwnInventory"]:
        return super().get_queryset().defer("content")


class OwnInventory(InProject):
    """A project's own senses. They add to the wordnets, and do without them if need be."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="inventories")
    work = models.ForeignKey(Work, models.CASCADE, null=True, related_name="inventories")  # only
    name = LineField(_("name"), max_length=255)
    licence = LineField(_("licence"), max_length=300, blank=True)
    replaces = models.BooleanField(_("for its lemmas, hide the wordnets’ senses"), default=False)
    is_typed = models.BooleanField(default=False)  # it holds the senses that were added one by one
    size = models.PositiveIntegerField()
    content = models.BinaryField()  # its senses and definitions, as deflated JSON
    digest = models.CharField(max_length=64)

    objects = WithoutContent()

    class Meta:
        ordering = ("id",)


class Experiment(InProject):
    project = models.ForeignKey(Project, models.CASCADE, related_name="experiments")
    source = models.CharField(max_length=3)
    target = models.CharField(max_length=3)
    seed = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(default=timezone.now)
    result = models.JSONField(null=True)
    queue = models.ForeignKey(Queue, models.SET_NULL, null=True, related_name="+")  # its sample

    class Meta:
        ordering = ("-id",)


class Theme(InProject, Versioned):
    project = models.ForeignKey(Project, models.CASCADE, related_name="themes")
    number = models.PositiveIntegerField()
    name = LineField(_("name"), max_length=100, blank=True)
    seeds = LineField(_("seed words"), max_length=1000, blank=True)
    concepts = models.JSONField(default=dict)  # with their weights
    words = models.JSONField(default=list)  # for its weightiest concepts

    class Meta:
        ordering = ("number",)

    def __str__(self) -> str:
        return str(self.name or ", ".join(self.words[:3]) or self.seeds or self.number)


class ThemeMap(models.Model):
    """How a work's themes rise and fall."""

    work = models.OneToOneField(Work, models.CASCADE, related_name="theme_map")
    rows = models.JSONField()  # the reader's, at which each stretch starts
    shares = models.JSONField()  # by theme number, for each stretch
