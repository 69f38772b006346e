"""Sense inventories: which concepts a lemma can mean, and what each concept is.

A concept's key ends in its part of speech, as in WordNet 3.0's "09213565-n".
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

from corpora.language.folding import bare, fold

PART_OF_SPEECH = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_CACHED_LEMMAS = 1 << 17

Senses = dict[str, float]  # concept -> how common it is for the lemma; commonest first


class Sense(NamedTuple):
    language: str
    lemma: str
    concept: str
    weight: float


class Concept(NamedTuple):
    key: str
    gloss: str
    lemmas: dict[str, list[str]]  # by language


class Table(Protocol):
    def get(self, key: str, /) -> Any: ...


def _lemma_keys(language: str, lemma: str) -> tuple[str, str]:
    """As spelt (côte is not côté), and folded, for when that finds nothing."""
    return f"{language} {bare(lemma).lower()}", f"{language}~{fold(lemma)}"


def build_table(senses: Iterable[Sense], glosses: dict[str, str]) -> dict[str, Any]:
    """The entries that `Inventory` reads, to be kept in memory or mapped from a file."""
    by_lemma: dict[str, Senses] = defaultdict(dict)
    lemmas: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for language, lemma, concept, weight in senses:
        for key in _lemma_keys(language, lemma):
            by_lemma[key][concept] = max(weight, by_lemma[key].get(concept, 0))
        lemmas[concept][language].append(lemma)
    return by_lemma | {f"#{key}": (gloss, lemmas.get(key, {})) for key, gloss in glosses.items()}


class Inventory:
    """The union of some tables. Where they differ, the later one is right."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self._tables = tables
        self.senses = lru_cache(_CACHED_LEMMAS)(self._senses)

    def _senses(self, language: str, lemma: str, tag: str | None = None) -> Senses:
        """With a tag, only the senses of that part of speech."""
        if tag and tag not in PART_OF_SPEECH:
            return {}
        ending = PART_OF_SPEECH[tag] if tag else ""
        for key in _lemma_keys(language, lemma):
            found: Senses = {}
            for table in self._tables:
                found |= table.get(key) or {}
            if fitting := [item for item in found.items() if item[0].endswith(ending)]:
                return dict(sorted(fitting, key=lambda item: -item[1]))
        return {}

    def concept(self, key: str) -> Concept | None:
        entry = next(filter(None, (table.get(f"#{key}") for table in reversed(self._tables))), None)
        return Concept(key, *entry) if entry else None
