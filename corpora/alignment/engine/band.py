"""Narrows sentence alignment to a band around a chain of anchors, to keep its cost linear."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from corpora.alignment.engine.arrays import Floats, Integers, strongest_pairs
from corpora.language.kernels import kernel

MARGIN = 3  # sentences on each side of an anchor
WIDEST_SEARCH = 60  # sentences on each side of the diagonal, where there are no anchors
CANDIDATES_PER_SENTENCE = 3
# Only words in at most this many sentences, or this share of a long book's, make anchors.
RARE_COUNT, RARE_SHARE = 40, 0.005
# An anchor counts if others stand this near it on its diagonal: chance matches come alone.
NEIGHBOUR_DISTANCE, NEIGHBOUR_SKEW = 6, 2


class Band(NamedTuple):
    """The cuts (i, j) that a ladder may use: low[i] <= j <= high[i], for i from 0 to n.

    They are numbered row by row: (i, j) is node starts[i] + j - low[i].
    """

    low: Integers
    high: Integers
    starts: Integers


def find_anchors(
    source: sparse.csr_array, target: sparse.csr_array, table: sparse.csr_array
) -> Integers:
    """(anchors, 2): pairs of sentences that share rare words, in the order of both texts.

    source, target: (sentences, stems) incidences; table: (source stems, target stems).
    """
    source_rarity, target_rarity = _rarity(source), _rarity(target)
    candidates = strongest_pairs(
        source.multiply(source_rarity) @ table,
        target.multiply(target_rarity),
        per_row=CANDIDATES_PER_SENTENCE,
        least=0.0,
        norms=(np.sqrt(source.sum(axis=1) + 1), np.sqrt(target.sum(axis=1) + 1)),
    ).tocoo()
    order = np.lexsort((-candidates.col, candidates.row))
    pairs = np.column_stack([candidates.row, candidates.col])[order].astype(np.int64)
    chain = pairs[heaviest_chain(pairs[:, 1].copy(), candidates.data[order], target.shape[0])]
    steps = np.diff(chain, axis=0)
    near = (steps.max(axis=1) <= NEIGHBOUR_DISTANCE) & (np.ptp(steps, axis=1) <= NEIGHBOUR_SKEW)
    anchors: Integers = chain[1:-1][near[:-1] & near[1:]]
    return anchors


def _rarity(incidence: sparse.csr_array) -> Floats:
    sentences = incidence.shape[0]
    counts = np.maximum(incidence.sum(axis=0), 1)
    is_rare = counts <= max(RARE_COUNT, RARE_SHARE * sentences)
    rarity: Floats = np.sqrt(np.log1p(sentences / counts)) * is_rare
    return rarity


@kernel
def heaviest_chain(columns: Integers, weights: Floats, width: int) -> Integers:
    """The indices of the heaviest strictly increasing subsequence of `columns`."""
    total, before = np.zeros(len(columns) + 1), np.zeros(len(columns) + 1, np.int64)
    best_up_to = np.zeros(width + 1, np.int64)  # a Fenwick tree of item numbers; 0 is none
    for item in range(1, len(columns) + 1):
        node = columns[item - 1]
        while node > 0:
            if total[best_up_to[node]] > total[before[item]]:
                before[item] = best_up_to[node]
            node -= node & -node
        total[item] = total[before[item]] + weights[item - 1]
        node = columns[item - 1] + 1
        while node <= width:
            if total[item] > total[best_up_to[node]]:
                best_up_to[node] = item
            node += node & -node
    chain, first = np.empty(len(columns), np.int64), len(columns)
    last = total.argmax()
    while last:
        first -= 1
        chain[first], last = last - 1, before[last]
    return chain[first:]


def band_around(anchors: Integers, height: int, width: int) -> Band:
    """A band from (0, 0) to (height, width) that holds all paths near the anchors."""
    low, high = np.full(height + 1, width), np.zeros(height + 1, np.int64)
    for (top, left), (bottom, right) in pairwise([(0, 0), *anchors.tolist(), (height, width)]):
        rows = slice(top, bottom + 1)
        if min(bottom - top, right - left) > 2 * WIDEST_SEARCH:
            slope = (right - left) / (bottom - top)
            line = np.linspace(left, right, bottom - top + 1).astype(np.int64)
            reach = int(WIDEST_SEARCH * max(slope, 1))
            low[rows] = np.minimum(low[rows], np.maximum(line - reach, left))
            high[rows] = np.maximum(high[rows], np.minimum(line + reach, right))
        else:
            low[rows] = np.minimum(low[rows], left)
            high[rows] = right
    index = np.arange(height + 1)
    slack = MARGIN // 2
    low = np.maximum(low[np.maximum(index - slack, 0)] - (MARGIN - slack), 0)
    high = np.minimum(high[np.minimum(index + slack, height)] + (MARGIN - slack), width)
    return Band(low, high, np.concatenate([[0], np.cumsum(high - low + 1)]))


def transposed(band: Band) -> Band:
    """The same cuts, seen from the target."""
    columns = np.arange(band.high[-1] + 1)
    low = np.searchsorted(band.high, columns)
    high = np.searchsorted(band.low, columns, side="right") - 1
    return Band(low, high, np.concatenate([[0], np.cumsum(high - low + 1)]))


def node_cuts(band: Band, nodes: Integers | None = None) -> Integers:
    """(nodes, 2): the cut that each node stands for. All nodes, unless some are given."""
    nodes = np.arange(band.starts[-1]) if nodes is None else nodes
    rows = np.searchsorted(band.starts, nodes, side="right") - 1
    return np.column_stack([rows, nodes - band.starts[rows] + band.low[rows]])
