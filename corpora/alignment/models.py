from django.db import models

from corpora.projects.fields import Versioned
from corpora.texts.models import Document


class Alignment(Versioned):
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
    is_translation = models.BooleanField(default=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["source", "target"], name="one_alignment"),)

    def fixed_beads(self) -> list[list[list[int]]]:
        """Each one's first and last cut."""
        return [self.cuts[k : k + 2] for k in sorted(self.fixed)]


class Lexicon(models.Model):
    """The links of two documents, counted by lemma. `first` has the earlier language code."""

    first = models.ForeignKey(Document, models.CASCADE, related_name="+")
    second = models.ForeignKey(Document, models.CASCADE, related_name="+")
    ready = models.BooleanField(default=False)  # its entries take several transactions


class Equivalent(models.Model):
    lexicon = models.ForeignKey(Lexicon, models.CASCADE, related_name="entries")
    first_lemma = models.TextField()
    second_lemma = models.TextField()
    first_folded = models.TextField()
    second_folded = models.TextField()
    count = models.PositiveIntegerField()
    examples = models.JSONField()  # the surest links: for each side, a sentence id and a word id
