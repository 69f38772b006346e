"""Sentence alignment: anchors, a CRF over the beads near them, then again with a learnt lexicon."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from corpora.alignment.engine.arrays import Floats, Integers, Singles, strongest_pairs
from corpora.alignment.engine.band import Band, band_around, find_anchors, transposed
from corpora.alignment.engine.bead_features import (
    LENGTH,
    SentenceToAlign,
    Side,
    bead_features,
    sentence_cues,
    weigh_side,
)
from corpora.alignment.engine.lattice import SHAPES, best_path, forward_backward
from corpora.alignment.engine.vocabulary import Dictionary, likeness, number_words

STEM_LENGTH = 6
# The lexicon is drawn from beads at least this sure, and from pairs that meet this often.
SURE_BEAD, LEAST_MEETINGS, LEAST_DICE, TRANSLATIONS_PER_WORD = 0.5, 3, 0.2, 3
LEAST_ANCHORS_FOR_RATIO = 20
# Passes go on until this share of the cuts stays put; texts with no script in common need more.
SETTLED, MOST_PASSES = 0.8, 4
# Features are scored a block at a time, so that their memory stays constant.
NODES_PER_BLOCK = 2000

Cut = tuple[int, int]


class Weights(NamedTuple):
    features: Floats
    shapes: Floats
    transitions: Floats


class Ladder(NamedTuple):
    """Bead k holds the sentences from cuts[k] up to cuts[k + 1]."""

    cuts: Integers  # (beads + 1, 2)
    confidence: Floats  # (beads,)


class Bitext:
    """Two texts, and what is known so far of their words and lengths."""

    def __init__(
        self,
        source: Sequence[SentenceToAlign],
        target: Sequence[SentenceToAlign],
        dictionaries: tuple[Dictionary | None, Dictionary | None] = (None, None),
    ) -> None:
        vocabularies = [
            number_words([sentence.words for sentence in text], STEM_LENGTH, dictionary)
            for text, dictionary in zip((source, target), dictionaries, strict=True)
        ]
        self.texts = [vocabulary.text for vocabulary in vocabularies]
        self.incidences = vocabularies[0].incidence(), vocabularies[1].incidence()
        self.cues = [sentence_cues(source), sentence_cues(target)]
        self.end = len(source), len(target)
        self.table = self._likeness = likeness(*vocabularies)
        self.anchors = find_anchors(*self.incidences, self.table)
        lengths = [cues[:, LENGTH] for cues in self.cues]
        self.length_ratio = float((lengths[1].sum() + 1) / (lengths[0].sum() + 1))
        if len(self.anchors) >= LEAST_ANCHORS_FOR_RATIO:
            # The totals mislead where one text is an extract.
            ratios = lengths[1][self.anchors[:, 1]] / lengths[0][self.anchors[:, 0]]
            self.length_ratio = float(np.median(ratios))

    def learn(self, ladder: Ladder) -> None:
        """Take a lexicon, the length ratio and new anchors from an alignment."""
        sure = (np.diff(ladder.cuts, axis=0).min(axis=1) > 0) & (ladder.confidence > SURE_BEAD)
        if not sure.any():
            return
        stems, lengths = [], []
        for cuts, incidence, cues in zip(ladder.cuts.T, self.incidences, self.cues, strict=True):
            members = sparse.csr_array((np.ones(cuts[-1]), np.arange(cuts[-1]), cuts))[sure]
            stems.append((members @ incidence).sign().T)
            lengths.append((members @ cues[:, LENGTH]).sum())
        lexicon = strongest_pairs(
            *stems,
            per_row=TRANSLATIONS_PER_WORD,
            least=LEAST_DICE,
            norms=(stems[0].sum(axis=1) / 2 + 0.5, stems[1].sum(axis=1) / 2 + 0.5),
            least_product=LEAST_MEETINGS,
        )
        self.table = self._likeness.maximum(lexicon)
        self.anchors = find_anchors(*self.incidences, self.table)
        self.length_ratio = float(lengths[1] / lengths[0])

    def sides(self, band: Band) -> tuple[Side, Side]:
        source, target = self.texts
        return (
            weigh_side(self.cues[0], source, target, self.table, band),
            weigh_side(self.cues[1], target, source, self.table.T, transposed(band)),
        )

    def align(self, weights: Weights, fixed: Sequence[tuple[Cut, Cut]] = ()) -> Ladder:
        band = band_around(_consistent(self.anchors, fixed), *self.end)
        sides = self.sides(band)
        scores = np.empty((band.starts[-1], len(SHAPES)), np.float32)
        tops = np.searchsorted(band.starts, np.arange(0, len(scores), NODES_PER_BLOCK))
        for top, bottom in pairwise([*tops.tolist(), len(band.low)]):
            features = bead_features(band, *sides, self.length_ratio, top, bottom)
            scores[band.starts[top] : band.starts[bottom]] = bead_scores(features, weights)
        stretches = pairwise([((0, 0), (0, 0)), *fixed, (self.end, self.end)])
        cuts, confidence = [], []
        for (_, start), (end, _) in stretches:
            ladder = _decode(*_stretch(band, scores, start, end), weights.transitions)
            cuts.append(ladder.cuts + start)
            confidence += [ladder.confidence, np.ones(1)]
        return Ladder(np.concatenate(cuts), np.concatenate(confidence[:-1]))


def bead_scores(features: Singles, weights: Weights) -> Singles:
    linear = features.reshape(-1, features.shape[2]) @ weights.features.astype(np.float32)
    scores: Singles = linear.reshape(features.shape[:2]) + weights.shapes.astype(np.float32)
    return scores


def _consistent(anchors: Integers, fixed: Sequence[tuple[Cut, Cut]]) -> Integers:
    """The fixed beads' cuts, and the anchors that lie in the stretches between them."""
    cuts = np.array(fixed, np.int64).reshape(-1, 2)
    places = [np.searchsorted(cuts[:, k], anchors[:, k], side="right") for k in (0, 1)]
    merged = np.concatenate([cuts, anchors[(places[0] == places[1]) & (places[0] % 2 == 0)]])
    ordered: Integers = merged[np.lexsort(merged.T[::-1])]
    return ordered


def _stretch(band: Band, scores: Singles, start: Cut, end: Cut) -> tuple[Band, Singles]:
    """The part of the band between two of its cuts, and that part's scores."""
    rows = slice(start[0], end[0] + 1)
    low, high = np.maximum(band.low[rows], start[1]), np.minimum(band.high[rows], end[1])
    starts = np.concatenate([[0], np.cumsum(high - low + 1)])
    shifts = band.starts[rows] + low - band.low[rows] - starts[:-1]
    nodes = np.arange(starts[-1]) + np.repeat(shifts, high - low + 1)
    return Band(low - start[1], high - start[1], starts), scores[nodes]


def _decode(band: Band, scores: Singles, transitions: Floats) -> Ladder:
    nodes, shapes = best_path(band, scores, transitions).T
    _, posteriors, _ = forward_backward(band, scores, transitions)
    cuts = np.concatenate([[(0, 0)], np.cumsum(SHAPES[shapes], axis=0)])
    confidence = posteriors[nodes, shapes].astype(float)
    # A sentence is untranslated wherever, in a run of such sentences, its bead falls.
    rows = np.repeat(np.arange(len(band.low)), np.diff(band.starts))
    columns = np.arange(len(scores)) - band.starts[rows] + band.low[rows]
    for side, sentences in enumerate((rows, columns)):
        alone = shapes == side
        confidence[alone] = np.bincount(sentences, posteriors[:, side])[cuts[:-1][alone, side]]
    return Ladder(cuts, np.minimum(confidence, 1))


def align_sentences(
    bitext: Bitext,
    weights: Sequence[Weights],
    fixed: Sequence[tuple[Cut, Cut]] = (),
    report: Callable[[float], None] = lambda _: None,
) -> Ladder:
    """Put every sentence of both texts in one bead, in order.

    weights: for the first pass and for the later ones. fixed: beads to keep, as (first cut, last
    cut) in order; only the stretches between them are aligned.
    """
    ladder = bitext.align(weights[0], fixed)
    for done in range(1, MOST_PASSES):
        report(done / MOST_PASSES)
        bitext.learn(ladder)
        before = set(map(tuple, ladder.cuts.tolist()))
        ladder = bitext.align(weights[1], fixed)
        if len(before.intersection(map(tuple, ladder.cuts.tolist()))) >= SETTLED * len(ladder.cuts):
            break
    return ladder
