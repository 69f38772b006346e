"""The paths through a band, one bead a step: the best one, and each bead's posterior.

A path's score is the sum of its beads' scores and of `transitions` between their kinds. Through
those, a dropped chapter costs one opening and not a penalty for each of its sentences.
"""

import numpy as np

from corpora.alignment.engine.arrays import Floats, Integers, Singles
from corpora.alignment.engine.band import Band
from corpora.language.kernels import kernel

LONGEST_SIDE = 6
# (source sentences, target sentences)
SHAPES = np.array(
    [
        *((1, 0), (0, 1), (1, 1), (2, 2), (2, 3), (3, 2), (3, 3)),
        *((1, n) for n in range(2, LONGEST_SIDE + 1)),
        *((n, 1) for n in range(2, LONGEST_SIDE + 1)),
    ]
)
SOURCE_ONLY, TARGET_ONLY, PAIRED = range(3)
KINDS = 3
KIND_OF_SHAPE = np.minimum(np.arange(len(SHAPES)), PAIRED)
# exp() of anything lower is lost in a single-precision posterior.
_NEGLIGIBLE = -17.0


@kernel
def node_after(band: Band, i: int, j: int, shape: int) -> int:
    """The node at which a bead from cut (i, j) ends, or -1 if that is outside the band."""
    i, j = i + SHAPES[shape, 0], j + SHAPES[shape, 1]
    if i >= len(band.low) or not band.low[i] <= j <= band.high[i]:
        return -1
    return int(band.starts[i] + j - band.low[i])


@kernel
def _is_reached(weights: Floats, node: int) -> bool:
    return bool(max(weights[node, 0], weights[node, 1], weights[node, 2]) > -np.inf)


@kernel
def _log_add(a: float, b: float) -> float:
    high, low = max(a, b), min(a, b)
    return high + np.log1p(np.exp(low - high)) if low - high > _NEGLIGIBLE else high


@kernel
def best_path(band: Band, scores: Singles, transitions: Floats) -> Integers:
    """(beads, 2): each bead's first node and shape. scores: (nodes, shapes)."""
    best = np.full((len(scores), KINDS), -np.inf)
    came_from = np.zeros((len(scores), KINDS, 3), np.int32)  # node, kind, shape
    best[0, PAIRED] = 0
    for i in range(len(band.low)):
        for j in range(band.low[i], band.high[i] + 1):
            node = band.starts[i] + j - band.low[i]
            for shape in range(len(SHAPES) if _is_reached(best, node) else 0):
                after, kind = node_after(band, i, j, shape), KIND_OF_SHAPE[shape]
                for before in range(KINDS if after >= 0 else 0):
                    score = best[node, before] + transitions[before, kind] + scores[node, shape]
                    if score > best[after, kind]:
                        best[after, kind] = score
                        step = came_from[after, kind]
                        step[0], step[1], step[2] = node, before, shape
    path = np.empty((len(band.low) + band.high[-1], 2), np.int64)
    first, node, kind = len(path), len(scores) - 1, best[-1].argmax()
    while node:
        step = came_from[node, kind]
        first, node, kind = first - 1, step[0], step[1]
        path[first, 0], path[first, 1] = node, step[2]
    return path[first:]


@kernel
def forward_backward(
    band: Band, scores: Singles, transitions: Floats
) -> tuple[float, Singles, Floats]:
    """The log of all paths' weight, each bead's posterior, and the expected transition counts."""
    arriving = np.full((len(scores), KINDS), -np.inf)  # by the kind of the bead that ends here
    leaving = np.full((len(scores), KINDS), -np.inf)  # by the kind of the bead that starts here
    arriving[0, PAIRED] = 0
    for i in range(len(band.low)):
        for j in range(band.low[i], band.high[i] + 1):
            node = band.starts[i] + j - band.low[i]
            if not _is_reached(arriving, node):
                continue
            for before in range(KINDS):
                for kind in range(KINDS):
                    weight = arriving[node, before] + transitions[before, kind]
                    leaving[node, kind] = _log_add(leaving[node, kind], weight)
            for shape in range(len(SHAPES)):
                after, kind = node_after(band, i, j, shape), KIND_OF_SHAPE[shape]
                if after >= 0:
                    weight = leaving[node, kind] + scores[node, shape]
                    arriving[after, kind] = _log_add(arriving[after, kind], weight)
    total = _log_add(_log_add(arriving[-1, 0], arriving[-1, 1]), arriving[-1, 2])

    remaining = np.full((len(scores), KINDS), -np.inf)  # by the kind of the bead that ends here
    remaining[-1] = 0
    posteriors, counts = np.zeros_like(scores), np.zeros((KINDS, KINDS))
    onward = np.empty(KINDS)
    for i in range(len(band.low) - 1, -1, -1):
        for j in range(band.high[i], band.low[i] - 1, -1):
            node = band.starts[i] + j - band.low[i]
            if not _is_reached(arriving, node):
                continue
            onward[:] = -np.inf
            for shape in range(len(SHAPES)):
                after, kind = node_after(band, i, j, shape), KIND_OF_SHAPE[shape]
                if after >= 0:
                    weight = scores[node, shape] + remaining[after, kind]
                    onward[kind] = _log_add(onward[kind], weight)
                    if leaving[node, kind] + weight - total > _NEGLIGIBLE:
                        posteriors[node, shape] = np.exp(leaving[node, kind] + weight - total)
            for before in range(KINDS):
                for kind in range(KINDS):
                    weight = transitions[before, kind] + onward[kind]
                    remaining[node, before] = _log_add(remaining[node, before], weight)
                    if arriving[node, before] + weight - total > _NEGLIGIBLE:
                        counts[before, kind] += np.exp(arriving[node, before] + weight - total)
    return total, posteriors, counts
