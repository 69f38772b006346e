"""The default tagger: an averaged structured perceptron with a margin."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpora.language.kernels import kernel
from tagging.engine import lattice
from tagging.engine.attributes import A
from tagging.engine.hashing import Floats, Integers, hashes
from tagging.engine.seen import NOTHING_SEEN, Seen, Sightings, fill_in, merged
from tagging.engine.text import UNTAGGED, Text
from tagging.engine.weights import (
    OFFSETS,
    Packed,
    Weights,
    add_up,
    averaged,
    dropout_masks,
    features_at,
    templates,
    totals_of,
    unpack,
    update,
)

TEMPLATES = [
    "HINT",  # first, for `from_hints`. In a model without hints it is the bias
    *("FORM", "LEMMA", "STEM", "SEEN_TAGS", "SEEN_STEM_TAGS", "PREFIX2 SUFFIX1 LENGTH"),
    *("SUFFIX1", "SUFFIX2", "SUFFIX3", "SUFFIX4", "PREFIX1", "PREFIX2", "PREFIX3"),
    *("SHAPE SHAPE-1", "SHAPE SHAPE+1", "LEMMA_PARTS SHAPE", "STEM_PARTS SUFFIX1"),
    *("PARADIGM", "INFLECTION LEMMA_PARTS", "PROBES OWN_PARTS"),
    *("KEY-1", "KEY+1", "KEY-1 KEY-2", "KEY-1 KEY", "KEY KEY+1", "KEY SHAPE+1", "KEY-1 SUFFIX2"),
    *("SUFFIX2-1", "SUFFIX2+1", "SEEN_TAGS+2", "LEMMA-1", "LEMMA_PARTS+1 OWN_PARTS+1"),
    *("SEEN_TAGS-1 SEEN_TAGS-2", "SEEN_TAGS-1 SEEN_TAGS+1", "SEEN_TAGS-1", "SEEN_TAGS+1"),
    *("SEEN_TAGS SEEN_TAGS+1", "SEEN_TAGS SEEN_TAGS-1", "KEY SEEN_TAGS+1", "KEY-1 SEEN_TAGS"),
]
ARABIC_TEMPLATES = ["PATTERN", "SKELETON", "ROOTEDNESS LEMMA_PARTS", "PREFIX2 PREFIX2-1"]
HINT_TEMPLATES = ["HINT-1 HINT", "HINT HINT+1", "HINT SUFFIX1", "HINT SUFFIX2", "HINT PREFIX2"]

# A small text needs more passes for as many updates.
FEWEST_EPOCHS, MOST_EPOCHS, WORDS_TO_READ = 6, 15, 300_000
# Weights are whole numbers, and their mean is rounded: so an update is worth more than one.
STEP = 2
MARGIN = 80.0
# The share of features that each word is denied, so that none is leant on alone.
DROPOUT = 0.2
LEAST_WEIGHT = 3.6
# Scores over this are log-odds: on development text, confidence then matches accuracy.
TEMPERATURE = 50.0
HINT_WEIGHT = 200
# A model that is adapted goes on practising the words that it is this sure of.
SURE = 0.5
_CERTAIN = 1e4


class Perceptron(NamedTuple):
    packed: Packed
    transitions: Floats
    seen: Seen


@kernel
def _features(
    templates: Integers, table: Integers, words: Integers, starts: Integers
) -> NDArray[np.uint32]:
    """(words, templates). `words` has each one's row of `table`."""
    found, window = np.empty((len(words), len(templates)), np.uint32), np.empty(5, np.int64)
    for sentence in range(len(starts) - 1):
        start, end = starts[sentence], starts[sentence + 1]
        for t in range(start, end):
            for offset in range(-2, 3):
                window[offset + 2] = words[t + offset] if start <= t + offset < end else -1
            features_at(templates, table, window, found[t])
    return found


@kernel
def _epoch(
    weights: Weights,
    transitions: Floats,
    sums: tuple[Floats, Floats],
    features: NDArray[np.uint32],
    denied: Integers,
    gold: Integers,
    spans: Integers,
    first_step: int,
    margin: float,
) -> None:
    """`sums` gets each update to the weights and the transitions, times its step."""
    for index in range(len(spans)):
        start, end, step = spans[index, 0], spans[index, 1], first_step + index
        totals = add_up(weights, features[start:end], denied[start:end])
        scores = totals[:, : transitions.shape[1]].astype(np.float32)
        right, reach = gold[start:end], lattice.reach_of(transitions)
        if right.min() == UNTAGGED:
            right = lattice.viterbi(_favouring(scores.copy(), right, _CERTAIN), transitions, reach)
        guess = lattice.viterbi(_favouring(scores, gold[start:end], -margin), transitions, reach)
        for t in range(end - start):
            for tags, change in ((right, STEP), (guess, -STEP)):
                if right[t] != guess[t] or (t and right[t - 1] != guess[t - 1]):
                    before = tags[t - 1] if t else len(transitions) - 1
                    transitions[before, tags[t]] += change
                    sums[1][before, tags[t]] += change * step
            for feature in range(features.shape[1] if right[t] != guess[t] else 0):
                if not denied[start + t] >> feature & 1:
                    update(weights, sums[0], features[start + t, feature], right[t], STEP, step)
                    update(weights, sums[0], features[start + t, feature], guess[t], -STEP, step)


@kernel
def _favouring(scores: Floats, tags: Integers, amount: float) -> Floats:
    for t in range(len(tags)):
        if tags[t] != UNTAGGED:
            scores[t, tags[t]] += amount
    return scores


def blank(language: str, tags: int, more_templates: Sequence[str] = ()) -> Perceptron:
    used = templates([*TEMPLATES, *(ARABIC_TEMPLATES if language == "ar" else ()), *more_templates])
    packed = Packed(used, np.zeros(0, np.uint32), np.zeros((0, tags), np.int16))
    return Perceptron(packed, np.zeros((tags + 1, tags), np.float32), NOTHING_SEEN)


def from_hints(language: str, hint_of_tag: Sequence[str]) -> Perceptron:
    """An untrained model, which gives each word the first tag that goes with its hint."""
    model = blank(language, len(hint_of_tag), HINT_TEMPLATES)
    hints = sorted(set(hint_of_tag) - {""})
    table = np.zeros((len(hints), len(A)), np.int64)
    table[:, A.HINT] = hashes(hints)
    places = np.arange(len(hints) + 1)
    features = _features(model.packed.templates, table, places[:-1], places)[:, 0]
    rows = np.array([[own == hint for own in hint_of_tag] for hint in hints]) * HINT_WEIGHT
    shaped = rows.reshape(len(hints), len(hint_of_tag)).astype(np.int16)
    return model._replace(packed=model.packed._replace(features=features.copy(), rows=shaped))


def with_more_tags(model: Perceptron, tags: int) -> Perceptron:
    more = tags - model.transitions.shape[1]
    transitions = np.pad(model.transitions, ((0, 0), (0, more)))
    return Perceptron(
        model.packed._replace(rows=np.pad(model.packed.rows, ((0, 0), (0, more)))),
        np.insert(transitions, [-1] * more, 0, axis=0) if more else transitions,
        model.seen,
    )


def train(start: Perceptron, text: Text, gold: Integers, sightings: Sightings) -> Perceptron:
    """Go on from `start`. `gold` has each word's tag, or UNTAGGED."""
    used, parts = start.packed.templates, []
    for first, last, seen in sightings.folds():
        starts = text.starts[first : last + 1]
        table, words = _rows(text, starts[0], starts[-1])
        fill_in(table, start.seen, seen)
        parts.append(_features(used, table, words, starts - starts[0]))
    features = np.concatenate(parts)
    weights, transitions = unpack(start.packed, features.size), start.transitions.copy()
    if len(start.seen.keys):
        gold = _with_sure_tags(gold, start, weights, text)
    sums = np.zeros((len(weights.rows), transitions.shape[1]), np.float32), 0 * transitions
    spans = np.column_stack([text.starts[:-1], text.starts[1:]])[np.diff(text.starts) > 0]
    epochs = int(np.clip(WORDS_TO_READ // len(gold), FEWEST_EPOCHS, MOST_EPOCHS))
    random = np.random.default_rng(0)
    for done in range(0, epochs * len(spans), len(spans)):
        denied, order = dropout_masks(random, len(gold), DROPOUT), random.permutation(spans)
        _epoch(weights, transitions, sums, features, denied, gold, order, done, MARGIN)
    steps = epochs * len(spans)
    return Perceptron(
        averaged(weights, sums[0], steps, used, LEAST_WEIGHT),
        transitions - sums[1] / np.float32(steps),
        merged([start.seen, sightings.seen()]),
    )


def _rows(text: Text, start: int, end: int) -> tuple[Integers, Integers]:
    """The attributes of the distinct words in a stretch, and each word's row among them."""
    words = text.words[start:end]
    if text.hints is None:
        rows, numbers = np.unique(words, return_inverse=True)
        return text.description.table[rows], numbers
    table = text.description.table[words]
    table[:, A.HINT] = text.hints[start:end]
    return table, np.arange(len(words))


def _with_sure_tags(gold: Integers, model: Perceptron, weights: Weights, text: Text) -> Integers:
    """Corrections alone would teach that the model is always wrong."""
    own = scores(model, weights, text)
    _favouring(own.scores, gold, _CERTAIN)
    best = lattice.best_tags(own)
    is_sure = lattice.ranked(own, best).posteriors[:, 0] > SURE
    return np.where((gold == UNTAGGED) & is_sure, best, gold)


def scores(model: Perceptron, weights: Weights, text: Text) -> lattice.Lattice:
    table, words = (
        (text.description.table, text.words)
        if text.hints is None
        else _rows(text, 0, len(text.words))
    )
    fill_in(table, model.seen)
    used, each = model.packed.templates, np.arange(len(table) + 1)
    looks_around = used[:, OFFSETS].any(axis=1)
    totals = totals_of(weights, _features(used[looks_around], table, words, text.starts))
    # What a word says by itself is the same wherever it stands.
    totals += totals_of(weights, _features(used[~looks_around], table, each[:-1], each))[words]
    tags = model.transitions.shape[1]
    own = np.divide(totals[:, :tags], TEMPERATURE, dtype=np.float32)
    return lattice.Lattice(own, model.transitions / np.float32(TEMPERATURE), text.starts)
