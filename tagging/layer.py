"""The layer of tags and lemmas. A word's value is [tag, lemma]."""

from collections.abc import Collection
from typing import Any

from corpora.language.errors import InputError, gettext_noop
from corpora.language.folding import one_line
from corpora.texts.models import Document, Sentence
from corpora.texts.outputs import TAGS
from tagging.tagset import UPOS

LONGEST_LEMMA = 200


class TagLayer:
    name = TAGS
    has_other_document = False

    def items(self, sentence: Sentence, annotated: Collection[int]) -> list[int]:
        return [word.id for word in sentence.words]

    def validate(self, sentence: Sentence, value: Any, other: Document | None) -> list[str]:
        tag, lemma = (
            value.get(key) if isinstance(value, dict) else None for key in ("tag", "lemma")
        )
        if not isinstance(tag, str) or tag not in UPOS:
            raise InputError(
                gettext_noop("The tag must be one of: %(tags)s."), tags=", ".join(UPOS)
            )
        if not isinstance(lemma, str) or not 0 < len(one_line(lemma)) <= LONGEST_LEMMA:
            message = gettext_noop("Give a lemma of at most %(limit)d characters.")
            raise InputError(message, limit=LONGEST_LEMMA)
        return [tag, one_line(lemma)]

    def present(self, value: list[str]) -> dict[str, str]:
        return {"tag": value[0], "lemma": value[1]}
