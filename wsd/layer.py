"""The layer of senses. A word's value is a concept's key, or "" for "none of these"."""

from collections.abc import Collection, Sequence
from typing import Any

from django.db.models import Max
from django.utils.translation import gettext_lazy as _

from corpora.jobs.models import Job
from corpora.language.errors import InputError, gettext_noop
from corpora.language.values import Word
from corpora.projects.models import User
from corpora.review.layers import Describer, Layer, Validator
from corpora.review.resolution import Annotations, Origin, resolve
from corpora.texts.models import Document, Output, Sentence
from corpora.texts.outputs import LINKS, SENSES, TAGS, THEMES, XPOS
from wsd.engine.inventory import PART_OF_SPEECH
from wsd.inventories import inventory_of

REVIEWED, TRANSLATIONS = "reviewed", "translations"


class SenseLayer(Layer):
    name, label = SENSES, _("Senses")
    learner = "wsd.learning.SenseLearner"
    methods = (REVIEWED, TRANSLATIONS)

    def items(self, sentence: Sentence, annotated: Collection[int]) -> list[int]:
        return [word[0] for word in sentence.packed_words if word[0] in annotated]

    def validator(self, document: Document, other: Document | None) -> Validator:
        inventory = inventory_of(document.work)

        def validate(sentence: Sentence, word: Word, value: Any) -> str:
            is_key = isinstance(value, str) and value.isprintable()
            if value != "" and not (is_key and all(map(inventory.concept, value.split(",")))):
                raise InputError(
                    gettext_noop("No inventory has that concept. A key is like 09213565-n.")
                )
            return str(value)

        return validate

    def describer(self, document: Document, other: Document | None) -> Describer:
        inventory = inventory_of(document.work)

        def gloss(key: str) -> str:
            return (concept.gloss if (concept := inventory.concept(key)) else "") or key

        return lambda _, value: "; ".join(map(gloss, value.split(","))) if value else "–"

    def other_material(self, project_id: int, scope: str, method: str) -> list[object]:
        if method != TRANSLATIONS:
            return []
        return [
            Job.objects.filter(project=project_id, kind=LINKS).aggregate(at=Max("finished"))["at"]
        ]


def word_layers(sentences: Sequence[Sentence], viewer: User | None) -> dict[str, Annotations]:
    """The layers by name, without the machine's senses that a corrected tag has outdated."""
    tags = resolve(sentences, TAGS, viewer)

    senses = resolve(sentences, SENSES, viewer)
    for word in [word for word in senses if word in tags and tags[word].decision]:
        sense = senses[word]
        if (
            sense.origin == Origin.MACHINE
            and PART_OF_SPEECH.get(tags[word].value[0]) != sense.value[-1:]
        ):
            del senses[word]
    return {TAGS: tags, XPOS: resolve(sentences, XPOS, viewer), SENSES: senses}


def themes_of(sentences: Sequence[Sentence]) -> dict[int, int]:
    """By sentence id, its theme's number."""
    outputs = Output.objects.filter(layer=THEMES, sentence__among=[each.pk for each in sentences])
    return {pk: rows[0][1] for pk, rows in outputs.values_list("sentence", "values")}
