"""Sentences as the taggers read them."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from tagging.engine.attributes import Description, describe
from tagging.engine.hashing import Integers, hashes, numbered, starts_of

Sentences = Sequence[Sequence[str]]
# A word's gold tag where nobody gave one.
UNTAGGED = -1


class Text(NamedTuple):
    distinct: list[str]
    description: Description  # of the distinct words
    words: Integers  # each word's place among them
    starts: Integers  # (sentences + 1,)
    hints: Integers | None  # the hash of each word's tag in another tag set


def text_of(sentences: Sentences, language: str, hints: Sequence[str] | None = None) -> Text:
    distinct, words = numbered(list(chain.from_iterable(sentences)))
    hashed = None if hints is None else hashes(hints)
    return Text(distinct, describe(distinct, language), words, starts_of(sentences), hashed)
