"""Sense inventories: which concepts a lemma can mean, and what each concept is.

A concept's key ends in its part of speech, as in WordNet 3.0's "09213565-n".
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple, Protocol

from corpora.language.folding import bare, fold

PART_OF_SPEECH = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
TAG_OF_PART = {part: tag for tag, part in PART_OF_SPEECH.items()}
_CACHED_LEMMAS = 1 << 17

Senses = dict[str, float]  # concept -> how common it is for the lemma; commonest first


class Sense(NamedTuple):
    language: str
    lemma: str
    concept: str
    weight: float


class Definition(NamedTuple):
    gloss: str
    hypernyms: Sequence[str] = ()


class Concept(NamedTuple):
    key: str
    gloss: str
    lemmas: dict[str, list[str]]  # by language
    hypernyms: list[str]


class Table(Protocol):
    def get(self, key: str, /) -> Any: ...


def _lemma_keys(language: str, lemma: str) -> tuple[str, str]:
    """As spelt (côte is not côté), and folded, for when that finds nothing."""
    plain = bare(lemma).lower().replace("_", " ")
    return f"{language} {plain}", f"{language}~{fold(plain)}"


def head_is_last(language: str, part: str) -> bool:
    """Which word of a multiword lemma carries its sense: steam *engine*, *machine* à vapeur."""
    return language == "en" and part == "n"


def build_table(
    senses: Iterable[Sense], definitions: Mapping[str, Definition], replaces: bool = False
) -> dict[str, Any]:
    """The entries that `Inventory` reads, to be kept in memory or mapped from a file."""
    by_lemma: dict[str, Senses] = defaultdict(dict)
    lemmas: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    lists: dict[str, dict[str, None]] = defaultdict(dict)
    for language, lemma, concept, weight in senses:
        keys = _lemma_keys(language, lemma)
        for key in keys:
            if replaces:
                by_lemma[key][concept[-1]] = (
                    0  # hides earlier tables' senses of this part of speech
                )
            by_lemma[key][concept] = max(weight, by_lemma[key].get(concept, 0))
        lemmas[concept][language].append(lemma)
        if len(words := keys[0].split()[1:]) > 1:
            head = words[-head_is_last(language, concept[-1])]
            lists[f"{language}+{concept[-1]}{head}"][" ".join(words)] = None
    for key, (_, hypernyms) in definitions.items():
        for hypernym in hypernyms:
            lists[f"<{hypernym}"][key] = None
    concepts = {
        f"#{key}": (own.gloss, lemmas.get(key, {}), list(own.hypernyms))
        for key, own in (dict.fromkeys(lemmas, Definition("")) | dict(definitions)).items()
    }
    return by_lemma | concepts | {key: list(own) for key, own in lists.items()}


class Inventory:
    """The union of some tables. Where they differ, the later one is right."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self._tables = tables
        self.senses = lru_cache(_CACHED_LEMMAS)(self._senses)
        self.ancestors = lru_cache(_CACHED_LEMMAS)(self._ancestors)

    def _entries(self, key: str) -> list[Any]:
        return [entry for table in self._tables if (entry := table.get(key))]

    def _senses(self, language: str, lemma: str, tag: str | None = None) -> Senses:
        """With a tag, only the senses of that part of speech."""
        if tag and tag not in PART_OF_SPEECH:
            return {}
        ending = PART_OF_SPEECH[tag] if tag else ""
        for key in _lemma_keys(language, lemma):
            found: Senses = {}
            for entry in self._entries(key):
                found = {key: weight for key, weight in found.items() if key[-1] not in entry}
                found |= {key: weight for key, weight in entry.items() if weight}
            if fitting := [item for item in found.items() if item[0].endswith(ending)]:
                return dict(sorted(fitting, key=lambda item: -item[1]))
        return {}

    def phrases(self, language: str, head: str, tag: str) -> list[str]:
        """The multiword lemmas whose sense this word would carry."""
        entries = self._entries(f"{language}+{PART_OF_SPEECH[tag]}{bare(head).lower()}")
        return list(dict.fromkeys(chain.from_iterable(entries)))

    def concept(self, key: str) -> Concept | None:
        entries = self._entries(f"#{key}")[::-1]
        lemmas: dict[str, list[str]] = {}
        for _, own, _ in reversed(entries):
            for code, words in own.items():
                lemmas[code] = list(dict.fromkeys([*lemmas.get(code, []), *words]))
        gloss = next((entry[0] for entry in entries if entry[0]), "")
        hypernyms = list(dict.fromkeys(each for entry in entries for each in entry[2]))
        return Concept(key, gloss, lemmas, hypernyms) if entries else None

    def sense_key(self, lemma: str, concept: str) -> str:
        """WordNet's, as bank%1:17:01::, of that lemma or a synonym; or failing that the concept."""
        keys = [key for entry in self._entries(f"%{concept}") for key in entry]
        start = lemma.lower().replace(" ", "_") + "%"
        return str(min(keys, key=lambda key: not key.startswith(start), default=concept))

    def hypernyms(self, key: str) -> list[str]:
        return [each for entry in self._entries(f"#{key}") for each in entry[2]]

    def hyponyms(self, key: str) -> list[str]:
        return list(dict.fromkeys(chain.from_iterable(self._entries(f"<{key}"))))

    def _ancestors(self, key: str) -> dict[str, int]:
        """The concept and all above it, each with its distance."""
        return _reach(key, self.hypernyms)

    def descendants(self, key: str) -> dict[str, int]:
        return _reach(key, self.hyponyms)


def _reach(start: str, step: Callable[[str], Iterable[str]]) -> dict[str, int]:
    distances, waiting = {start: 0}, [start]
    for key in waiting:
        for other in step(key):
            if other not in distances:
                distances[other] = distances[key] + 1
                waiting.append(other)
    return distances
