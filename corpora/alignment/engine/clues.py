"""The word aligner `clues`, after Kraif and Chen: link what is least likely to be chance.

The clues are co-occurrence, spelling, position and part of speech. Each counts for the negative log
of the probability that chance alone gives as much, and words are linked greedily, one to one.
"""

import math

import numpy as np

from corpora.alignment.engine.arrays import Floats, Integers
from corpora.alignment.engine.cells import Cells, Links
from corpora.alignment.engine.vocabulary import Numbered
from corpora.language.kernels import kernel


def link_by_clues(cells: Cells) -> Links:
    meetings = _meetings(cells)
    beads = len(cells.starts) - 1
    counts = [
        _bead_counts(text)[cells.stems[:, k]] for k, text in enumerate((cells.source, cells.target))
    ]
    # A link made elsewhere is one more bead in which the two words meet.
    known = np.rint(cells.known).astype(np.int64)
    surprises = co_occurrence(meetings + known, counts[0] + known, counts[1] + known, beads + known)
    alike = np.flatnonzero(cells.likeness)
    ranked = np.sort(cells.likeness[alike])
    as_alike = len(ranked) - np.searchsorted(ranked, cells.likeness[alike])
    surprises[alike] -= np.log(as_alike / len(surprises))
    size = max(cells.source_tags.max(), cells.target_tags.max()) + 1
    source, target = (
        np.bincount(t, minlength=size) / len(t) for t in (cells.source_tags, cells.target_tags)
    )
    return _link_greedily(cells, surprises, -math.log(max(float(source @ target), 1e-9)))


def _bead_counts(text: Numbered) -> Integers:
    """The number of beads that hold each stem."""
    beads = np.repeat(np.arange(len(text.offsets) - 1), np.diff(text.offsets))
    width = text.words.max() + 1
    return np.bincount(np.unique(beads * width + text.words) % width)


@kernel
def _meetings(cells: Cells) -> Integers:
    """The number of beads that hold both stems of each pair."""
    counts, last = np.zeros(len(cells.stems), np.int64), np.full(len(cells.stems), -1, np.int32)
    for bead in range(len(cells.starts) - 1):
        for pair in cells.pairs[cells.starts[bead] : cells.starts[bead + 1]]:
            counts[pair] += last[pair] != bead
            last[pair] = bead
    return counts


@kernel
def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


@kernel
def co_occurrence(together: Integers, first: Integers, second: Integers, beads: Integers) -> Floats:
    """-log P(at least so many meetings), by the hypergeometric law. All are (pairs,)."""
    surprises = np.zeros(len(together))
    for pair in range(len(together)):
        k, a, b, n = together[pair], first[pair], second[pair], beads[pair]
        if k * n <= a * b:
            continue  # no more than chance gives: no clue
        tail = term = 1.0
        for more in range(k, min(a, b)):
            term *= (a - more) * (b - more) / ((more + 1) * (n - a - b + more + 1))
            tail += term
            if term < 1e-9:
                break
        exactly = _log_choose(a, k) + _log_choose(n - a, b - k) - _log_choose(n, b)
        surprises[pair] = -exactly - math.log(tail)
    return surprises


@kernel
def _link_greedily(cells: Cells, surprises: Floats, same_tag: float) -> Links:
    """A link must be more surprising than the best of a bead's cells would be by chance."""
    room, found = len(cells.source.words), 0
    links = Links(np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room))
    for bead in range(len(cells.starts) - 1):
        top, left = cells.source.offsets[bead], cells.target.offsets[bead]
        n, m = cells.source.offsets[bead + 1] - top, cells.target.offsets[bead + 1] - left
        scores = surprises[cells.pairs[cells.starts[bead] : cells.starts[bead + 1]]]
        for cell in range(len(scores)):
            i, j = divmod(cell, m)
            distance = abs((i + 0.5) / n - (j + 0.5) / m) + 1 / (n + m)
            scores[cell] -= math.log(min(2 * distance - distance**2, 1.0)) if distance < 1 else 0
            scores[cell] += same_tag * (cells.source_tags[top + i] == cells.target_tags[left + j])
        least = math.log(max(len(scores), 1))
        source_free, target_free = np.ones(n, np.bool_), np.ones(m, np.bool_)
        candidates = np.flatnonzero(scores >= least)
        for cell in candidates[np.argsort(-scores[candidates])]:
            i, j = divmod(cell, m)
            if source_free[i] and target_free[j]:
                source_free[i] = target_free[j] = False
                links.source[found], links.target[found] = top + i, left + j
                links.confidence[found] = 1 / (1 + math.exp((least - scores[cell]) / 4))
                found += 1
    return Links(links.source[:found], links.target[:found], links.confidence[:found])
