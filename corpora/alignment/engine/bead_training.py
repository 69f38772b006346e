"""Fits the sentence aligner's weights to gold beads, as a conditional random field."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from corpora.alignment.engine.arrays import Floats, Integers, Singles
from corpora.alignment.engine.band import Band, band_around, node_cuts
from corpora.alignment.engine.bead_features import FEATURE_COUNT, FEATURES, bead_features
from corpora.alignment.engine.bitext import Bitext
from corpora.alignment.engine.lattice import SHAPES, forward_backward
from corpora.alignment.engine.network import Network, fit_network
from corpora.alignment.engine.sentences import (
    IN_DOUBT,
    Lattice,
    Weights,
    bead_scores,
    closer_features,
    in_doubt,
    linear_pass,
    linear_passes,
)

REGULARISATION = 0.5
MOST_ITERATIONS = 70
UNITS, DECAY, NETWORK_ITERATIONS = 16, 60.0, 100
# Gold sets have a sentence a line and no layout, so these are set, not learnt: translators
# usually keep paragraphs and chapters, and no bead runs over the start of a chapter.
LAYOUT_WEIGHTS = {
    "paragraph starts on one side only": -1.0,
    "chapter starts inside": -8.0,
    "chapter starts on both sides": 5.0,
}

# Mirrored shapes share a weight, as do the transitions of the two one-sided kinds: the model
# must not learn which of its training texts came first.
_SHAPE_CLASS = np.unique(np.sort(SHAPES, axis=1), axis=0, return_inverse=True)[1].ravel()
_TRANSITION_CLASS = np.array([[0, 1, 2], [1, 0, 2], [3, 3, 4]])
_SIZES = [FEATURE_COUNT, _SHAPE_CLASS.max() + 1, _TRANSITION_CLASS.max() + 1]


class Example(NamedTuple):
    band: Band
    features: Singles
    agrees: NDArray[np.bool_]  # (nodes, shapes): the beads that a gold path may use


def make_example(bitext: Bitext, gold_cuts: Integers) -> Example:
    """gold_cuts: (cuts, 2), from (0, 0) to the end."""
    band = band_around(gold_cuts, *bitext.end)
    features = bead_features(band, *bitext.sides(band), bitext.length_ratio, node_cuts(band))
    return Example(band, features, _agreeing(band, gold_cuts))


def _agreeing(band: Band, gold_cuts: Integers) -> NDArray[np.bool_]:
    """(nodes, shapes). Inside a gold bead of no known shape, any path agrees."""
    agrees = np.zeros((band.starts[-1], len(SHAPES)), bool)
    for start, end in pairwise(gold_cuts):
        exact = (end - start == SHAPES).all(axis=1)
        for i in range(start[0], (start if exact.any() else end)[0] + 1):
            for j in range(start[1], (start if exact.any() else end)[1] + 1):
                inside = (SHAPES + np.array([i, j]) <= end).all(axis=1)
                agrees[band.starts[i] + j - band.low[i]] |= exact if exact.any() else inside
    return agrees


class Doubts(NamedTuple):
    """The beads of one book that the network is to weigh, the gold ones among them."""

    lattice: Lattice
    beads: tuple[Integers, ...]  # nodes and shapes
    features: Singles
    agrees: NDArray[np.bool_]  # (beads,)


def find_doubts(bitext: Bitext, gold_cuts: Integers, first: Weights, later: Weights) -> Doubts:
    linear_passes(bitext, first, later)
    bitext.anchors = gold_cuts  # so that the band holds the gold path
    lattice = linear_pass(bitext, later)
    agrees = _agreeing(lattice.band, gold_cuts)
    gold_scores = np.where(agrees, lattice.scores, np.float32(-np.inf))
    likely_gold = forward_backward(lattice.band, gold_scores, later.transitions)[1] > IN_DOUBT
    nodes, shapes = np.nonzero(in_doubt(lattice) | likely_gold)
    features = closer_features(bitext, lattice, nodes, shapes)
    return Doubts(lattice, (nodes, shapes), features, agrees[nodes, shapes])


def fit_closer(books: Sequence[Doubts], transitions: Floats) -> Network:
    """The network whose scores, added to the linear ones, make the gold paths likeliest."""
    features = np.concatenate([book.features for book in books], axis=1)
    ends = np.cumsum([len(book.agrees) for book in books])

    def loss(scores: Singles) -> tuple[float, Singles]:
        total, slopes = 0.0, []
        parts = np.split(scores.reshape(2, -1).mean(axis=0), ends[:-1])
        for (lattice, beads, _, agrees), own in zip(books, parts, strict=True):
            table = np.full_like(lattice.scores, -np.inf)
            table[beads] = lattice.scores[beads] + own
            every, posteriors, _ = forward_backward(lattice.band, table, transitions)
            table[beads] = np.where(agrees, table[beads], -np.inf)
            gold, gold_posteriors, _ = forward_backward(lattice.band, table, transitions)
            total += every - gold
            slopes.append(posteriors[beads] - gold_posteriors[beads])
        return total, np.tile(np.concatenate(slopes) / 2, 2)

    rows = features.reshape(-1, features.shape[2])
    return fit_network(rows, loss, UNITS, DECAY, NETWORK_ITERATIONS)


def fit(examples: Sequence[Example]) -> Weights:
    result = minimize(
        _loss,
        np.zeros(sum(_SIZES)),
        args=(examples,),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": MOST_ITERATIONS, "maxcor": 30},
    )
    weights = _unpack(result.x)
    for name, weight in LAYOUT_WEIGHTS.items():
        weights.features[FEATURES.index(name)] = weight
    return weights


def _unpack(vector: Floats) -> Weights:
    features, shapes, transitions = np.split(vector, np.cumsum(_SIZES)[:-1])
    return Weights(features.copy(), shapes[_SHAPE_CLASS], transitions[_TRANSITION_CLASS])


def _loss(vector: Floats, examples: Sequence[Example]) -> tuple[float, Floats]:
    """The gold paths' negative log likelihood, and its gradient."""
    weights = _unpack(vector)
    loss, gradient = REGULARISATION * vector @ vector / 2, REGULARISATION * vector
    for band, features, agrees in examples:
        scores = bead_scores(features, weights)
        total, beads, transitions = forward_backward(band, scores, weights.transitions)
        gold_scores = np.where(agrees, scores, np.float32(-np.inf))
        gold, gold_beads, gold_transitions = forward_backward(
            band, gold_scores, weights.transitions
        )
        excess = beads - gold_beads
        loss += total - gold
        gradient += np.concatenate(
            [
                excess.ravel() @ features.reshape(-1, FEATURE_COUNT),
                np.bincount(_SHAPE_CLASS, excess.sum(axis=0)),
                np.bincount(_TRANSITION_CLASS.ravel(), (transitions - gold_transitions).ravel()),
            ]
        )
    return float(loss), gradient
