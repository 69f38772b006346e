"""Sentence alignment: anchors, a CRF over the beads near them, again with a learnt lexicon, and
last a network over the beads that are still in doubt."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from corpora.alignment.engine.arrays import Floats, Integers, Singles
from corpora.alignment.engine.band import Band, band_around, node_cuts
from corpora.alignment.engine.bead_features import LEARNT_FEATURES, Side, bead_features
from corpora.alignment.engine.bitext import Bitext, Ladder
from corpora.alignment.engine.lattice import SHAPES, best_path, forward_backward
from corpora.alignment.engine.network import Network

# Passes go on until this share of the beads stays put; texts with no script in common need more.
SETTLED, MOST_PASSES = 0.7, 4
# Features are scored a block at a time, so that their memory stays constant.
NODES_PER_BLOCK = 1000
# The network sees the beads to which the linear model gives at least this posterior.
IN_DOUBT = 2e-4
# Texts are unrelated if so little of the shorter is surely paired, and they have so few anchors.
# Real pairs of books reach a half even as extracts; unrelated ones stay under a tenth.
SURE, LEAST_SURE_SHARE, LEAST_ANCHORS = 0.8, 0.2, 40
SHORTEST_TO_JUDGE = 10  # sentences

Cut = tuple[int, int]
Fixed = Sequence[tuple[Cut, Cut]]  # beads, each as its first and its last cut; in order


class Weights(NamedTuple):
    features: Floats
    shapes: Floats
    transitions: Floats


class BeadModel(NamedTuple):
    first: Weights
    later: Weights  # for passes that have a lexicon
    network: Network


class Lattice(NamedTuple):
    """One pass of the linear model. The arrays are (nodes, shapes)."""

    band: Band
    sides: tuple[Side, Side]
    scores: Singles
    posteriors: Singles
    ladder: Ladder


def align_sentences(
    bitext: Bitext,
    model: BeadModel,
    fixed: Fixed = (),
    report: Callable[[float], None] = lambda _: None,
) -> Ladder:
    """Put every sentence of both texts in one bead, in order, keeping the fixed beads."""
    lattice = linear_passes(bitext, model.first, model.later, fixed, report)
    if not fixed and _are_unrelated(bitext, lattice.ladder):
        steps = np.repeat([(1, 0), (0, 1)], bitext.end, axis=0)
        cuts = np.concatenate([[(0, 0)], np.cumsum(steps, axis=0)])
        return Ladder(cuts, np.zeros(len(steps)), is_translation=False)
    doubtful = np.nonzero(in_doubt(lattice))
    scores = np.full_like(lattice.scores, -np.inf)
    for start in range(0, len(doubtful[0]), 10 * NODES_PER_BLOCK):
        part = tuple(each[start : start + 10 * NODES_PER_BLOCK] for each in doubtful)
        closer = model.network.scores(closer_features(bitext, lattice, part[0], part[1])).mean(
            axis=0
        )
        scores[part] = lattice.scores[part] + closer
    return _decode(lattice.band, scores, model.later.transitions, fixed)[0]


def linear_passes(
    bitext: Bitext,
    first: Weights,
    later: Weights,
    fixed: Fixed = (),
    report: Callable[[float], None] = lambda _: None,
) -> Lattice:
    lattice = linear_pass(bitext, first, fixed)
    for done in range(1, MOST_PASSES):
        report(done / MOST_PASSES)
        bitext.learn(lattice.ladder)
        before, lattice = _paired_beads(lattice.ladder), linear_pass(bitext, later, fixed)
        now = _paired_beads(lattice.ladder)
        if len(before & now) >= SETTLED * len(now) or _are_unrelated(bitext, lattice.ladder):
            break
    return lattice


def _paired_beads(ladder: Ladder) -> set[tuple[int, ...]]:
    return set(map(tuple, np.hstack([ladder.cuts[:-1], ladder.cuts[1:]])[ladder.paired()].tolist()))


def _are_unrelated(bitext: Bitext, ladder: Ladder) -> bool:
    shorter = int(np.argmin(bitext.end))
    if bitext.end[shorter] < SHORTEST_TO_JUDGE or len(bitext.anchors) >= LEAST_ANCHORS:
        return False
    sure = np.diff(ladder.cuts[:, shorter])[ladder.paired() & (ladder.confidence > SURE)].sum()
    return bool(sure < LEAST_SURE_SHARE * bitext.end[shorter])


def linear_pass(bitext: Bitext, weights: Weights, fixed: Fixed = ()) -> Lattice:
    band = band_around(_consistent(bitext.anchors, fixed), *bitext.end)
    sides = bitext.sides(band)
    scores = np.empty((band.starts[-1], len(SHAPES)), np.float32)
    cuts = node_cuts(band)
    for start in range(0, len(scores), NODES_PER_BLOCK):
        block = slice(start, start + NODES_PER_BLOCK)
        scores[block] = bead_scores(
            bead_features(band, *sides, bitext.length_ratio, cuts[block]), weights
        )
    ladder, posteriors = _decode(band, scores, weights.transitions, fixed)
    return Lattice(band, sides, scores, posteriors, ladder)


def bead_scores(features: Singles, weights: Weights) -> Singles:
    linear = features.reshape(-1, features.shape[2]) @ weights.features.astype(np.float32)
    scores: Singles = linear.reshape(features.shape[:2]) + weights.shapes.astype(np.float32)
    return scores


def in_doubt(lattice: Lattice) -> "np.typing.NDArray[np.bool_]":
    """(nodes, shapes). The best path's beads are always among them, so a path is left."""
    band, cuts = lattice.band, lattice.ladder.cuts
    found = lattice.posteriors > IN_DOUBT
    beads, shapes = np.nonzero((np.diff(cuts, axis=0)[:, None] == SHAPES).all(axis=2))
    rows, columns = cuts[beads].T
    found[band.starts[rows] + columns - band.low[rows], shapes] = True
    return found


def closer_features(bitext: Bitext, lattice: Lattice, nodes: Integers, shapes: Integers) -> Singles:
    """(2, beads, features)"""
    distinct, places = np.unique(nodes, return_inverse=True)
    cuts = node_cuts(lattice.band, distinct)
    linear = bead_features(lattice.band, *lattice.sides, bitext.length_ratio, cuts)[places, shapes]
    starts, ends = cuts[places], cuts[places] + SHAPES[shapes]
    spans = np.column_stack([starts[:, 0], ends[:, 0], starts[:, 1], ends[:, 1]])
    return bitext.details(spans, linear[:, :LEARNT_FEATURES])


def _consistent(anchors: Integers, fixed: Fixed) -> Integers:
    """The fixed beads' cuts, and the anchors that lie in the stretches between them."""
    cuts = np.array(fixed, np.int64).reshape(-1, 2)
    places = [np.searchsorted(cuts[:, k], anchors[:, k], side="right") for k in (0, 1)]
    merged = np.concatenate([cuts, anchors[(places[0] == places[1]) & (places[0] % 2 == 0)]])
    ordered: Integers = merged[np.lexsort(merged.T[::-1])]
    return ordered


def _decode(
    band: Band, scores: Singles, transitions: Floats, fixed: Fixed
) -> tuple[Ladder, Singles]:
    """The best ladder through the fixed beads, and all beads' posteriors."""
    last = len(band.low) - 1, int(band.high[-1])
    cuts, confidence, posteriors = [], [], np.zeros_like(scores)
    for (_, start), (end, _) in pairwise([((0, 0), (0, 0)), *fixed, (last, last)]):
        stretch, nodes = _stretch(band, start, end)
        ladder, posteriors[nodes] = _decode_stretch(stretch, scores[nodes], transitions)
        cuts.append(ladder.cuts + start)
        confidence += [ladder.confidence, np.ones(1)]
    return Ladder(np.concatenate(cuts), np.concatenate(confidence[:-1])), posteriors


def _stretch(band: Band, start: Cut, end: Cut) -> tuple[Band, Integers]:
    """The part of the band between two of its cuts, and that part's nodes in the whole."""
    rows = slice(start[0], end[0] + 1)
    low, high = np.maximum(band.low[rows], start[1]), np.minimum(band.high[rows], end[1])
    starts = np.concatenate([[0], np.cumsum(high - low + 1)])
    shifts = band.starts[rows] + low - band.low[rows] - starts[:-1]
    nodes = np.arange(starts[-1]) + np.repeat(shifts, high - low + 1)
    return Band(low - start[1], high - start[1], starts), nodes


def _decode_stretch(band: Band, scores: Singles, transitions: Floats) -> tuple[Ladder, Singles]:
    nodes, shapes = best_path(band, scores, transitions).T
    _, posteriors, _ = forward_backward(band, scores, transitions)
    cuts = np.concatenate([[(0, 0)], np.cumsum(SHAPES[shapes], axis=0)])
    confidence = posteriors[nodes, shapes].astype(float)
    # A sentence is untranslated wherever, in a run of such sentences, its bead falls.
    for side, sentences in enumerate(node_cuts(band).T):
        alone = shapes == side
        confidence[alone] = np.bincount(sentences, posteriors[:, side])[cuts[:-1][alone, side]]
    return Ladder(cuts, np.minimum(confidence, 1)), posteriors
