"""How likely a string is as a word of each tag: its count in training, or else its letters."""

from collections import Counter, defaultdict
from functools import cached_property

import numpy as np

from corpora.language.folding import fold
from tagging.engine.hmm import Floats, Hmm

ORDER = 3
ALPHABET_SIZE = 40
# How many sightings the estimate from a shorter context is worth.
SHORTER_CONTEXT_WEIGHT = 12.0


def _grams(word: str) -> list[str]:
    padded = "^" * (ORDER - 1) + fold(word) + "$"
    return [padded[start : start + ORDER] for start in range(len(padded) - ORDER + 1)]


class StemModel:
    def __init__(self, hmm: Hmm) -> None:
        self._hmm = hmm
        self._new_word = hmm.rare_totals / (hmm.tag_totals + hmm.rare_totals)
        self._letter_cache: dict[str, Floats] = {}

    @cached_property
    def _counts(self) -> dict[str, Counter[str]]:
        """Tag counts over word types, for letter n-grams and (ending in "_") their contexts."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        longest = Counter(
            (gram, tag)
            for word, tags in self._hmm.words.items()
            for tag in tags
            for gram in _grams(word)
        )
        for (gram, tag), count in longest.items():
            for start in range(ORDER):
                counts[gram[start:]][tag] += count
                counts[gram[start:-1] + "_"][tag] += count
        return counts

    def probability(self, stem: str) -> Floats:
        """P(stem | tag) for each tag."""
        spelling = self._new_word.copy()
        for gram in _grams(stem):
            spelling *= self._letter(gram)
        return spelling + self._hmm.vector(self._hmm.seen(stem)) / self._hmm.tag_totals

    def _letter(self, gram: str) -> Floats:
        """P(last letter | the letters before it, tag)."""
        if not gram:
            return np.full(len(self._hmm.tags), 1 / ALPHABET_SIZE)
        if gram not in self._letter_cache:
            seen, context = (
                self._hmm.vector(self._counts.get(key, {})) for key in (gram, gram[:-1] + "_")
            )
            shorter = SHORTER_CONTEXT_WEIGHT * self._letter(gram[1:])
            self._letter_cache[gram] = (seen + shorter) / (context + SHORTER_CONTEXT_WEIGHT)
        return self._letter_cache[gram]
