"""Sentence alignment: strict F1 on books that the weights were not trained on."""

from collections.abc import Sequence
from pathlib import Path

from benchmarks.scores import beads_of, strict_f1
from corpora.alignment.bundled import load_weights
from corpora.alignment.engine.sentences import Bitext, Weights, align_sentences
from scripts.data import AlignedBook, GoldBead, aligned_books
from scripts.train_beads import to_align


def _aligned(
    book: AlignedBook, weights: Sequence[Weights]
) -> tuple[list[GoldBead], list[GoldBead]]:
    source, target = map(to_align, (book.source, book.target), book.languages)
    return book.beads, beads_of(align_sentences(Bitext(source, target), weights))


def report(data: Path) -> None:
    yearbooks = aligned_books(data / "sentences/textberg", "test*", "de")
    print(f"Text+Berg test: {strict_f1(_aligned(book, load_weights()) for book in yearbooks):.3f}")
