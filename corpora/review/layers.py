"""What review needs to know of a layer of annotation. The settings list the layers."""

from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import Any, Protocol

from django.conf import settings
from django.utils.module_loading import import_string

from corpora.language.errors import InputError, gettext_noop
from corpora.language.values import Word
from corpora.texts.models import Document, Sentence


class Layer(Protocol):
    name: str
    has_other_document: bool
    learner: str  # the dotted path of its `Learner`, which only workers import
    methods: Sequence[str]  # by which it can be trained, the default first

    def items(self, sentence: Sentence, annotated: Collection[int]) -> list[int]:
        """The ids of the words that a person confirms to review the sentence."""

    def validate(self, sentence: Sentence, word: Word, value: Any, other: Document | None) -> Any:
        """The value as it is stored. Raises InputError if it cannot be one of this layer's."""

    def presenter(self, document: Document) -> Callable[[Any], Any]:
        """Gives a stored value as the API shows it, and as `validate` takes it."""

    def other_material(self, project_id: int, scope: str) -> list[object]:
        """What it learns from besides decisions, as values that change when that does."""


@cache
def layers() -> dict[str, Layer]:
    found: list[Layer] = [import_string(path)() for path in settings.LAYERS]
    return {layer.name: layer for layer in found}


def layer_named(name: str) -> Layer:
    if name not in layers():
        message = gettext_noop("The layer must be one of: %(layers)s.")
        raise InputError(message, layers=", ".join(layers()))
    return layers()[name]
