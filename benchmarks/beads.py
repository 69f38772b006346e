"""Sentence alignment: strict F1 on books that the weights were not trained on."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks import peers
from corpora.alignment.bundled import PROFILES, load_bead_model
from corpora.alignment.engine.bitext import Bitext, Ladder, untagged
from corpora.alignment.engine.scores import strict_scores
from corpora.alignment.engine.sentences import BeadModel, align_sentences
from corpora.alignment.engine.word_vectors import WordVectors
from corpora.formats.beads import Bead, beads_between
from scripts.data import DEVELOPMENT_BOOKS, AlignedBook, aligned_books, installed_encoder
from scripts.train_beads import gold_cuts, train

FOLDS = 4


def _align(book: AlignedBook, model: BeadModel, vectors: WordVectors | None) -> Ladder:
    source, target = ([*map(untagged, text)] for text in (book.source, book.target))
    return align_sentences(Bitext(source, target, word_vectors=vectors), model)


def _beads(ladder: Ladder) -> list[Bead]:
    return beads_between(ladder.cuts.tolist())


def _f1(results: Sequence[tuple[AlignedBook, Ladder]]) -> str:
    return f"{strict_scores((book.beads, _beads(ladder)) for book, ladder in results).f1:.3f}"


def _cost_of_a_cut(
    book: AlignedBook, whole: Ladder, model: BeadModel, vectors: WordVectors | None
) -> list[tuple[list[Bead], list[Bead]]]:
    """(gold, predicted) for the rest of the book: whole, and without the target's 2nd quarter."""
    cuts = gold_cuts(book)
    (top, left), (bottom, right) = cuts[len(cuts) // 4].tolist(), cuts[len(cuts) // 2].tolist()
    shortened = _align(
        book._replace(target=book.target[:left] + book.target[right:]), model, vectors
    )
    renumbered = [
        (a, tuple(j + (right - left) * (j >= left) for j in b)) for a, b in _beads(shortened)
    ]

    def rest(beads: list[Bead]) -> list[Bead]:
        return [
            (a, b)
            for a, b in beads
            if any(not top <= i < bottom for i in a) or any(not left <= j < right for j in b)
        ]

    return [(rest(book.beads), rest(beads)) for beads in (_beads(whole), renumbered)]


def report(data: Path) -> None:
    novels = aligned_books(data / "sentences/transread", "*", "en")
    yearbooks = aligned_books(data / "sentences/textberg", "test*", "de")
    for profile in PROFILES:
        vectors = installed_encoder().word_vectors if profile == "best" else None
        model = load_bead_model(profile)
        print(
            f"{profile}, Text+Berg test:",
            _f1([(book, _align(book, model, vectors)) for book in yearbooks]),
        )
        results, cut = [], []
        # The two translations of Candide share their English, and so their fold.
        titles = sorted({book.name.partition("_")[0] for book in novels})
        for fold in range(FOLDS):
            held_out = [
                book for book in novels if book.name.partition("_")[0] in titles[fold::FOLDS]
            ]
            model = train([book for book in novels if book not in held_out], vectors)
            for book in held_out:
                results.append((book, _align(book, model, vectors)))
                cut.append(_cost_of_a_cut(*results[-1], model, vectors))
        unseen = [pair for pair in results if not pair[0].name.startswith(DEVELOPMENT_BOOKS)]
        print(f"{profile}, TransRead: {_f1(results)}; the nine other books: {_f1(unseen)}")
        before, after = (strict_scores(pair[k] for pair in cut).f1 for k in (0, 1))
        print(f"{profile}, the rest of a book, whole and less a quarter: {before:.3f}, {after:.3f}")
        wrong = np.array(
            [bead not in book.beads for book, ladder in results for bead in _beads(ladder)]
        )
        order = np.argsort(np.concatenate([ladder.confidence for _, ladder in results]))
        share = wrong[order[: len(order) // 5]].sum() / wrong.sum()
        print(
            f"{profile}, errors among the least confident fifth of beads: {share:.0%}", flush=True
        )
    for name, books in (("TransRead", novels), ("Text+Berg test", yearbooks)):
        found = [(book.beads, peers.by_gale_church(book.source, book.target)) for book in books]
        print(f"Gale-Church, {name}: {strict_scores(found).f1:.3f}")
