from django.db import models

from corpora.projects.fields import LineField
from corpora.texts.models import Work


class OwnInventory(models.Model):
    """Senses that come with a work. They add to the wordnets, and do without them if need be."""

    work = models.ForeignKey(Work, models.CASCADE, related_name="inventories")
    name = LineField(max_length=200)
    licence = LineField(max_length=200)


class OwnConcept(models.Model):
    inventory = models.ForeignKey(OwnInventory, models.CASCADE, related_name="concepts")
    key = LineField(max_length=100)
    gloss = LineField(max_length=1000)


class OwnSense(models.Model):
    concept = models.ForeignKey(OwnConcept, models.CASCADE, related_name="senses")
    language = models.CharField(max_length=3)
    lemma = LineField(max_length=200)
    weight = models.FloatField()

    class Meta:
        ordering = ("id",)
