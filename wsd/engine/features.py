"""The scorer's features. Each function gives, by name, one value for each line."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from corpora.language.codes import TAGGED_LANGUAGES
from corpora.language.kernels import kernel
from tagging.engine.hashing import Floats, Integers
from wsd.engine.candidates import Candidates, Lines, dots
from wsd.engine.concepts import Known, unit
from wsd.engine.passage import Passage

Features = dict[str, NDArray[Any]]

NEAR, AROUND = 2, 12  # words that have senses, on each side
# A word that is commoner than this in SemCor says less of the topic.
COMMON = 30.0


def _centred(values: Floats, lines: Lines, known: Known) -> Floats:
    """A concept that has no vector counts as an average one."""
    has_one = known.is_known[lines.concepts]
    mean = lines.totals(values * has_one) / np.maximum(lines.totals(has_one), 1)
    found: Floats = ((values - mean) * has_one).astype(np.float32)
    return found


@kernel
def _window_sums(vectors: Floats, groups: Integers, reach: int) -> Floats:
    """For each row, the sum of the others of its group that are within reach."""
    found, running = np.empty_like(vectors), np.zeros(vectors.shape[1])
    start = end = 0
    for row in range(len(vectors)):
        while end < len(vectors) and end <= row + reach and groups[end] == groups[row]:
            for column in range(vectors.shape[1]):
                running[column] += vectors[end, column]
            end += 1
        while start < row - reach or groups[start] != groups[row]:
            for column in range(vectors.shape[1]):
                running[column] -= vectors[start, column]
            start += 1
        for column in range(vectors.shape[1]):
            found[row, column] = running[column] - vectors[row, column] if end - start > 1 else 0
    return found


def _group_sums(vectors: Floats, groups: Integers) -> Floats:
    return np.asarray(_members(groups) @ vectors)


def _lemmas_by_chapter(passage: Passage, found: Candidates, words: Integers) -> Integers:
    keys = passage.chapter[words] * len(passage) + found.entries[words]
    return np.unique(keys, return_inverse=True)[1]


def _is_noun(passage: Passage, lines: Lines) -> "np.typing.NDArray[np.bool_]":
    return np.array([tag == "NOUN" for tag in passage.tags], bool)[lines.words]


def _by_part(features: Features, is_noun: "np.typing.NDArray[np.bool_]") -> Features:
    """Nouns follow the topic more than other words do."""
    parts = {"noun": is_noun, "other": ~is_noun}
    return {f"{name}, {p}": v * own for name, v in features.items() for p, own in parts.items()}


def alone(passage: Passage, found: Candidates, known: Known, projected: Floats) -> Features:
    """From the word's own text. `projected` has a row for each word that has lines."""
    lines, heads = found.lines, found.lines.heads
    rows = np.arange(len(heads)).repeat(lines.sizes)
    frequencies = known.frequencies[lines.concepts]
    shares = found.shares**0.7
    shares /= lines.totals(shares)
    shares *= np.sqrt(np.minimum(COMMON / (lines.totals(shares * frequencies) + 1), 1))
    own = sparse.csr_array((shares, lines.concepts, lines.bounds), (len(heads), len(known.topics)))
    topics, chapters = own @ known.topics, passage.chapter[heads]
    lemmas = _lemmas_by_chapter(passage, found, heads)
    chapter_of_lemma = chapters[np.unique(lemmas, return_index=True)[1]]
    others = _group_sums(topics, chapters)[chapter_of_lemma] - _group_sums(topics, lemmas)

    def likeness(vectors: Floats, at: Integers, table: Floats) -> Floats:
        return _centred(dots(vectors, at, table, lines.concepts), lines, known)

    is_noun = _is_noun(passage, lines)
    is_counted = np.minimum(np.log1p(found.totals) / 3, 1)
    features: Features = {
        "share": np.log(found.shares),
        "share, if counted": np.log(found.shares) * is_counted,
        "frequency": _centred(np.log1p(frequencies), lines, known),
        "phrase, noun": found.is_phrase & is_noun,
        "phrase, other": found.is_phrase & ~is_noun,
        "phrase, if counted": found.is_phrase * is_counted * passage.speaks("en")[lines.words],
    }
    topical = {
        "topic, near": likeness(unit(_window_sums(topics, chapters, NEAR)), rows, known.topics),
        "topic, around": likeness(unit(_window_sums(topics, chapters, AROUND)), rows, known.topics),
        "topic, chapter": likeness(unit(others), lemmas[rows], known.topics),
    }
    features |= _by_part(topical, is_noun)
    if projected.shape[1]:
        features["meaning"] = likeness(projected, rows, known.meanings)
    return features


class Beliefs(NamedTuple):
    """What each word says by itself: (words, concepts), and (words, dimensions)."""

    listed: sparse.csr_array
    likely: sparse.csr_array
    projected: Floats


def link_matrix(passage: Passage, weights: Floats) -> sparse.csr_array:
    kept = weights != 0
    entries = weights[kept].astype(np.float32), passage.links[kept].T
    return sparse.csr_array(entries, (len(passage),) * 2)


def _picked(matrix: sparse.csr_array, rows: Integers, lines: Lines) -> Floats:
    matrix.sort_indices()
    return np.asarray(matrix[rows, lines.concepts], np.float32)


def translated(
    passage: Passage, lines: Lines, beliefs: Beliefs, known: Known, dice: Floats
) -> Features:
    """From the translations. `dice` is each link's, and NaN where it has none."""
    words, others = passage.links.T
    counts = beliefs.listed.sum(axis=1)
    speaks = counts[others] > 0
    voices = np.bincount(words, speaks, len(passage))
    is_english = passage.speaks("en")[others]

    def through(weights: Floats, matrix: sparse.csr_array) -> Floats:
        return _picked(link_matrix(passage, weights) @ matrix, lines.words, lines)

    features: Features = {
        f"listed, {code}": through(passage.speaks(code)[others], beliefs.listed)
        for code in TAGGED_LANGUAGES
    }
    listed = through(speaks, beliefs.listed)
    mean = link_matrix(passage, speaks / np.maximum(voices[words], 1))
    from_english = through(is_english, beliefs.likely).clip(max=1)
    topics = unit(mean @ (beliefs.likely @ known.topics))
    features |= {
        "listed": listed,
        "listed at all": listed > 0,
        "listed alone": listed / np.maximum(lines.totals(listed > 0), 1),
        "listed, by rarity": through(speaks / np.sqrt(counts[others] + 1), beliefs.listed),
        "listed, by Dice": through(np.nan_to_num(0.5 - dice), beliefs.listed),
        "likely in English": np.sqrt(from_english),
        "likely elsewhere": np.sqrt(through(~is_english, beliefs.likely)),
        "like the linked": _centred(
            dots(topics, lines.words, known.topics, lines.concepts), lines, known
        ),
        "in the bead": _in_the_bead(passage, lines, beliefs.listed) * (listed == 0),
    }
    if beliefs.projected.shape[1]:
        theirs = dots(mean @ beliefs.projected, lines.words, known.meanings, lines.concepts)
        features["meaning of the linked"] = _centred(theirs, lines, known)
    return features


def _in_the_bead(passage: Passage, lines: Lines, listed: sparse.csr_array) -> Floats:
    """Whether any word of a sentence's translations has the concept."""
    rows = np.unique(passage.row, return_inverse=True)[1]

    def count(groups: Integers) -> Floats:
        return _picked(_members(groups) @ listed, groups[lines.words], lines)

    found: Floats = (count(rows) > count(rows * len(passage.texts) + passage.text)).astype("f4")
    return found


def _members(groups: Integers) -> sparse.csr_array:
    """(groups, rows)"""
    return sparse.csr_array((np.ones(len(groups), np.float32), (groups, np.arange(len(groups)))))


def in_the_chapter(passage: Passage, found: Candidates, lines: Lines, chances: Floats) -> Features:
    """How likely the concept is for the lemma's other occurrences in the chapter."""
    lemmas = _lemmas_by_chapter(passage, found, lines.heads)
    others = (np.bincount(lemmas)[lemmas] - 1).repeat(lines.sizes)
    keys = lemmas.repeat(lines.sizes) * (lines.concepts.max() + 1) + lines.concepts
    groups = np.unique(keys, return_inverse=True)[1]
    pull = (np.bincount(groups, chances)[groups] - chances * (others + 1)) / (others + 1)
    return _by_part({"chapter": pull}, _is_noun(passage, lines))
