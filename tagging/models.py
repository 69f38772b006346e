from django.db import models
from django.utils.translation import gettext_lazy as _

from corpora.formats.tagged import LONGEST_TAG
from corpora.projects.fields import InProject, LineField, Versioned
from corpora.projects.models import Project
from tagging.universal import UPOS


class TagSet(InProject, Versioned):
    """A project's own tags for one language, which stand beside the universal ones."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="tag_sets")
    language = models.CharField(max_length=3)
    name = LineField(_("name"), max_length=200)
    keeps_tokens = models.BooleanField(
        _("keep tokens whole, instead of splitting their clitics"), default=False
    )

    class Meta:
        ordering = ("id",)
        constraints = (models.UniqueConstraint(fields=["project", "language"], name="one_tag_set"),)


class Tag(InProject, Versioned):
    """Annotations hold its number, so renaming and merging change no decision."""

    PROJECT_PATH = "tag_set__project"

    tag_set = models.ForeignKey(TagSet, models.CASCADE, related_name="tags")
    number = models.PositiveIntegerField()
    code = LineField(_("code"), max_length=LONGEST_TAG)
    name = LineField(_("name"), max_length=200, blank=True)
    description = LineField(_("description"), max_length=1000, blank=True)
    upos = models.CharField(
        _("universal tag"), max_length=5, blank=True, choices=[(tag, tag) for tag in UPOS]
    )
    merged_into = models.ForeignKey(
        "self",
        models.RESTRICT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("merged into"),
    )

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return f"{self.code} · {self.name}" if self.name else str(self.code)


class TrainingFile(InProject):
    """Tagged sentences as they were uploaded."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="training_files")
    language = models.CharField(max_length=3)
    layer = models.CharField(max_length=10)
    name = LineField(max_length=255)
    content = models.BinaryField()
    column = models.CharField(max_length=4)
    tag_ids = models.JSONField()  # what its codes meant in the project's tag set
    sentences = models.PositiveIntegerField()
    words = models.PositiveIntegerField()

    class Meta:
        ordering = ("id",)
