import uuid

from django.db import models

from corpora.projects.fields import InProject
from corpora.projects.models import User
from corpora.texts.models import Document, Sentence


class Decision(InProject):
    """One person's judgement. It is never changed or deleted: undoing it is one more decision."""

    PROJECT_PATH = "sentence__document__work__project"

    batch = models.UUIDField(default=uuid.uuid4)  # shared by the decisions of one action
    author = models.ForeignKey(User, models.PROTECT, related_name="decisions")
    created = models.DateTimeField(auto_now_add=True)
    layer = models.CharField(max_length=10)
    sentence = models.ForeignKey(Sentence, models.PROTECT, related_name="decisions")
    word_id = models.PositiveIntegerField(null=True)  # none for a bead
    other_document = models.ForeignKey(Document, models.PROTECT, null=True, related_name="+")
    value = models.JSONField(null=True)
    corrects = models.BooleanField()  # whether later layers have to be computed again
    blind = models.BooleanField(default=False)
    adjudicates = models.BooleanField(default=False)
    undoes = models.OneToOneField("self", models.PROTECT, null=True, related_name="undone_by")

    class Meta:
        ordering = ("id",)
