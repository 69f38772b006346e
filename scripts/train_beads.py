"""Rebuild the sentence aligner's bundled weights from the TransRead gold beads."""

import json
from collections.abc import Iterator, Sequence

import numpy as np

from corpora.alignment.bundled import WEIGHTS_PATH
from corpora.alignment.engine.arrays import Integers
from corpora.alignment.engine.bead_features import FEATURES, SentenceToAlign
from corpora.alignment.engine.bead_training import fit, make_example
from corpora.alignment.engine.sentences import Bitext, Weights
from corpora.language.tokens import token_spans
from scripts.data import AlignedBook, aligned_books, data_folder

Sentences = list[SentenceToAlign]
Case = tuple[Sentences, Sentences, Integers]

BEADS_PER_VARIANT = 150
_GREEK = str.maketrans("abcdefghijklmnopqrstuvwxyz", "αβψδεφγηιξκλμνοπϙρστθωϝχυζ")


def to_align(lines: list[str], language: str) -> Sentences:
    return [
        SentenceToAlign(line, [line[start:end] for start, end in token_spans(line, language)])
        for line in lines
    ]


def gold_cuts(book: AlignedBook) -> Integers:
    """The places at which no gold bead is cut in two."""
    cuts, seen, top = [(0, 0)], np.zeros(2, int), np.zeros(2, int)
    for bead in book.beads:
        seen += [len(side) for side in bead]
        top = np.maximum(top, [max(side, default=-1) + 1 for side in bead])
        if (seen == top).all():
            cuts.append((top[0], top[1]))
    return np.unique([*cuts, (len(book.source), len(book.target))], axis=0)


def cases(book: AlignedBook) -> Iterator[Case]:
    """The book, and two things that real editions do and the gold books do not."""
    source, target = map(to_align, (book.source, book.target), book.languages)
    cuts = gold_cuts(book)
    yield source, target, cuts

    cuts = cuts[: BEADS_PER_VARIANT + 1]
    source, target = source[: cuts[-1, 0]], target[: cuts[-1, 1]]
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


def train(books: Sequence[AlignedBook]) -> list[Weights]:
    """Weights for the first pass, and for those that have a lexicon from the pass before."""
    bitexts = [(Bitext(a, b), cuts) for book in books for a, b, cuts in cases(book)]
    first = fit([make_example(*pair) for pair in bitexts])
    for bitext, _ in bitexts:
        bitext.learn(bitext.align(first))
    return [first, fit([make_example(*pair) for pair in bitexts])]


def main() -> None:
    books = aligned_books(data_folder(__doc__) / "sentences/transread", "*", "en")
    stored = [
        {
            "features": dict(zip(FEATURES, weights.features.round(3).tolist(), strict=True)),
            "shapes": weights.shapes.round(3).tolist(),
            "transitions": weights.transitions.round(3).tolist(),
        }
        for weights in train(books)
    ]
    WEIGHTS_PATH.write_text(json.dumps(stored, indent=1) + "\n")


if __name__ == "__main__":
    main()
