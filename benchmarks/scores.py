"""The field's standard scores, as docs/benchmarks.md defines them."""

from collections.abc import Iterable
from itertools import pairwise

from corpora.alignment.engine.sentences import Ladder
from scripts.data import GoldBead

Link = tuple[int, int, int]  # sentence pair, source word, target word


def f1(right: int, predicted: int, found: int, gold: int) -> float:
    precision, recall = right / predicted, found / gold
    return 2 * precision * recall / (precision + recall)


def beads_of(ladder: Ladder) -> list[GoldBead]:
    return [
        (tuple(range(i, next_i)), tuple(range(j, next_j)))
        for (i, j), (next_i, next_j) in pairwise(ladder.cuts.tolist())
    ]


def _single(beads: Iterable[GoldBead]) -> set[GoldBead]:
    """With one-sided beads split into single sentences."""
    split: set[GoldBead] = set()
    for source, target in beads:
        if source and target:
            split.add((source, target))
        else:
            split |= {((i,), ()) for i in source} | {((), (j,)) for j in target}
    return split


def strict_f1(books: Iterable[tuple[list[GoldBead], list[GoldBead]]]) -> float:
    """Over (gold, predicted) pairs, with the counts pooled."""
    right = predicted = found = paired = 0
    for gold_beads, predicted_beads in books:
        gold, guess = _single(gold_beads), _single(predicted_beads)
        two_sided = {bead for bead in gold if all(bead)}
        right, predicted = right + len(guess & gold), predicted + len(guess)
        found, paired = found + len(guess & two_sided), paired + len(two_sided)
    return f1(right, predicted, found, paired)


def error_rate(predicted: set[Link], sure: set[Link], possible: set[Link]) -> float:
    hits = len(predicted & sure) + len(predicted & (sure | possible))
    return 1 - hits / (len(predicted) + len(sure))
