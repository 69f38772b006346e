"""The tables of Chen, Haddara, Kraif, Moreau de Montcheuil and El-Bèze, for any corpus."""

from collections.abc import Iterator, Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

from wsd.engine import ili, knn
from wsd.engine.dice import Dice
from wsd.engine.inventory import Inventory
from wsd.engine.passage import Passage

BANDS = 4
TEST_SHARE = 0.2


class Pair(NamedTuple):
    """Two linked words that both have senses."""

    words: tuple[int, int]
    senses: tuple[int, int]  # how many each has
    shared: list[str]
    dice: float | None

    def eliminated(self, side: int) -> float:
        return 1 - len(self.shared) / self.senses[side] if self.shared else 0

    def is_settled(self, side: int) -> bool:
        return len(self.shared) == 1 < self.senses[side]


def pairs_in(
    inventory: Inventory, passage: Passage, languages: Sequence[str], dice: Dice
) -> Iterator[Pair]:
    for a, b in passage.links.tolist():
        if [passage.languages[a], passage.languages[b]] == list(languages):
            own, other = (ili.senses_of(inventory, passage, word) for word in (a, b))
            if own and other:
                value = dice.of(
                    (languages[0], passage.lemmas[a]), (languages[1], passage.lemmas[b])
                )
                shared = ili.kept_senses(inventory, own, other, ili.same_concept)
                yield Pair((a, b), (len(own), len(other)), shared, value)


class Reduction(NamedTuple):
    """A column of Table 1, or a cell of Table 2."""

    pairs: int
    eliminated: float | None
    settled: int


def reduction(pairs: Sequence[Pair], side: int) -> Reduction:
    mean = fmean(pair.eliminated(side) for pair in pairs) if pairs else None
    return Reduction(len(pairs), mean, sum(pair.is_settled(side) for pair in pairs))


def by_dice(pairs: Sequence[Pair], side: int) -> list[Reduction]:
    """A row of Table 2."""
    bands: list[list[Pair]] = [[] for _ in range(BANDS)]
    for pair in pairs:
        if pair.dice is not None:
            bands[min(int(pair.dice * BANDS), BANDS - 1)].append(pair)
    return [reduction(own, side) for own in bands]


def split(senses: Sequence[str], seed: int) -> tuple[list[int], list[int]]:
    """Places to train on and to test, with each sense's share alike in both."""
    order = sorted(Random(seed).sample(range(len(senses)), len(senses)), key=senses.__getitem__)
    step = round(1 / TEST_SHARE)
    test = set(order[step - 1 :: step])
    return [at for at in range(len(senses)) if at not in test], sorted(test)


class Scores(NamedTuple):
    """A row of Table 4: counts of examples, and then of right answers."""

    trained: int
    tested: int
    monolingual: int
    bilingual: int
    with_dice: int  # the tests whose pair has a Dice
    chosen: int
    oracle: int


def is_testable(examples: Sequence[knn.Example]) -> bool:
    return len(examples) * TEST_SHARE >= 1 and len({example.sense for example in examples}) > 1


def compare_contexts(
    key: knn.Key, examples: Sequence[knn.Example], other: str, dice: Dice, seed: int
) -> Scores:
    training, test = split([example.sense for example in examples], seed)
    model, rows = knn.Classifier([examples[at] for at in training]), []
    for example in (examples[at] for at in test):
        alone, both = (
            not set(model.best(example, own).split(",")).isdisjoint(example.sense.split(","))
            for own in ([], [other])
        )
        linked = example.translations.get(other, "")
        has_dice = dice.of(key[:2], (other, linked)) is not None
        chosen = both if dice.is_informative(key[:2], other, linked) else alone
        rows.append((alone, both, has_dice, chosen, alone or both))
    return Scores(len(training), len(test), *(sum(row[k] for row in rows) for k in range(5)))


def pooled(rows: Sequence[Scores]) -> Scores:
    return Scores(*(sum(row[k] for row in rows) for k in range(len(Scores._fields))))
