"""The field's standard scores for beads and links."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from corpora.formats.beads import Bead
from corpora.formats.pharaoh import Link


class Scores(NamedTuple):
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / ((self.precision + self.recall) or 1)


def _single(beads: Iterable[Bead]) -> set[Bead]:
    """With one-sided beads split into single sentences."""
    split: set[Bead] = set()
    for source, target in beads:
        if source and target:
            split.add((tuple(sorted(source)), tuple(sorted(target))))
        else:
            split |= {((i,), ()) for i in source} | {((), (j,)) for j in target}
    return split


def strict_scores(books: Iterable[tuple[Sequence[Bead], Sequence[Bead]]]) -> Scores:
    """Over (gold, predicted) pairs, pooled. Recall counts only the two-sided gold beads."""
    right = predicted = found = paired = 0
    for gold_beads, predicted_beads in books:
        gold, guess = _single(gold_beads), _single(predicted_beads)
        two_sided = {bead for bead in gold if all(bead)}
        right, predicted = right + len(guess & gold), predicted + len(guess)
        found, paired = found + len(guess & two_sided), paired + len(two_sided)
    return Scores(right / (predicted or 1), found / (paired or 1))


def link_scores(predicted: set[Link], sure: set[Link], possible: set[Link]) -> Scores:
    """Precision against sure and possible links; recall against the sure ones."""
    return Scores(
        len(predicted & (sure | possible)) / (len(predicted) or 1),
        len(predicted & sure) / (len(sure) or 1),
    )


def error_rate(predicted: set[Link], sure: set[Link], possible: set[Link]) -> float:
    """Och and Ney's AER."""
    hits = len(predicted & sure) + len(predicted & (sure | possible))
    return 1 - hits / (len(predicted) + len(sure)) if predicted or sure else 0.0
