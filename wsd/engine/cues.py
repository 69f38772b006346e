"""What the words around say of a concept: sparse weights, learnt from labelled examples."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpora.language.kernels import kernel
from tagging.engine.hashing import Floats, Integers, combined, hashes, mix, numbered
from wsd.engine.inventory import PART_OF_SPEECH
from wsd.engine.passage import Passage

NO_CUE = 0
NEAR_CONTENT_WORDS = 8  # on each side
MOST_LINKS = 4
# The lemma alone stands this often, so that it is learnt sooner than any neighbour.
LEMMA_REPEATS = 2
RATE, DENSE_RATE = 0.15, 2.0
NEGLIGIBLE_SLOPE = 0.002
_OPEN_TAGS = {*PART_OF_SPEECH, "PROPN"}

Keys = NDArray[np.uint32]


class Cues(NamedTuple):
    """As they are stored. A key is the hash of a cue and a concept."""

    keys: Keys
    weights: Floats


class Table(NamedTuple):
    """Open addressing. Key 0 marks a free slot."""

    keys: Keys
    weights: Floats


def cues_of(passage: Passage, words: Integers, with_links: bool = False) -> Integers:
    """(words, cues): hashes of neighbours by place, of content words near, and of linked words."""
    lemmas, forms = (hashes(own)[at] for own, at in (passage.lower_lemmas, passage.lower_forms))
    names, tags = numbered(passage.tags)
    is_open = np.array([name in _OPEN_TAGS for name in names], bool)[tags]
    kinds, content = np.where(is_open, hashes(names)[tags], lemmas), np.flatnonzero(is_open)

    def at(values: Integers, places: Integers) -> Integers:
        inside = places.clip(0, len(passage) - 1)
        is_there = (inside == places) & (passage.sentence[inside] == passage.sentence[words])
        return np.where(is_there, values[inside], NO_CUE)

    def near(offset: int) -> Integers:
        places = (content.searchsorted(words) + offset).clip(-1, len(content))
        return at(lemmas, np.append(content, -1)[places])

    before, after = at(kinds, words - 1), at(kinds, words + 1)
    placed = [
        *[(lemmas[words],)] * LEMMA_REPEATS,
        *((at(lemmas, words + offset),) for offset in (-2, -1, 1, 2)),
        *((forms[words],), (before,), (after,), (before, after), (near(-1),), (near(1),)),
        *((at(kinds, words - 2), before), (after, at(kinds, words + 2))),
    ]
    columns = [combined(np.full(len(words), number), *own) for number, own in enumerate(placed)]
    columns += [near(side * (k + 1)) for k in range(NEAR_CONTENT_WORDS) for side in (-1, 1)]
    translated = np.full((len(passage), MOST_LINKS if with_links else 0), NO_CUE)
    if with_links:
        own, other = passage.links[np.argsort(passage.links[:, 0], kind="stable")].T
        ranks = (np.arange(len(own)) - own.searchsorted(own)).clip(max=MOST_LINKS - 1)
        translated[own, ranks] = combined(lemmas[other], lemmas[own])
    return np.column_stack([*columns, translated[words]])


@kernel
def _slot(keys: Keys, key: int) -> int:
    slot = key & len(keys) - 1
    while keys[slot] != key and keys[slot]:
        slot = slot + 1 & len(keys) - 1
    return slot


@kernel
def _key(cue: int, owner: int) -> int:
    return mix(cue, owner) & 0xFFFFFFFF or 1


@kernel
def _fill(table: Table, cues: Cues) -> None:
    for index in range(len(cues.keys)):
        slot = _slot(table.keys, np.int64(cues.keys[index]))  # type: ignore[arg-type]
        table.keys[slot], table.weights[slot] = cues.keys[index], cues.weights[index]


def _empty(entries: int) -> Table:
    size = 1 << int(2 * entries).bit_length()
    return Table(np.zeros(size, np.uint32), np.zeros(size, np.float32))


def table_of(cues: Cues) -> Table:
    _fill(table := _empty(len(cues.keys)), cues)
    return table


@kernel
def scores(table: Table, cues: Integers, rows: Integers, owners: Integers) -> Floats:
    """For lines: `rows` are theirs in `cues`, and `owners` (lines, n) hash what they stand for."""
    found = np.zeros(len(rows), np.float32)
    for line in range(len(rows)):
        for column in range(cues.shape[1]):
            cue = cues[rows[line], column]
            for kind in range(owners.shape[1] if cue != NO_CUE else 0):
                found[line] += table.weights[_slot(table.keys, _key(cue, owners[line, kind]))]
    return found


class Examples(NamedTuple):
    cues: Integers  # (words, cues)
    bounds: Integers  # (words + 1,)
    owners: Integers  # (lines, n)
    offsets: Floats  # (lines,): the scores that are to be corrected
    is_right: NDArray[np.bool_]  # (lines,)
    vectors: Floats  # (words, width), which may be 0
    vector_rows: Integers  # (lines,): each concept's row of dense weights


@kernel
def _epoch(
    table: Table, dense: Floats, squares: tuple[Floats, Floats], own: Examples, order: Integers
) -> None:
    """AdaGrad on the softmax's log-loss."""
    for word in order:
        start, end = own.bounds[word], own.bounds[word + 1]
        found = scores(table, own.cues, np.full(end - start, word), own.owners[start:end])
        for line in range(start, end):
            found[line - start] += own.offsets[line]
            found[line - start] += (dense[own.vector_rows[line]] * own.vectors[word]).sum()
        odds = np.exp(found - found.max()) + np.float32(1e-20)
        right = odds * own.is_right[start:end]
        slopes = odds / odds.sum() - right / right.sum()
        for line in range(start, end):
            slope, row = slopes[line - start], own.vector_rows[line]
            if abs(slope) < NEGLIGIBLE_SLOPE:
                continue
            squares[1][row] += slope * slope
            dense[row] -= DENSE_RATE * slope / np.sqrt(squares[1][row]) * own.vectors[word]
            for cue in own.cues[word]:
                for kind in range(own.owners.shape[1] if cue != NO_CUE else 0):
                    key = _key(cue, own.owners[line, kind])
                    slot = _slot(table.keys, key)
                    table.keys[slot] = key
                    squares[0][slot] += slope * slope
                    table.weights[slot] -= RATE / (1 + kind) * slope / np.sqrt(squares[0][slot])


def learn(examples: Examples, epochs: int, least: float) -> tuple[Cues, Floats]:
    """The sparse weights of at least that size, and the dense ones."""
    table = _empty(examples.owners.size * examples.cues.shape[1] // 2 + 1)
    dense = np.zeros((examples.vector_rows.max() + 1, examples.vectors.shape[1]), np.float32)
    squares = np.ones(len(table.keys), np.float32), np.ones(len(dense), np.float32)
    random = np.random.default_rng(0)
    for _ in range(epochs):
        _epoch(table, dense, squares, examples, random.permutation(len(examples.cues)))
    kept = np.flatnonzero(abs(table.weights) >= least)
    kept = kept[np.argsort(table.keys[kept])]
    return Cues(table.keys[kept], table.weights[kept]), dense
