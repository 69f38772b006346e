from itertools import pairwise

from django.db import models

from corpora.alignment.engine.rungs import FREE, Rungs
from corpora.projects.bulk import PackedField
from corpora.projects.fields import Versioned
from corpora.review.resolution import Origin
from corpora.texts.models import Document

# Only FREE beads are a job's to change. "k" is a machine's bead that came in a file.
ORIGINS = {FREE: Origin.MACHINE, "k": Origin.MACHINE} | {
    origin[0]: origin for origin in Origin if origin != Origin.MACHINE
}
LETTERS = {origin: letter for letter, origin in ORIGINS.items()}


class Alignment(Versioned):
    """A ladder: bead k holds the sentences from cuts[k] up to cuts[k + 1], by position.

    Every sentence is in exactly one bead. Those set aside go with the sentence before them.
    """

    source = models.ForeignKey(Document, models.CASCADE, related_name="+")
    target = models.ForeignKey(Document, models.CASCADE, related_name="+")
    model = models.CharField(max_length=100)
    cuts = PackedField()
    confidence = PackedField()
    origins = models.TextField()  # a letter for each bead: see ORIGINS
    changes = models.JSONField(default=list)  # people's latest: version, first cut and last cut
    revision = models.PositiveBigIntegerField(default=0)
    is_translation = models.BooleanField(default=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["source", "target"], name="one_alignment"),)

    @property
    def ladder(self) -> Rungs:
        return Rungs(self.cuts, self.confidence, self.origins)

    @property
    def fixed(self) -> list[int]:
        """The numbers of the beads that no job may change."""
        return [number for number, origin in enumerate(self.origins) if origin != FREE]

    @property
    def paired_share(self) -> float:
        """Of the target's sentences."""
        paired = sum(b[1] - a[1] for a, b in pairwise(self.cuts) if b[0] > a[0])
        return float(paired / self.cuts[-1][1])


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
    examples = PackedField()  # the surest links: for each side, a sentence id and a word id
