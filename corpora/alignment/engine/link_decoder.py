"""The word aligner `best`: a network decides each cell, from `fast`'s model and the encoder."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from corpora.alignment.engine.arrays import Floats, Integers, Singles
from corpora.alignment.engine.cells import Cells, Links, TextToLink, no_links
from corpora.alignment.engine.network import Network, fit_network
from corpora.alignment.engine.word_models import hmm_posteriors
from corpora.alignment.engine.words import Tables, emissions

# The encoder's unit vectors for a run of a text's words, given its first position and its end.
VectorSource = Callable[[int, int], Singles]

LEAST_PROBABILITY = 0.45
# Cosines are divided by this before they compete; and the cosine at which a word is as likely to
# be unlinked.
TEMPERATURE, UNRELATED = 0.05, 0.35
# Only cells that some view gives this much, and their neighbours, go to the network.
LEAST_SUPPORT = 0.04
ITERATIONS = 250
ADAPTING_UNITS, ADAPTING_DECAY = 8, 10.0
_WORD_CLASSES = {
    tag: number
    for number, tags in enumerate(
        (
            "DET",
            "ADP",
            "AUX",
            "PRON",
            "PART",
            "CCONJ SCONJ",
            "PUNCT",
            "VERB",
            "NOUN",
            "ADJ",
            "ADV",
            "PROPN NUM",
        )
    )
    for tag in tags.split()
}
_CLASS_COUNT = max(_WORD_CLASSES.values()) + 1
_AROUND = [(a, b) for a in (-1, 0, 1) for b in (-1, 0, 1) if a or b] + [
    (-2, 0),
    (2, 0),
    (0, -2),
    (0, 2),
]


class Candidates(NamedTuple):
    """Cells of one bead. The network sees each from both sides, and so is symmetric."""

    source: Integers
    target: Integers
    features: Singles  # (2, cells, features)


def candidates(
    cells: Cells,
    model: Tables,
    texts: tuple[TextToLink, TextToLink],
    vectors: tuple[VectorSource, VectorSource],
    beads: Iterable[int],
) -> Iterator[Candidates]:
    """For each of those beads that has words on both sides."""
    numbered = cells.source, cells.target
    facts = [_word_facts(text, own.words) for text, own in zip(texts, numbered, strict=True)]
    for bead in (each for each in beads if cells.starts[each + 1] > cells.starts[each]):
        rows, columns = (slice(*own.offsets[bead : bead + 2]) for own in numbered)
        source, target = vectors[0](rows.start, rows.stop), vectors[1](columns.start, columns.stop)
        cosines = (source @ target.T).astype(float)
        forward, backward = _views(cells, model, bead, cosines)
        pairs = cells.pairs[cells.starts[bead] : cells.starts[bead + 1]].reshape(cosines.shape)
        agreed = (forward[0] + backward[0]) / 2
        near = np.pad(agreed > 0.4, 1)
        is_next = near[:-2, 1:-1] | near[2:, 1:-1] | near[1:-1, :-2] | near[1:-1, 2:]
        i, j = np.nonzero((np.maximum(forward, backward).max(axis=0) > LEAST_SUPPORT) | is_next)
        shared = np.column_stack([cosines[i, j], cells.likeness[pairs[i, j]]])
        own, other = facts[0][rows], facts[1][columns]
        one = _features(forward, backward, cosines, own, other, source, i, j)
        two = _features(backward.mT, forward.mT, cosines.T, other, own, target, j, i)
        features = [np.hstack([shared, *parts]) for parts in ((*one, two[1]), (*two, one[1]))]
        yield Candidates(i + rows.start, j + columns.start, np.array(features, np.float32))


def _word_facts(text: TextToLink, stems: Integers) -> Singles:
    """(words, 1 + classes): how common each word is, and its part of speech."""
    facts = np.zeros((len(stems), 2 + _CLASS_COUNT), np.float32)
    # Below one in a thousand words, a short text cannot tell frequencies apart.
    facts[:, 0] = np.log1p(1000 * (np.bincount(stems)[stems] - 1) / len(stems))
    if text.tags:
        classes = [_WORD_CLASSES.get(tag, _CLASS_COUNT) for bead in text.tags for tag in bead]
        facts[np.arange(len(stems)), np.array(classes) + 1] = 1
    return facts[:, :-1]


def _views(cells: Cells, model: Tables, bead: int, cosines: Floats) -> tuple[Floats, Floats]:
    """Posteriors in each direction, (views, source words, target words).

    The views: the HMM with both counts and cosines, with counts, with cosines; the cosines alone.
    """
    targets, sources = (
        t.words[t.offsets[bead] : t.offsets[bead + 1]] for t in (cells.target, cells.source)
    )
    unlinked = model.unlinked_target[targets], model.unlinked_source[sources]
    directions = []
    for counted, alike, alone, jumps in zip(
        emissions(cells, model, bead), (cosines.T, cosines), unlinked, model.jumps, strict=True
    ):
        odds = np.exp((np.ascontiguousarray(alike) - UNRELATED) / TEMPERATURE)
        views = [np.sqrt(counted * alone[:, None] * odds), counted, odds]
        for view, nothing in zip(views, (alone, alone, np.ones(len(alone))), strict=True):
            hmm_posteriors(view, nothing, jumps, np.zeros_like(jumps))
        directions.append(np.array([*views, softmax(alike / TEMPERATURE, axis=1)]))
    return directions[0].mT, directions[1]


def _features(
    forward: Floats,
    backward: Floats,
    cosines: Floats,
    own: Singles,
    other: Singles,
    vectors: Singles,
    i: Integers,
    j: Integers,
) -> tuple[Floats, Floats]:
    """Those of the cells (i, j), and those of their words on this side."""
    agreed = (forward[0] + backward[0]) / 2
    padded = np.pad(agreed, 2)
    views = np.concatenate([forward[:, i, j], backward[:, i, j]]).T
    around = [padded[i + 2 + a, j + 2 + b] for a, b in _AROUND]
    same_class = (own[i, 1:] * other[j, 1:]).sum(axis=1)
    # A word often joins the link of its neighbour: "has gone", "de la".
    best = agreed.max(axis=1)
    cohesion = np.pad((vectors[1:] * vectors[:-1]).sum(axis=1), 1)
    neighbours, classes = np.pad(best, 1), np.pad(own[:, 1:], ((1, 1), (0, 0)))
    words = [
        *(best[i], agreed.sum(axis=1)[i], (forward[0] * backward[0]).max(axis=1)[i]),
        *(cosines.max(axis=1)[i], neighbours[i], neighbours[i + 2], cohesion[i], cohesion[i + 1]),
        own[i],
        classes[i] * padded[i + 1, j + 2][:, None] + classes[i + 2] * padded[i + 3, j + 2][:, None],
    ]
    return np.column_stack([views, np.log(views + 0.01) / 2, *around, same_class]), np.column_stack(
        words
    )


def probabilities(network: Network, features: Singles) -> Floats:
    found: Floats = expit(network.scores(features).mean(axis=0)).astype(float)
    return found


def decode(network: Network, beads: Iterator[Candidates]) -> Links:
    found = [no_links()]
    for source, target, features in beads:
        chances = probabilities(network, features)
        linked = chances > LEAST_PROBABILITY
        found.append(Links(source[linked], target[linked], chances[linked]))
    return Links(*map(np.concatenate, zip(*found, strict=True)))


def fit(
    features: Singles,
    is_linked: Floats,
    weights: Floats,
    units: int,
    decay: float,
    start: Floats | int = 0,
) -> Network:
    """`start` has the scores that the network is to correct."""

    def loss(scores: Singles) -> tuple[float, Singles]:
        mean = scores.reshape(2, -1).mean(axis=0, dtype=float) + start
        slopes = np.tile(weights * (expit(mean) - is_linked) / 2, 2).astype(np.float32)
        return float(weights @ (np.logaddexp(0, mean) - is_linked * mean)), slopes

    return fit_network(features.reshape(-1, features.shape[2]), loss, units, decay, ITERATIONS)


def adapted(base: Network, features: Singles, is_linked: Floats) -> Network:
    """The base, with a few more units that learn a team's own conventions."""
    start = base.scores(features).mean(axis=0).astype(float)
    own = fit(features, is_linked, np.ones(len(start)), ADAPTING_UNITS, ADAPTING_DECAY, start)
    joined = (np.concatenate(both, axis=-1) for both in zip(base[:3], own[:3], strict=True))
    return Network(
        next(joined), next(joined), next(joined), base.direct + own.direct, base.offset + own.offset
    )
