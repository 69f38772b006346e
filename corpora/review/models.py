from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from corpora.projects.fields import InProject, LineField, Versioned
from corpora.projects.models import Project, User
from corpora.texts.models import Document, Sentence, Work


class Order(models.TextChoices):
    DOUBT = "doubt", _("Least confident first")
    RANDOM = "random", _("A random sample")
    TEXT = "text", _("In the order of the text")


class Queue(InProject, Versioned):
    project = models.ForeignKey(Project, models.CASCADE, related_name="queues")
    name = LineField(_("name"), max_length=200)
    layer = models.CharField(max_length=10)
    order = models.CharField(max_length=10, choices=Order)
    seed = models.PositiveIntegerField(default=0)
    copies = models.PositiveSmallIntegerField(default=1)  # with more than one, they are blind
    assignees = models.ManyToManyField(User, blank=True, related_name="+", verbose_name=_("for"))
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("-id",)

    def __str__(self) -> str:
        return str(self.name)


class Task(InProject):
    """A word, a sentence, or the bead that holds the sentence."""

    PROJECT_PATH = "sentence__document__work__project"

    queue = models.ForeignKey(Queue, models.CASCADE, related_name="tasks", db_index=False)
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="tasks")
    word_id = models.PositiveIntegerField(null=True)
    other_document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="+")
    is_open = models.BooleanField(default=True)
    is_check = models.BooleanField(default=False)  # whether it was added for the check sample
    expected = models.CharField(max_length=100, blank=True)  # the answer that an experiment tests

    class Meta:
        ordering = ("id",)
        indexes = (models.Index(fields=["queue", "is_open", "id"], name="open_tasks"),)


class Claim(models.Model):
    """A task was handed to someone, who holds it for a while, unless it was skipped."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="claims")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    until = models.DateTimeField(null=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["task", "user"], name="one_claim"),)


class Batch(InProject):
    """The decisions of one action."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="batches")
    author = models.ForeignKey(User, models.PROTECT, related_name="batches")
    created = models.DateTimeField(default=timezone.now)
    layer = models.CharField(max_length=10)
    size = models.PositiveIntegerField()
    corrections = models.PositiveIntegerField()
    task = models.ForeignKey(Task, models.SET_NULL, null=True, related_name="batches")
    undoes = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    redoes = models.BooleanField(default=False)  # with `undoes`: it brings that one back
    stands = models.BooleanField(default=True)  # false once undone, and for an undoing

    class Meta:
        ordering = ("-id",)
        indexes = (
            models.Index(
                fields=["project", "stands", "author", "layer", "size", "corrections"],
                name="progress",
            ),
        )


class Decision(InProject):
    """One person's judgement. Its value is never changed or deleted: undoing it is one more."""

    PROJECT_PATH = "document__work__project"

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="decisions")
    author = models.ForeignKey(User, models.PROTECT, related_name="decisions")
    layer = models.CharField(max_length=10)
    document = models.ForeignKey(Document, models.RESTRICT, related_name="+", db_index=False)
    sentence = models.ForeignKey(Sentence, models.RESTRICT, related_name="decisions")
    word_id = models.PositiveIntegerField(null=True)  # none for beads and for the text
    other_document = models.ForeignKey(
        Document, models.RESTRICT, null=True, related_name="+", db_index=False
    )
    # Only the purging of its work takes a decision away.
    work = models.ForeignKey(Work, models.CASCADE, related_name="+")
    value = models.JSONField(null=True)
    before = models.JSONField(null=True)
    corrects = models.BooleanField()  # whether later layers have to be computed again
    blind = models.BooleanField(default=False)
    adjudicates = models.BooleanField(default=False)
    undoes = models.ForeignKey("self", models.CASCADE, null=True, related_name="undoings")
    redoes = models.BooleanField(default=False)

    class Meta:
        ordering = ("id",)
        indexes = (
            models.Index(fields=["document", "layer", "corrects", "id"], name="corrections"),
            # With an index on the first alone, SQLite would read all that have no other document.
            models.Index(fields=["other_document", "sentence"], name="of_sentences"),
        )


class Comment(InProject):
    PROJECT_PATH = "sentence__document__work__project"

    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="comments")
    word_id = models.PositiveIntegerField(null=True)
    layer = models.CharField(max_length=10, blank=True)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    text = LineField(max_length=2000)

    class Meta:
        ordering = ("id",)


class Schedule(InProject, Versioned):
    """When one layer's model is trained again."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="schedules")
    layer = models.CharField(max_length=10)
    scope = models.CharField(max_length=10)
    method = models.CharField(max_length=20, blank=True)
    cron = LineField(_("at these times"), max_length=100, blank=True)
    after = models.PositiveIntegerField(_("after this many new decisions"), null=True, blank=True)
    fired = models.DateTimeField(null=True)
    firings = models.PositiveIntegerField(default=0)
    counted = models.PositiveIntegerField(default=0)  # the decisions that there were by then

    class Meta:
        ordering = ("id",)
        constraints = (
            models.UniqueConstraint(fields=["project", "layer", "scope"], name="one_schedule"),
        )
