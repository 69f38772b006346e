"""The word aligner `fast`: IBM model 1, then an HMM, with both directions trained to agree."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpora.alignment.engine.arrays import Floats, Singles
from corpora.alignment.engine.cells import Cells, Links
from corpora.alignment.engine.word_models import LONGEST_JUMP, diagonal_posteriors, hmm_posteriors
from corpora.language.kernels import kernel

DIAGONAL_PASSES, HMM_PASSES = 3, 3
LEAST_POSTERIOR = 0.5
# Pseudo-counts: for any pair of stems, for one that is alike in spelling or meaning, and for the
# translations of a stem that this text does not show.
SMOOTHING, LIKENESS_PRIOR, UNSEEN_MASS = 1e-4, 1.5, 1.5
FIRST_COUNT = 0.05
# In a few lines every word seems common, and so likely to need no link, but for these unseen ones.
UNSEEN_WORDS = 50.0
# How much likelier a link is at first between words of one part of speech; how many links that
# belief is worth; and the power that keeps tags from outvoting the words that imply them.
SAME_TAG_ODDS, TAG_PRIOR_WEIGHT, TAG_POWER = 8.0, 300.0, 0.35
JUMP_PRIOR_WEIGHT = 200.0
_NEGLIGIBLE = 1e-5


class Tables(NamedTuple):
    """The model, or its expected counts. Index 0 generates the target, and 1 the source."""

    translation: Singles  # (pairs, 2); the counts, which both directions share, have one column
    unlinked_target: Floats  # (target stems,)
    unlinked_source: Floats
    jumps: Floats  # (2, 2 * LONGEST_JUMP + 2); the last is for all longer ones
    tags: Floats  # (tags, tags)


def train(cells: Cells, report: Callable[[float], None] = lambda _: None) -> tuple[Tables, Links]:
    """The model, and the links that it finds."""
    tag_prior = _tag_prior(cells)
    prior = SMOOTHING + LIKENESS_PRIOR * cells.likeness + cells.known
    counts = Tables(
        np.full((len(cells.stems), 1), FIRST_COUNT, np.float32),
        np.bincount(cells.target.words).astype(float),
        np.bincount(cells.source.words).astype(float),
        np.zeros((2, 2 * LONGEST_JUMP + 2)),
        np.zeros_like(tag_prior),
    )
    passes = DIAGONAL_PASSES + HMM_PASSES
    for done in range(passes):
        report(done / passes)
        model = _maximise(counts, cells.stems, prior, tag_prior)
        counts = Tables(*map(np.zeros_like, counts))
        links = expected_counts(cells, model, counts, done >= DIAGONAL_PASSES, LEAST_POSTERIOR)
    return model, links


def _tag_prior(cells: Cells) -> Floats:
    """(tags, tags): the links that are expected between two tags before any text is seen."""
    size = max(cells.source_tags.max(initial=0), cells.target_tags.max(initial=0)) + 1
    source, target = (
        np.bincount(t, minlength=size) + 1.0 for t in (cells.source_tags, cells.target_tags)
    )
    prior = np.outer(source, target) * (1 + (SAME_TAG_ODDS - 1) * np.eye(size))
    scaled: Floats = TAG_PRIOR_WEIGHT * prior / prior.sum()
    return scaled


def _maximise(
    counts: Tables, stems: NDArray[np.int32], prior: Singles, tag_prior: Floats
) -> Tables:
    near = 0.5 ** np.abs(np.arange(-LONGEST_JUMP, LONGEST_JUMP + 1) - 1)
    jumps = counts.jumps + JUMP_PRIOR_WEIGHT * np.append(near, 0.2) / near.sum()
    tags = counts.tags + tag_prior
    width = max(len(counts.unlinked_source), len(counts.unlinked_target))
    return Tables(
        _conditionals(counts.translation[:, 0] + prior, stems, width, UNSEEN_MASS),
        _unlinked(counts.unlinked_target),
        _unlinked(counts.unlinked_source),
        jumps / jumps.sum(axis=1, keepdims=True),
        (tags * tags.sum() / np.outer(tags.sum(axis=1), tags.sum(axis=0))) ** TAG_POWER,
    )


def _unlinked(counts: Floats) -> Floats:
    shares: Floats = (counts + 0.1) / (counts.sum() + 0.1 * len(counts) + UNSEEN_WORDS)
    return shares


@kernel
def _conditionals(joint: Singles, stems: NDArray[np.int32], width: int, unseen: float) -> Singles:
    """(pairs, 2): P(target | source) and P(source | target)."""
    totals, conditionals = np.full((2, width), unseen), np.empty((len(joint), 2), np.float32)
    for pair in range(len(joint)):
        for side in range(2):
            totals[side, stems[pair, side]] += joint[pair]
    for pair in range(len(joint)):
        for side in range(2):
            conditionals[pair, side] = joint[pair] / totals[side, stems[pair, side]]
    return conditionals


@kernel
def emissions(cells: Cells, model: Tables, bead: int) -> tuple[Floats, Floats]:
    """For a bead of n source and m target words: (m, n) and (n, m)."""
    top, left = cells.source.offsets[bead], cells.target.offsets[bead]
    n, m = cells.source.offsets[bead + 1] - top, cells.target.offsets[bead + 1] - left
    forward, backward = np.empty((m, n)), np.empty((n, m))
    for i in range(n):
        row, fits = cells.starts[bead] + i * m, model.tags[cells.source_tags[top + i]]
        for j in range(m):
            pair, fit = cells.pairs[row + j], fits[cells.target_tags[left + j]]
            forward[j, i] = model.translation[pair, 0] * fit
            backward[i, j] = model.translation[pair, 1] * fit
    return forward, backward


@kernel
def expected_counts(
    cells: Cells, model: Tables, counts: Tables, use_hmm: bool, least: float
) -> Links:
    """Add to `counts`, where a cell counts for the product of the two directions' posteriors.

    Returns the links whose mean posterior passes `least`.
    """
    room = int((len(cells.source.words) + len(cells.target.words)) / (2 * least)) + 1
    links, found = Links(np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room)), 0
    for bead in range(len(cells.starts) - 1):
        if cells.starts[bead] == cells.starts[bead + 1]:
            continue
        top, left = cells.source.offsets[bead], cells.target.offsets[bead]
        sources = cells.source.words[top : cells.source.offsets[bead + 1]]
        targets = cells.target.words[left : cells.target.offsets[bead + 1]]
        forward, backward = emissions(cells, model, bead)
        if use_hmm:
            hmm_posteriors(forward, model.unlinked_target[targets], model.jumps[0], counts.jumps[0])
            hmm_posteriors(
                backward, model.unlinked_source[sources], model.jumps[1], counts.jumps[1]
            )
        else:
            diagonal_posteriors(forward, model.unlinked_target[targets])
            diagonal_posteriors(backward, model.unlinked_source[sources])
        for j in range(len(targets)):
            counts.unlinked_target[targets[j]] += 1
        for i in range(len(sources)):
            counts.unlinked_source[sources[i]] += 1
            for j in range(len(targets)):
                agreed = forward[j, i] * backward[i, j]
                if agreed < _NEGLIGIBLE:
                    continue
                counts.translation[cells.pairs[cells.starts[bead] + i * len(targets) + j], 0] += (
                    agreed
                )
                counts.unlinked_source[sources[i]] -= agreed
                counts.unlinked_target[targets[j]] -= agreed
                counts.tags[cells.source_tags[top + i], cells.target_tags[left + j]] += agreed
                mean = (forward[j, i] + backward[i, j]) / 2
                if mean > least:
                    links.source[found], links.target[found] = top + i, left + j
                    links.confidence[found] = min(mean, 1)
                    found += 1
    return Links(links.source[:found], links.target[:found], links.confidence[:found])
