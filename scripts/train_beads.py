"""Rebuild the sentence aligner's bundled weights from the TransRead gold beads."""

import json
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from corpora.alignment.bundled import beads_path
from corpora.alignment.engine.arrays import Integers
from corpora.alignment.engine.bead_features import FEATURES, SentenceToAlign
from corpora.alignment.engine.bead_training import find_doubts, fit, fit_closer, make_example
from corpora.alignment.engine.bitext import Bitext, untagged
from corpora.alignment.engine.sentences import BeadModel, Weights, linear_pass
from corpora.alignment.engine.word_vectors import WordVectors
from scripts.data import AlignedBook, aligned_books, data_folder, installed_encoder

Sentences = list[SentenceToAlign]
Case = tuple[Sentences, Sentences, Integers]

# The linear weights are few, and a part of each book is enough for them.
BEADS_PER_PART = 200
SEMICOLON_SHARE, STRAY_SHARE = 0.15, 0.03
_GREEK = str.maketrans("abcdefghijklmnopqrstuvwxyz", "αβψδεφγηιξκλμνοπϙρστθωϝχυζ")


def gold_cuts(book: AlignedBook) -> Integers:
    """The places at which no gold bead is cut in two."""
    end = len(book.source), len(book.target)
    ends = np.array([[max(side, default=-1) + 1 for side in bead] for bead in book.beads])
    starts = np.array(
        [[min(side, default=end[k]) for k, side in enumerate(bead)] for bead in book.beads]
    )
    reached, next_starts = np.maximum.accumulate(ends), np.minimum.accumulate(starts[::-1])[::-1]
    is_clean = (reached[:-1] <= next_starts[1:]).all(axis=1)
    return np.unique([(0, 0), *reached[:-1][is_clean], end], axis=0)


def messy(source: Sentences, target: Sentences, cuts: Integers, strays: Sentences) -> Case:
    """As scanned text comes: also split at semicolons, and with captions and page heads in it."""
    random = np.random.default_rng(len(source))
    sides: tuple[Sentences, Sentences] = [], []
    new_cuts = [(0, 0)]
    for start, end in pairwise(cuts):
        at_semicolon = random.random(2) < (0.8 if random.random() < SEMICOLON_SHARE else 0.03)
        for k, (side, text) in enumerate(zip(sides, (source, target), strict=True)):
            bead = text[start[k] : end[k]]
            if at_semicolon[k] and side and bead and side[-1].text.endswith("."):
                side[-1] = untagged(side[-1].text[:-1] + ";")
                bead[0] = untagged(bead[0].text[:1].lower() + bead[0].text[1:])
            side += bead
        new_cuts.append((len(sides[0]), len(sides[1])))
        if random.random() < STRAY_SHARE:
            words = strays[random.integers(len(strays))].text.split()[: random.integers(1, 12)]
            sides[random.integers(2)].append(untagged(" ".join(words)))
            new_cuts.append((len(sides[0]), len(sides[1])))
    return *sides, np.array(new_cuts)


def whole(book: AlignedBook) -> Case:
    return list(map(untagged, book.source)), list(map(untagged, book.target)), gold_cuts(book)


def parts(book: AlignedBook) -> Iterator[Case]:
    """Parts of the book: as they are, and with what only real editions do."""
    source, target, cuts = whole(book)
    late = cuts[-BEADS_PER_PART - 1 :]
    yield messy(source[late[0, 0] :], target[late[0, 1] :], late - late[0], source)

    cuts = cuts[: BEADS_PER_PART + 1]
    source, target = source[: cuts[-1, 0]], target[: cuts[-1, 1]]
    yield source, target, cuts

    # Another script: no word looks like its translation.
    yield (
        source,
        [s._replace(words=[w.lower().translate(_GREEK) for w in s.words]) for s in target],
        cuts,
    )

    # Two prefaces that have nothing to do with each other.
    (i, j), (later_i, later_j) = cuts[len(cuts) // 5], cuts[2 * len(cuts) // 5]
    preface = [(k, 0) for k in range(i)] + [(i, k) for k in range(later_j - j)]
    rest = cuts[2 * len(cuts) // 5 :] - (later_i - i, j)
    yield source[:i] + source[later_i:], target[j:], np.concatenate([preface, rest])


def train_linear(
    books: Sequence[AlignedBook], vectors: WordVectors | None
) -> tuple[Weights, Weights]:
    """Weights for the first pass, and for those that have a lexicon from the pass before."""
    bitexts = [
        (Bitext(a, b, word_vectors=vectors), cuts) for book in books for a, b, cuts in parts(book)
    ]
    first = fit([make_example(*pair) for pair in bitexts])
    for bitext, _ in bitexts:
        bitext.learn(linear_pass(bitext, first).ladder)
    return first, fit([make_example(*pair) for pair in bitexts])


def train(books: Sequence[AlignedBook], vectors: WordVectors | None) -> BeadModel:
    first, later = train_linear(books, vectors)
    doubts = [
        find_doubts(Bitext(source, target, word_vectors=vectors), cuts, first, later)
        for book in books
        for source, target, cuts in (whole(book), *parts(book))
    ]
    return BeadModel(first, later, fit_closer(doubts, later.transitions))


def _stored(weights: Weights) -> dict[str, object]:
    return {
        "features": dict(zip(FEATURES, weights.features.round(3).tolist(), strict=True)),
        "shapes": weights.shapes.round(3).tolist(),
        "transitions": weights.transitions.round(3).tolist(),
    }


def main() -> None:
    books = aligned_books(data_folder(__doc__) / "sentences/transread", "*", "en")
    for profile, vectors in (("fast", None), ("best", installed_encoder().word_vectors)):
        first, later, network = train(books, vectors)
        stored = {"first": _stored(first), "later": _stored(later), "network": network.stored()}
        beads_path(profile).write_text(json.dumps(stored) + "\n")


if __name__ == "__main__":
    main()
