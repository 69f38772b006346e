"""Numbers a text's words, and says which words of two texts may translate each other."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse

from corpora.alignment.engine.arrays import Integers, strongest_pairs
from corpora.language.folding import fold

# A word's concepts, under keys that all languages share.
Dictionary = Callable[[str], Iterable[str]]

GRAM_LENGTH = 4
LEAST_LIKENESS = 0.25
CANDIDATES_PER_WORD = 8
# One shared concept is good evidence however many other senses the two words have.
SHARED_CONCEPT = 0.35

_SAME_SIGN = str.maketrans("«»“”„‘–،؛؟。，？！", '"""""\'—,;?.,?!')


class Numbered(NamedTuple):
    """Sentence i is words[offsets[i]:offsets[i + 1]]."""

    words: Integers
    offsets: Integers


class Vocabulary(NamedTuple):
    text: Numbered
    spellings: list[str]  # of each stem's commonest word, folded
    concepts: list[set[str]]

    def incidence(self) -> sparse.csr_array:
        """(sentences, stems): 1 where the sentence has the stem."""
        words, offsets = self.text
        shape = len(offsets) - 1, len(self.spellings)
        matrix = sparse.csr_array((np.ones(len(words)), words, offsets), shape=shape, copy=True)
        matrix.sum_duplicates()
        matrix.data[:] = 1
        return matrix


def number_words(
    sentences: Sequence[Sequence[str]], stem_length: int, dictionary: Dictionary | None = None
) -> Vocabulary:
    """Give one number to all words that start with the same letters."""
    numbers: dict[str, int] = {}
    stems: dict[str, int] = {}
    spellings: list[str] = []
    concepts: list[set[str]] = []
    for word, _ in Counter(chain.from_iterable(sentences)).most_common():
        folded = fold(word).translate(_SAME_SIGN)
        stem = folded[:stem_length] if folded.isalpha() else folded
        if stem not in stems:
            stems[stem] = len(stems)
            spellings.append(folded)
            concepts.append(set())
        numbers[word] = stems[stem]
        if dictionary:
            concepts[stems[stem]].update(dictionary(word))
    words = np.fromiter(map(numbers.__getitem__, chain.from_iterable(sentences)), np.int64)
    return Vocabulary(Numbered(words, np.cumsum([0, *map(len, sentences)])), spellings, concepts)


def likeness(source: Vocabulary, target: Vocabulary) -> sparse.csr_array:
    """(source stems, target stems): from 0 to 1, by spelling or by shared concepts."""
    grams = [[_grams(word) for word in side.spellings] for side in (source, target)]
    spelling = _cosines(grams[0], grams[1], least=LEAST_LIKENESS)
    meaning = _cosines(source.concepts, target.concepts, least=0.0)
    meaning.data = SHARED_CONCEPT + (1 - SHARED_CONCEPT) * meaning.data
    return spelling.maximum(meaning)


def _grams(word: str) -> set[str]:
    if not word.isalpha():
        return {word}
    padded = f" {word} "
    return {padded[i : i + GRAM_LENGTH] for i in range(max(len(padded) - GRAM_LENGTH, 0) + 1)}


def _cosines(source: list[set[str]], target: list[set[str]], least: float) -> sparse.csr_array:
    """Cosines between sets, each member weighted by its rarity."""
    numbers: dict[str, int] = {}
    sets = [*source, *target]
    members = [numbers.setdefault(member, len(numbers)) for each in sets for member in sorted(each)]
    columns, sizes = np.array(members, np.int64), np.array([*map(len, sets)], np.int64)
    rows = np.repeat(np.arange(len(sets)), sizes)
    weights = np.log1p(len(sets) / np.bincount(columns))[columns]
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    vectors = sparse.csr_array((weights, (rows, columns)), shape=(len(sets), len(numbers)))
    return strongest_pairs(
        vectors[: len(source)], vectors[len(source) :], per_row=CANDIDATES_PER_WORD, least=least
    )
