"""First-order decoding, which all three taggers share. Scores are logarithms.

scores: (words, tags). transitions: (tags + 1, tags), whose last row is for a sentence's start.
"""

from typing import NamedTuple

import numpy as np

from corpora.language.kernels import kernel
from tagging.engine.hashing import Floats, Integers

RUNNERS_UP = 2
# What is less likely than this, against the best at its word, is not followed further.
_NEGLIGIBLE = 1e-7


class Lattice(NamedTuple):
    """Of many sentences."""

    scores: Floats
    transitions: Floats
    starts: Integers  # (sentences + 1,)


class Ranked(NamedTuple):
    """For each word, the tag on the best path and then the runners-up: (words, 1 + RUNNERS_UP)."""

    tags: Integers  # -1 where the tag set has no more
    posteriors: Floats


@kernel
def _best(table: Floats, row: int) -> int:
    """numpy's argmax, without its care for NaN."""
    best, most = 0, table[row, 0]
    for column in range(1, table.shape[1]):
        best = column if table[row, column] > most else best
        most = max(most, table[row, column])
    return best


@kernel
def viterbi(scores: Floats, transitions: Floats, reach: float) -> Integers:
    """The best tags. `reach` is at least the most by which two rows of `transitions` differ."""
    length, tags = scores.shape
    delta, came_from = np.empty((length, tags), np.float32), np.empty((length, tags), np.int64)
    for j in range(tags):
        delta[0, j] = transitions[tags, j] + scores[0, j]
    for t in range(1, length):
        floor = delta[t - 1, _best(delta, t - 1)] - reach
        delta[t], came_from[t] = -np.inf, 0
        for i in range(tags):
            if delta[t - 1, i] >= floor:
                for j in range(tags):
                    reached = delta[t - 1, i] + transitions[i, j]
                    came_from[t, j] = i if reached > delta[t, j] else came_from[t, j]
                    delta[t, j] = max(reached, delta[t, j])
        for j in range(tags):
            delta[t, j] += scores[t, j] - floor - reach
    path = np.empty(length, np.int64)
    path[-1] = _best(delta, length - 1)
    for t in range(length - 1, 0, -1):
        path[t - 1] = came_from[t, path[t]]
    return path


@kernel
def reach_of(transitions: Floats) -> float:
    return float(transitions.max() - transitions.min())


@kernel
def forward_backward(scores: Floats, odds: Floats) -> Floats:
    """Each tag's posterior at each word. `odds` is the exponential of the transitions."""
    length, tags = scores.shape
    emitted, alpha = np.zeros((length, tags), np.float32), np.zeros((length, tags), np.float32)
    for t in range(length):
        best = scores[t, _best(scores, t)]
        for j in range(tags):
            if scores[t, j] - best > np.log(_NEGLIGIBLE):
                emitted[t, j] = np.exp(scores[t, j] - best)
        for i in range(tags if t else 1):
            before, row = (alpha[t - 1, i], i) if t else (np.float32(1), tags)
            for j in range(tags if before > _NEGLIGIBLE else 0):
                alpha[t, j] += before * odds[row, j]
        for j in range(tags):
            alpha[t, j] *= emitted[t, j]
        _normalise(alpha[t])
    beta, ahead = np.ones(tags, np.float32), np.empty(tags, np.float32)
    for t in range(length - 2, -1, -1):
        for j in range(tags):
            ahead[j] = emitted[t + 1, j] * beta[j]
        for i in range(tags):
            total = np.float32(0)
            for j in range(tags if alpha[t, i] > _NEGLIGIBLE else 0):
                total += odds[i, j] * ahead[j]
            beta[i] = total
            alpha[t, i] *= total
        _normalise(beta)
        _normalise(alpha[t])
    return alpha


@kernel
def _normalise(values: Floats) -> None:
    total = np.float32(0)
    for index in range(len(values)):
        total += values[index]
    scale = np.float32(1) / total
    for index in range(len(values)):
        values[index] *= scale


@kernel
def best_tags(lattice: Lattice) -> Integers:
    best, reach = np.empty(len(lattice.scores), np.int64), reach_of(lattice.transitions)
    for sentence in range(len(lattice.starts) - 1):
        start, end = lattice.starts[sentence], lattice.starts[sentence + 1]
        if end > start:
            path = viterbi(lattice.scores[start:end], lattice.transitions, reach)
            for t in range(end - start):
                best[start + t] = path[t]
    return best


@kernel
def ranked(lattice: Lattice, best: Integers) -> Ranked:
    scores, shape = lattice.scores, (len(best), 1 + RUNNERS_UP)
    found = Ranked(np.full(shape, -1), np.zeros(shape, np.float32))
    odds = np.exp(lattice.transitions - lattice.transitions.max())
    for sentence in range(len(lattice.starts) - 1):
        start, end = lattice.starts[sentence], lattice.starts[sentence + 1]
        posteriors = forward_backward(scores[start:end], odds)
        for word in range(start, end):
            t = word - start
            for tag in range(scores.shape[1]):
                # The negligible ones are ranked by their own scores, below all others.
                below = min(scores[word, tag] - scores[word, best[word]], np.float32(0))
                posteriors[t, tag] = posteriors[t, tag] if posteriors[t, tag] > 0 else below
            for rank in range(min(1 + RUNNERS_UP, scores.shape[1])):
                tag = _best(posteriors, t) if rank else best[word]
                found.tags[word, rank] = tag
                found.posteriors[word, rank] = max(posteriors[t, tag], 0)
                posteriors[t, tag] = -np.inf
    return found
