"""The layer of senses. A word's value is a concept's key, or "" for "none of these"."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from corpora.language.errors import InputError, gettext_noop
from corpora.language.values import Word
from corpora.projects.models import User
from corpora.review.resolution import Annotations, Origin, resolve
from corpora.texts.models import Document, Sentence
from corpora.texts.outputs import SENSES, TAGS, XPOS
from wsd.engine.inventory import PART_OF_SPEECH
from wsd.inventories import inventory_of


class SenseLayer:
    name = SENSES
    has_other_document = False
    learner = ""
    methods = ()

    def items(self, sentence: Sentence, annotated: Collection[int]) -> list[int]:
        return [word.id for word in sentence.words if word.id in annotated]

    def validate(self, sentence: Sentence, word: Word, value: Any, other: Document | None) -> str:
        is_key = isinstance(value, str) and value.isprintable()
        if value != "" and not (is_key and inventory_of(sentence.document.work).concept(value)):
            raise InputError(
                gettext_noop("No inventory has that concept. A key is like 09213565-n.")
            )
        return str(value)

    def presenter(self, document: Document) -> Callable[[str], str]:
        return str

    def other_material(self, project_id: int, scope: str) -> list[object]:
        return []


def word_layers(sentences: Sequence[Sentence], viewer: User | None) -> dict[str, Annotations]:
    """The layers by name, without the machine's senses that a corrected tag has outdated."""
    tags = resolve(sentences, TAGS, viewer)

    def fits(word: int, concept: str) -> bool:
        return word not in tags or PART_OF_SPEECH.get(tags[word].value[0]) == concept[-1]

    senses = {
        word: sense
        for word, sense in resolve(sentences, SENSES, viewer).items()
        if sense.origin != Origin.MACHINE or fits(word, sense.value)
    }
    return {TAGS: tags, XPOS: resolve(sentences, XPOS, viewer), SENSES: senses}
