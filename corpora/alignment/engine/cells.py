"""Numbers what word aligners count. A cell is a source and a target word of one bead."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from corpora.alignment.engine.arrays import Integers, Rows, Singles, rows_of
from corpora.alignment.engine.vocabulary import Dictionary, Numbered, likeness, number_words
from corpora.language.kernels import kernel

STEM_LENGTH = 5
# A bead with more cells than this (a thousand words a side) is no translation worth linking.
MOST_CELLS = 1_000_000

# How often two words were linked elsewhere, or by people.
Lexicon = Mapping[tuple[str, str], float]


class TextToLink(NamedTuple):
    """Bead k of one text translates bead k of the other."""

    beads: Sequence[Sequence[str]]  # lemmas, where there are any
    tags: Sequence[Sequence[str]] | None = None
    dictionary: Dictionary | None = None


class Links(NamedTuple):
    """Positions count words from the start of each text."""

    source: Integers
    target: Integers
    confidence: NDArray[np.float64]


def no_links() -> Links:
    return Links(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))


class Cells(NamedTuple):
    """Each cell's pair of stems, numbered once so that no pass has to hash."""

    pairs: NDArray[np.int32]  # (cells,): bead after bead, row by row
    starts: Integers  # (beads + 1,)
    source: Numbered
    target: Numbered
    source_tags: Integers  # all 0 unless both texts are tagged
    target_tags: Integers
    stems: NDArray[np.int32]  # (pairs, 2)
    likeness: Singles  # (pairs,)
    known: Singles  # (pairs,): the lexicon's counts


def number_cells(source: TextToLink, target: TextToLink, lexicon: Lexicon | None = None) -> Cells:
    left, right = (
        number_words(text.beads, STEM_LENGTH, text.dictionary) for text in (source, target)
    )
    sizes = np.diff(left.text.offsets) * np.diff(right.text.offsets)
    starts = np.concatenate([[0], np.cumsum(sizes * (sizes <= MOST_CELLS))])
    alike = likeness(left, right)
    entries = [
        (count, row, column)
        for (word, other), count in (lexicon or {}).items()
        if (row := left.number_of(word)) is not None
        and (column := right.number_of(other)) is not None
    ]
    counts, rows, columns = np.array(entries, float).reshape(-1, 3).T
    known = sparse.csr_array((counts, (rows.astype(int), columns.astype(int))), shape=alike.shape)
    order = np.argsort(left.text.words, kind="stable")
    pairs, stems = _number_pairs(left.text, right.text, starts, order, alike.shape[1])
    return Cells(
        pairs,
        starts,
        left.text,
        right.text,
        *_number_tags(source, target),
        stems,
        _values_at(rows_of(alike), stems, alike.shape[1]),
        _values_at(rows_of(known), stems, alike.shape[1]),
    )


def _number_tags(source: TextToLink, target: TextToLink) -> tuple[Integers, Integers]:
    if source.tags is None or target.tags is None:
        source_words, target_words = (sum(map(len, text.beads)) for text in (source, target))
        return np.zeros(source_words, np.int64), np.zeros(target_words, np.int64)
    numbers: dict[str, int] = {}
    one, other = (
        np.fromiter(
            (numbers.setdefault(tag, len(numbers)) for bead in tags for tag in bead), np.int64
        )
        for tags in (source.tags, target.tags)
    )
    return one, other


@kernel
def _number_pairs(
    source: Numbered, target: Numbered, starts: Integers, order: Integers, width: int
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Each cell's pair, and each pair's two stems; pairs come in the order of their source stems.

    order: the source's positions, sorted by stem. width: the number of target stems.
    """
    pairs, stems = np.empty(starts[-1], np.int32), np.empty((starts[-1], 2), np.int32)
    pair_with, bead_of = np.full(width, -1, np.int32), np.empty(len(order), np.int64)
    for bead in range(len(starts) - 1):
        for position in range(source.offsets[bead], source.offsets[bead + 1]):
            bead_of[position] = bead
    count, first, stem = 0, 0, -1
    for position in order:
        if source.words[position] != stem:
            stem, first = source.words[position], count
        bead = bead_of[position]
        left, length = target.offsets[bead], target.offsets[bead + 1] - target.offsets[bead]
        row = starts[bead] + (position - source.offsets[bead]) * length
        for j in range(length if starts[bead] < starts[bead + 1] else 0):
            other = target.words[left + j]
            if pair_with[other] < first:
                pair_with[other], stems[count, 0], stems[count, 1] = count, stem, other
                count += 1
            pairs[row + j] = pair_with[other]
    return pairs, stems[:count]


@kernel
def _values_at(matrix: Rows, stems: NDArray[np.int32], width: int) -> Singles:
    """The matrix's value for each pair of stems. The pairs are sorted by row."""
    values, dense, row = np.empty(len(stems), np.float32), np.zeros(width), -1
    for pair in range(len(stems)):
        if stems[pair, 0] != row:
            for entry in range(matrix.offsets[max(row, 0)], matrix.offsets[row + 1]):
                dense[matrix.columns[entry]] = 0
            row = stems[pair, 0]
            for entry in range(matrix.offsets[row], matrix.offsets[row + 1]):
                dense[matrix.columns[entry]] = matrix.values[entry]
        values[pair] = dense[stems[pair, 1]]
    return values
