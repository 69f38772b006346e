"""What review needs to know of a layer of annotation. The settings list the layers."""

from collections.abc import Callable, Collection, Hashable, Sequence
from functools import cache
from itertools import combinations
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.utils.module_loading import import_string

from corpora.language.errors import InputError, gettext_noop
from corpora.language.values import Word
from corpora.review.models import Decision, Task
from corpora.texts.models import Document, Sentence, documents_of

if TYPE_CHECKING:
    from django.utils.functional import _StrOrPromise

# Gives a value as it is stored. Raises InputError if it cannot be one of the layer's.
Validator = Callable[[Sentence, Word, Any], Any]
Describer = Callable[[Sentence, Any], Any]


class Layer:
    """By default, one value for each word."""

    name: str
    label: "_StrOrPromise"
    has_other_document = False
    is_by_word = True  # if not, its decisions change what they are about, and are not overlaid
    learner = ""  # the dotted path of its `Learner`, which only workers import
    methods: Sequence[str] = ()  # by which it can be trained, the default first

    def items(self, sentence: Sentence, annotated: Collection[int]) -> list[int]:
        """The ids of the words that a person confirms to review the sentence."""
        return [word[0] for word in sentence.packed_words]

    def validator(self, document: Document, other: Document | None) -> Validator:
        raise InputError(gettext_noop("This layer has no value for each word."))

    def presenter(self, document: Document) -> Callable[[Any], Any]:
        """Gives a stored value as the API shows it, and as the validator takes it."""
        return lambda value: value

    def describer(self, document: Document, other: Document | None) -> Describer:
        """Gives a presented value as people read it: with no ids or keys."""
        return lambda _, value: value

    def category(self, value: Any) -> Hashable:
        """What two people must share to agree on a word."""
        return str(value)

    def units(self, decision: Decision) -> set[Hashable] | None:
        """For a layer whose agreement is an F-score: the things that the decision asserts."""
        return None

    def is_settled(self, task: Task) -> bool:
        """For a layer that is not by word."""
        return False

    def restore(self, decision: Decision, forward: bool) -> None:
        """For a layer that is not by word: take the decision back, or make it again."""

    def follow_edit(
        self, document: Document, old: Sequence[Sentence], new: Sequence[Sentence]
    ) -> None:
        """Some consecutive sentences have given way to others."""

    def scopes(self, project_id: int) -> list[str]:
        """Those for which the project could train a model."""
        languages = sorted(set(documents_of(project_id).values_list("language", flat=True)))
        if self.has_other_document:
            return ["-".join(pair) for pair in combinations(languages, 2)]
        return languages

    def other_material(self, project_id: int, scope: str, method: str) -> list[object]:
        """What it learns from besides decisions, as values that change when that does."""
        return []


@cache
def layers() -> dict[str, Layer]:
    found: list[Layer] = [import_string(path)() for path in settings.LAYERS]
    return {layer.name: layer for layer in found}


def layer_named(name: str) -> Layer:
    if name not in layers():
        message = gettext_noop("The layer must be one of: %(layers)s.")
        raise InputError(message, layers=", ".join(layers()))
    return layers()[name]
