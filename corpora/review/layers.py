"""What review needs to know of a layer of annotation. The settings list the layers."""

from collections.abc import Collection
from functools import cache
from typing import Any, Protocol

from django.conf import settings
from django.utils.module_loading import import_string

from corpora.texts.models import Document, Sentence


class Layer(Protocol):
    name: str
    has_other_document: bool

    def items(self, sentence: Sentence, annotated: Collection[int]) -> list[int]:
        """The ids of the words that a person confirms to review the sentence."""

    def validate(self, sentence: Sentence, value: Any, other: Document | None) -> Any:
        """The value as it is stored. Raises InputError if it cannot be one of this layer's."""

    def present(self, value: Any) -> Any:
        """A stored value as the API shows it, and as `validate` takes it."""


@cache
def layers() -> dict[str, Layer]:
    found: list[Layer] = [import_string(path)() for path in settings.LAYERS]
    return {layer.name: layer for layer in found}
