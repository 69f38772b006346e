"""Word alignment: IBM model 1, then an HMM, with both directions trained to agree.

The texts come as beads: bead k is sentence k of each. A cell is a source and a target word of
one bead.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpora.alignment.engine.arrays import Floats, Integers, Rows, Singles, rows_of
from corpora.alignment.engine.vocabulary import Dictionary, Numbered, likeness, number_words
from corpora.alignment.engine.word_models import LONGEST_JUMP, diagonal_posteriors, hmm_posteriors
from corpora.language.kernels import kernel

STEM_LENGTH = 5
DIAGONAL_PASSES, HMM_PASSES = 3, 3
LEAST_POSTERIOR = 0.5
# Pseudo-counts: for any pair of stems, and for one that is alike in spelling or meaning.
SMOOTHING, LIKENESS_PRIOR = 1e-4, 2.0
UNSEEN_MASS = 0.3
# How much likelier a link is at first between words of one part of speech; how many links that
# belief is worth; and the power that keeps tags from outvoting the words that imply them.
SAME_TAG_ODDS, TAG_PRIOR_WEIGHT, TAG_POWER = 6.0, 300.0, 0.4
JUMP_PRIOR_WEIGHT = 200.0
# A bead with more cells than this (a thousand words a side) is no translation worth linking.
MOST_CELLS = 1_000_000


class TextToLink(NamedTuple):
    beads: Sequence[Sequence[str]]  # lemmas, where there are any
    tags: Sequence[Sequence[str]] | None = None
    dictionary: Dictionary | None = None


class Links(NamedTuple):
    """Positions count words from the start of each text."""

    source: Integers
    target: Integers
    confidence: Floats


class Cells(NamedTuple):
    """Each cell's pair of stems, numbered once so that no pass has to hash."""

    pairs: NDArray[np.int32]  # (cells,): bead after bead, row by row
    starts: Integers  # (beads + 1,)
    source: Numbered
    target: Numbered
    source_tags: Integers
    target_tags: Integers


class Tables(NamedTuple):
    """The model, or its expected counts. Index 0 generates the target, and 1 the source."""

    translation: Singles  # (pairs, 2); the counts, which both directions share, have one column
    unlinked_target: Floats  # (target stems,)
    unlinked_source: Floats
    jumps: Floats  # (2, 2 * LONGEST_JUMP + 2); the last is for all longer ones
    tags: Floats  # (tags, tags)


def link_words(
    source: TextToLink, target: TextToLink, report: Callable[[float], None] = lambda _: None
) -> Links:
    vocabularies = [number_words(t.beads, STEM_LENGTH, t.dictionary) for t in (source, target)]
    texts = vocabularies[0].text, vocabularies[1].text
    sizes = np.diff(texts[0].offsets) * np.diff(texts[1].offsets)
    starts = np.concatenate([[0], np.cumsum(sizes * (sizes <= MOST_CELLS))])
    if not starts[-1]:
        return Links(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))
    width = len(vocabularies[1].spellings)
    order = np.argsort(texts[0].words, kind="stable")
    pairs, stems, alike = number_cells(
        *texts, starts, order, rows_of(likeness(*vocabularies)), width
    )
    source_tags, target_tags, tag_prior = _number_tags(source, target)
    cells = Cells(pairs, starts, *texts, source_tags, target_tags)
    prior = (SMOOTHING + LIKENESS_PRIOR * alike).astype(np.float32)
    counts = Tables(
        np.full((len(stems), 1), 0.05, np.float32),
        np.bincount(texts[1].words).astype(float),
        np.bincount(texts[0].words).astype(float),
        np.zeros((2, 2 * LONGEST_JUMP + 2)),
        np.zeros_like(tag_prior),
    )
    passes = DIAGONAL_PASSES + HMM_PASSES + 1
    for done in range(passes):
        report(done / passes)
        model = _maximise(counts, stems, prior, tag_prior)
        counts = Tables(*map(np.zeros_like, counts))
        links = expected_counts(cells, model, counts, done >= DIAGONAL_PASSES, LEAST_POSTERIOR)
    return links


def _number_tags(source: TextToLink, target: TextToLink) -> tuple[Integers, Integers, Floats]:
    """Each word's tag, and the prior counts of links between two tags."""
    numbers: dict[str, int] = {}
    if source.tags is None or target.tags is None:
        sides = [np.zeros(sum(map(len, text.beads)), np.int64) for text in (source, target)]
    else:
        sides = [
            np.array([numbers.setdefault(tag, len(numbers)) for bead in tags for tag in bead])
            for tags in (source.tags, target.tags)
        ]
    size = max(len(numbers), 1)
    prior = np.outer(*(np.bincount(side, minlength=size) + 1.0 for side in sides))
    prior *= 1 + (SAME_TAG_ODDS - 1) * np.eye(size)
    return sides[0], sides[1], TAG_PRIOR_WEIGHT * prior / prior.sum()


def _maximise(
    counts: Tables, stems: NDArray[np.int32], prior: Singles, tag_prior: Floats
) -> Tables:
    translation = np.empty((len(stems), 2), np.float32)
    joint = counts.translation[:, 0] + prior
    for side in (0, 1):
        totals = np.bincount(stems[:, side], joint) + UNSEEN_MASS
        translation[:, side] = joint / totals.astype(np.float32)[stems[:, side]]
    near = 0.5 ** np.abs(np.arange(-LONGEST_JUMP, LONGEST_JUMP + 1) - 1)
    jumps = counts.jumps + JUMP_PRIOR_WEIGHT * np.append(near, 0.2) / near.sum()
    tags = counts.tags + tag_prior
    return Tables(
        translation,
        (counts.unlinked_target + 0.1) / (counts.unlinked_target + 0.1).sum(),
        (counts.unlinked_source + 0.1) / (counts.unlinked_source + 0.1).sum(),
        jumps / jumps.sum(axis=1, keepdims=True),
        (tags * tags.sum() / np.outer(tags.sum(axis=1), tags.sum(axis=0))) ** TAG_POWER,
    )


@kernel
def number_cells(
    source: Numbered, target: Numbered, starts: Integers, order: Integers, alike: Rows, width: int
) -> tuple[NDArray[np.int32], NDArray[np.int32], Singles]:
    """Each cell's pair; each pair's two stems; each pair's likeness.

    order: the source's positions, sorted by stem. width: the number of target stems.
    """
    pairs = np.empty(starts[-1], np.int32)
    stems, likenesses = np.empty((starts[-1], 2), np.int32), np.empty(starts[-1], np.float32)
    pair_with, likeness_to = np.full(width, -1, np.int64), np.zeros(width)
    beads = np.searchsorted(source.offsets, order, side="right") - 1
    count, first, stem = 0, 0, -1
    for k, position in enumerate(order):
        if source.words[position] != stem:
            for entry in range(alike.offsets[max(stem, 0)], alike.offsets[stem + 1]):
                likeness_to[alike.columns[entry]] = 0
            stem, first = source.words[position], count
            for entry in range(alike.offsets[stem], alike.offsets[stem + 1]):
                likeness_to[alike.columns[entry]] = alike.values[entry]
        bead = beads[k]
        if starts[bead] == starts[bead + 1]:
            continue
        others = target.words[target.offsets[bead] : target.offsets[bead + 1]]
        row = starts[bead] + (position - source.offsets[bead]) * len(others)
        for j, other in enumerate(others):
            if pair_with[other] < first:
                pair_with[other] = count
                stems[count, 0], stems[count, 1], likenesses[count] = (
                    stem,
                    other,
                    likeness_to[other],
                )
                count += 1
            pairs[row + j] = pair_with[other]
    return pairs, stems[:count].copy(), likenesses[:count].copy()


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
        n, m = len(sources), len(targets)
        pairs = cells.pairs[cells.starts[bead] : cells.starts[bead + 1]].reshape(n, m)
        forward, backward = np.empty((m, n)), np.empty((n, m))
        for i in range(n):
            for j in range(m):
                fit = model.tags[cells.source_tags[top + i], cells.target_tags[left + j]]
                forward[j, i] = model.translation[pairs[i, j], 0] * fit
                backward[i, j] = model.translation[pairs[i, j], 1] * fit
        if use_hmm:
            hmm_posteriors(forward, model.unlinked_target[targets], model.jumps[0], counts.jumps[0])
            hmm_posteriors(
                backward, model.unlinked_source[sources], model.jumps[1], counts.jumps[1]
            )
        else:
            diagonal_posteriors(forward, model.unlinked_target[targets])
            diagonal_posteriors(backward, model.unlinked_source[sources])
        for j in range(m):
            counts.unlinked_target[targets[j]] += 1
        for i in range(n):
            counts.unlinked_source[sources[i]] += 1
            for j in range(m):
                agreed = forward[j, i] * backward[i, j]
                if agreed > 1e-6:
                    counts.translation[pairs[i, j], 0] += agreed
                    counts.unlinked_source[sources[i]] -= agreed
                    counts.unlinked_target[targets[j]] -= agreed
                    counts.tags[cells.source_tags[top + i], cells.target_tags[left + j]] += agreed
                mean = (forward[j, i] + backward[i, j]) / 2
                if mean > least:
                    links.source[found], links.target[found] = top + i, left + j
                    links.confidence[found] = mean
                    found += 1
    return Links(links.source[:found], links.target[:found], links.confidence[:found])
