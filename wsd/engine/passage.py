"""What every sense method reads: a stretch of a text with its translations, as columns."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from corpora.language.folding import all_bare
from tagging.engine.hashing import Floats, Integers, numbered


class Line(NamedTuple):
    """A sentence."""

    forms: Sequence[str]
    lemmas: Sequence[str]
    tags: Sequence[str]
    row: int = 0  # which the sentences that translate each other share
    chapter: int = 0


class Text(NamedTuple):
    language: str
    sentences: Sequence[Line]
    vectors: Floats | None = None  # (words, width), from the encoder


class Passage:
    """Words are numbered through all the texts, one text after the other."""

    def __init__(
        self,
        texts: Sequence[Text],
        links: Sequence[Sequence[int]] | Integers = (),
        settled: Mapping[int, str] | None = None,
    ) -> None:
        """`links` are pairs of words, each given once. `settled` holds what people decided."""
        self.texts, self.settled = texts, settled or {}
        lines = [line for text in texts for line in text.sentences]
        self.forms, self.lemmas, self.tags = (
            list(chain.from_iterable(line[:3][column] for line in lines)) for column in range(3)
        )
        sizes = np.array([len(line.forms) for line in lines], np.int64)

        def by_word(values: Sequence[int] | Integers) -> Integers:
            return np.array(values, np.int64).repeat(sizes)

        self.sentence, self.row = by_word(range(len(lines))), by_word([s.row for s in lines])
        self.text = by_word([number for number, t in enumerate(texts) for _ in t.sentences])
        chapters = by_word([line.chapter for line in lines])
        self.chapter = np.unique(chapters * len(texts) + self.text, return_inverse=True)[1]
        self.starts = self.text.searchsorted(np.arange(len(texts) + 1))
        pairs = np.array(links, np.int64).reshape(-1, 2)
        self.links = np.concatenate([pairs, pairs[:, ::-1]])  # in both directions

    def __len__(self) -> int:
        return len(self.forms)

    @cached_property
    def languages(self) -> list[str]:
        """Each word's."""
        return list(np.array([text.language for text in self.texts], object)[self.text].tolist())

    @cached_property
    def lower_forms(self) -> tuple[list[str], Integers]:
        return _lowered(self.forms)

    @cached_property
    def lower_lemmas(self) -> tuple[list[str], Integers]:
        return _lowered(self.lemmas)

    @cached_property
    def linked(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for word, other in self.links.tolist():
            found.setdefault(word, []).append(other)
        return found

    def speaks(self, language: str) -> "np.typing.NDArray[np.bool_]":
        return np.array([text.language == language for text in self.texts], bool)[self.text]

    @cached_property
    def vectors(self) -> Floats | None:
        own = [text.vectors for text in self.texts if text.vectors is not None]
        return np.concatenate(own) if len(own) == len(self.texts) else None


def _lowered(words: list[str]) -> tuple[list[str], Integers]:
    """The distinct words, bare and in lower case, and each word's place among them."""
    distinct, numbers = numbered(words)
    return [each.lower() for each in all_bare(distinct)], numbers


class Choice(NamedTuple):
    word: int
    concept: str  # several, joined by commas, where the method only narrows the senses
    confidence: float
    runner_up: str = ""
