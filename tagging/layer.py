"""The two layers of tags.

A word's universal value is [tag, lemma], and in Arabic [tag, lemma, root, pattern]. Its value in a
project's own tag set is a tag's number. The machine's evidence for either is its runners-up.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from django.utils.translation import gettext_lazy as _
from numpy.typing import NDArray

from corpora.language.errors import InputError, gettext_noop
from corpora.language.folding import bare, one_line
from corpora.language.values import Word
from corpora.review.layers import Layer, Validator
from corpora.texts.models import Document, Sentence
from corpora.texts.outputs import TAGS, XPOS
from tagging.methods import FROM_SCRATCH, METHODS
from tagging.models import TagSet, TrainingFile
from tagging.tag_sets import current_tags, live_tags, tag_set_of
from tagging.universal import UPOS

LONGEST_LEMMA = 200
FIELDS = ("tag", "lemma", "root", "pattern")


def pack_runners_up(tags: NDArray[np.object_], shares: NDArray[np.float64]) -> list[str]:
    """A string for each word, which every reader of the layer parses much faster than lists."""
    distinct, places = np.unique(shares, return_inverse=True)
    printed = np.array([f" {share:g}" for share in distinct], object)[places.reshape(shares.shape)]
    return list(map(" ".join, (tags + printed).tolist()))


def runners_up(evidence: str | None) -> list[tuple[str, float]]:
    parts = (evidence or "").split()
    return list(zip(parts[::2], map(float, parts[1::2]), strict=True))


class _AnyTags(Layer):
    methods = (*METHODS, FROM_SCRATCH)

    def other_material(self, project_id: int, scope: str, method: str) -> list[object]:
        files = TrainingFile.objects.filter(project=project_id, language=scope, layer=self.name)
        return list(files.values_list("pk", flat=True))


class TagLayer(_AnyTags):
    name, label = TAGS, _("Tags")
    learner = "tagging.learning.UniversalLearner"

    def validator(self, document: Document, other: Document | None) -> Validator:
        return partial(self._validate, document.language)

    def category(self, value: list[str]) -> str:
        return value[0]

    def _validate(self, language: str, sentence: Sentence, word: Word, value: Any) -> list[str]:
        tag, lemma, root, pattern = map((value if isinstance(value, dict) else {}).get, FIELDS)
        if not isinstance(tag, str) or tag not in UPOS:
            raise InputError(
                gettext_noop("The tag must be one of: %(tags)s."), tags=", ".join(UPOS)
            )
        if not isinstance(lemma, str) or not 0 < len(one_line(lemma)) <= LONGEST_LEMMA:
            message = gettext_noop("Give a lemma of at most %(limit)d characters.")
            raise InputError(message, limit=LONGEST_LEMMA)
        if language != "ar":
            return [tag, one_line(lemma)]
        if root is None and pattern is None:
            from tagging.engine.analyses import derivation_of

            return [tag, one_line(lemma), *derivation_of(word.form, tag)]
        return [tag, one_line(lemma), _letters(root), _letters(pattern)]

    def presenter(self, document: Document) -> Callable[[list[str]], dict[str, str]]:
        return lambda value: dict(zip(FIELDS, value, strict=False))


def _letters(value: Any) -> str:
    """Roots are also written ك ت ب and ك-ت-ب."""
    letters = bare("".join(value.replace("-", " ").split())) if isinstance(value, str) else value
    if letters and not (isinstance(letters, str) and letters.isalpha() and len(letters) < 20):
        raise InputError(gettext_noop("Write a root or a pattern in letters, as كتب and فاعل."))
    return letters or ""


class OwnTagLayer(_AnyTags):
    name, label = XPOS, _("Own tags")
    learner = "tagging.learning.OwnLearner"

    def validator(self, document: Document, other: Document | None) -> Validator:
        numbers = {
            tag.code: tag.number for tag in live_tags(document.work.project_id, document.language)
        }

        def validate(sentence: Sentence, word: Word, value: Any) -> int:
            if not isinstance(value, str) or value not in numbers:
                raise InputError(gettext_noop("The project’s tag set has no tag with that code."))
            return numbers[value]

        return validate

    def scopes(self, project_id: int) -> list[str]:
        return list(TagSet.objects.filter(project=project_id).values_list("language", flat=True))

    def presenter(self, document: Document) -> Callable[[int], str]:
        tags = current_tags(document.work.project_id, document.language)
        return lambda value: tags[value].code

    def other_material(self, project_id: int, scope: str, method: str) -> list[object]:
        merges = [
            (n, t.number) for n, t in current_tags(project_id, scope).items() if n != t.number
        ]
        tag_set = tag_set_of(project_id, scope)
        files = super().other_material(project_id, scope, method)
        return [files, merges, bool(tag_set and tag_set.keeps_tokens)]
