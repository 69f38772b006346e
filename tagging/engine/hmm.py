"""The taggers of El Jihad, Yousfi and Aouragh: λ = (Π, A, B, D), by maximum likelihood.

A known word is emitted by B. In `hmm-patterns` an unknown one is emitted by D, through its
patterns; in `hmm` it is equally likely from every tag.
"""

from typing import NamedTuple

import numpy as np

from tagging.engine import roots
from tagging.engine.attributes import A, Description
from tagging.engine.hashing import Floats, Integers, combined, places
from tagging.engine.lattice import Lattice
from tagging.engine.text import UNTAGGED, Text

# Unseen transitions caused most of the paper's errors.
TRANSITION_SMOOTHING = 0.5
# Unknown words behave like rare ones, so D is counted on words seen at most this often.
RARE_WORD = 3
# How many sightings of a pattern the rare words as a whole are worth.
PATTERN_SMOOTHING = 1.0
_NEVER = 1e-30


class Hmm(NamedTuple):
    transitions: Floats  # the logarithms of A, and then of Π
    words: Integers  # ordered hashes
    b: Floats  # (words, tags)
    patterns: Integers  # ordered hashes
    d: Floats  # (patterns + 1, tags): the last row is for any other pattern


def _patterns(description: Description) -> tuple[Integers, Integers, Floats]:
    """Each word's patterns, as columns: the word, the pattern, and its share of the word.

    A word that fits no wazn has its shape for a pattern; outside Arabic, with its last letters.
    """
    table, matches = description.table, description.matches
    words, shapes = np.arange(len(table)), table[:, A.SHAPE]
    if matches is None:
        return words, combined(shapes, table[:, A.SUFFIX2]), np.ones(len(words), np.float32)
    owners, unmatched = words.repeat(np.diff(matches.starts)), np.diff(matches.starts) == 0
    shares = matches.weights / np.bincount(owners, matches.weights)[owners]
    return (
        np.append(owners, words[unmatched]),
        np.append(roots.pattern_columns()[0][matches.patterns], shapes[unmatched]),
        np.append(shares, np.ones(unmatched.sum())),
    )


def _counts(rows: Integers, columns: Integers, shape: tuple[int, int]) -> Floats:
    found = (rows != UNTAGGED) & (columns != UNTAGGED)
    cells = np.bincount(rows[found] * shape[1] + columns[found], minlength=shape[0] * shape[1])
    return cells.reshape(shape).astype(np.float32)


def _summed(rows: Integers, values: Floats, length: int) -> Floats:
    return np.column_stack([np.bincount(rows, column, length) for column in values.T]).astype(
        np.float32
    )


def train(text: Text, gold: Integers, tags: int) -> Hmm:
    before = np.roll(gold, 1)
    before[text.starts[:-1][np.diff(text.starts) > 0]] = tags
    a = _counts(before, gold, (tags + 1, tags)) + TRANSITION_SMOOTHING
    forms, form_of = np.unique(text.description.table[:, A.FORM], return_inverse=True)
    b = _counts(form_of[text.words], gold, (len(forms), tags))
    totals, frequencies = np.maximum(b.sum(axis=0), 1), b.sum(axis=1)
    rare = _counts(text.words, gold, (len(form_of), tags))
    rare[frequencies[form_of] > RARE_WORD] = 0
    words, hashes, shares = _patterns(text.description)
    patterns, rows = np.unique(hashes, return_inverse=True)
    d = _summed(rows, shares[:, None] * rare[words], len(patterns) + 1)
    overall = rare.sum(axis=0) + _NEVER
    d = ((d + PATTERN_SMOOTHING * overall / overall.sum()) / totals).astype(np.float32)
    known = frequencies > 0
    return Hmm(
        np.log(a / a.sum(axis=1, keepdims=True)), forms[known], b[known] / totals, patterns, d
    )


def scores(model: Hmm, text: Text, uses_patterns: bool) -> Lattice:
    """The logarithm of b if the word is in the vocabulary, and else of d: the adapted Viterbi's."""
    table = text.description.table
    known = places(model.words, table[:, A.FORM])
    known = np.where(known < 0, places(model.words, table[:, A.KEY]), known)
    words, hashes, shares = _patterns(text.description)
    rows = places(model.patterns, hashes) % len(model.d)
    by_patterns = _summed(words, shares[:, None] * model.d[rows], len(table))
    emissions = np.where(known[:, None] >= 0, model.b[known], by_patterns if uses_patterns else 1)
    logarithms = np.log(emissions + _NEVER).astype(np.float32)
    return Lattice(logarithms[text.words], model.transitions, text.starts)
