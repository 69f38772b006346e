"""What was learnt of WordNet's concepts from their glosses and from SemCor."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagging.engine.hashing import Floats, Integers, hashes
from wsd.engine import cues
from wsd.engine.passage import Passage

_PARTS = "nvar"


def code_of(key: str) -> int:
    """A number for a WordNet key, and 0 for any other."""
    is_wordnet = len(key) == 10 and key[:8].isascii() and key[:8].isdigit() and key[-1] in _PARTS
    return _PARTS.index(key[-1]) * 10**8 + int(key[:8]) if is_wordnet else 0


def unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    scaled: Floats = vectors / np.maximum(lengths, 1e-9)[:, None]
    return scaled


class Projection(NamedTuple):
    """From the encoder's vectors into the space of the concepts' meanings."""

    centre: Floats  # (width,)
    direct: Floats  # (2 width, dimensions)
    hidden: Floats  # (2 width, units)
    output: Floats  # (units, dimensions)

    def apply(self, inputs: Floats) -> Floats:
        found: Floats = inputs @ self.direct + np.maximum(inputs @ self.hidden, 0) @ self.output
        return found


def contexts(vectors: Floats, sentence: Integers, words: Integers, centre: Floats) -> Floats:
    """(words, 2 width): each word's direction from the centre, and its sentence's."""
    firsts, numbers = np.unique(sentence, return_index=True, return_inverse=True)[1:]
    whole = unit(np.add.reduceat(vectors - centre, firsts)) if len(firsts) else vectors
    return np.hstack([unit(vectors[words] - centre), whole[numbers[words]]])


class Known(NamedTuple):
    """Columns for some concepts. One that WordNet lacks has zeros."""

    is_known: NDArray[np.bool_]
    frequencies: Floats
    owners: Integers  # (concepts, 2): hashes of the concept, and of its kind
    topics: Floats  # unit vectors, close for concepts that occur together
    meanings: Floats  # close to the projection of a word that means it


class Concepts:
    def __init__(self, arrays: Any) -> None:
        self._arrays = arrays
        self._codes = arrays["steps"].cumsum()  # the first row is for unknown concepts
        self._columns = [arrays[name] for name in ("frequencies", "kinds", "topics")]

    @cached_property
    def cues(self) -> cues.Table:
        keys = self._arrays["cue_steps"].cumsum().astype(np.uint32)
        weights = self._arrays["cue_weights"] * self._arrays["cue_scale"]
        return cues.table_of(cues.Cues(keys, weights.astype(np.float32)))

    @cached_property
    def _projection(self) -> Projection:
        return Projection(*(self._arrays[name].astype(np.float32) for name in Projection._fields))

    @cached_property
    def _meanings(self) -> tuple[NDArray[np.int8], Floats]:
        return self._arrays["meanings"], self._arrays["meaning_scales"].astype(np.float32)

    def contexts(self, passage: Passage, words: Integers) -> tuple[Floats, Floats]:
        """Those words' own directions, and their projections. Empty without the encoder."""
        if passage.vectors is None:
            return (np.zeros((len(words), 0), np.float32),) * 2
        inputs = contexts(passage.vectors, passage.sentence, words, self._projection.centre)
        return inputs[:, : passage.vectors.shape[1]], self._projection.apply(inputs)

    def known(self, keys: Sequence[str], with_meanings: bool) -> Known:
        codes = np.array(list(map(code_of, keys)), np.int64)
        rows = self._codes.searchsorted(codes).clip(max=len(self._codes) - 1)
        rows[self._codes[rows] != codes] = 0
        frequencies, kinds, topics = (column[rows] for column in self._columns)
        meanings = np.zeros((len(rows), 0), np.float32)
        if with_meanings:
            meanings = self._meanings[0][rows] * self._meanings[1][rows, None]
        return Known(
            rows > 0,
            frequencies.astype(np.float32),
            np.column_stack([hashes(keys), kinds.astype(np.int64)]),
            unit(topics.astype(np.float32)),
            meanings,
        )
