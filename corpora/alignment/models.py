from django.db import models

from corpora.texts.models import Document


class Alignment(models.Model):
    """A ladder: bead k holds the sentences from cuts[k] up to cuts[k + 1], by position.

    Every sentence is in exactly one bead. Those set aside go with the sentence before them.
    """

    source = models.ForeignKey(Document, models.CASCADE, related_name="+")
    target = models.ForeignKey(Document, models.CASCADE, related_name="+")
    model = models.CharField(max_length=100)
    cuts = models.JSONField()
    confidence = models.JSONField()
    fixed = models.JSONField(default=list)  # the numbers of the beads that no job may change
    paired_share = models.FloatField()  # of the target's sentences

    class Meta:
        constraints = (models.UniqueConstraint(fields=["source", "target"], name="one_alignment"),)
