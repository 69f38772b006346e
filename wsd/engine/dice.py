"""The paper's third-language criterion: how alike two words' equivalents are in other languages.

A low Dice means that the two words have different senses, so that each can tell the other's.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from statistics import fmean

Lemma = tuple[str, str]  # with its language first

# Rarer equivalents are taken for wrong links, as asegurar is for scarcely.
LEAST_LINKS, LEAST_SHARE = 2, 0.05
INFORMATIVE_BELOW = 0.7
_CACHED_PAIRS = 1 << 18


class Dice:
    def __init__(self, links: Iterable[tuple[Lemma, Lemma, int]]) -> None:
        """`links` count how often two lemmas are linked, in either order."""
        self._counts: dict[Lemma, dict[str, Counter[str]]] = defaultdict(
            lambda: defaultdict(Counter)
        )
        for one, other, count in links:
            self._counts[one][other[0]][other[1]] += count
            self._counts[other][one[0]][one[1]] += count
        self.equivalents = lru_cache(_CACHED_PAIRS)(self._equivalents)
        self.of = lru_cache(_CACHED_PAIRS)(self._of)

    def _equivalents(self, word: Lemma) -> dict[str, set[str]]:
        """By language."""
        found = {}
        for language, counts in self._counts.get(word, {}).items():
            least = max(LEAST_LINKS, LEAST_SHARE * counts.total())
            if kept := {lemma for lemma, count in counts.items() if count >= least}:
                found[language] = kept
        return found

    def _of(self, one: Lemma, other: Lemma) -> float | None:
        """The mean over the third languages in which both have equivalents, if there are any."""
        a, b = self.equivalents(one), self.equivalents(other)
        thirds = (a.keys() & b.keys()) - {one[0], other[0]}
        values = [2 * len(a[c] & b[c]) / (len(a[c]) + len(b[c])) for c in thirds]
        return fmean(values) if values else None

    def of_word(self, word: Lemma, language: str) -> float | None:
        """The mean over its pairs with that language, weighted by how often each is linked."""
        counts = self._counts.get(word, {}).get(language, Counter())
        known = {
            other: value
            for other in counts
            if (value := self.of(word, (language, other))) is not None
        }
        return fmean(known.values(), [counts[other] for other in known]) if known else None

    def is_informative(self, word: Lemma, language: str, other: str) -> bool:
        """The paper's fine selection. `other` is the linked lemma, or empty."""
        value = self.of(word, (language, other))
        value = self.of_word(word, language) if value is None else value
        return value is not None and value < INFORMATIVE_BELOW
