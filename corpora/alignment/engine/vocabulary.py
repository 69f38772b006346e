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
    concepts: list[list[str]]
    stems: dict[str, int]
    stem_length: int
    commonest: list[str]  # each stem's commonest word, as it was given

    def number_of(self, word: str) -> int | None:
        return self.stems.get(_stem(_spelling(word), self.stem_length))

    def incidence(self) -> sparse.csr_array:
        """(sentences, stems): 1 where the sentence has the stem."""
        words, offsets = self.text
        shape = len(offsets) - 1, len(self.stems)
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
    commonest: list[str] = []
    concepts: list[list[str]] = []
    for word, _ in Counter(chain.from_iterable(sentences)).most_common():
        number = numbers[word] = stems.setdefault(_stem(_spelling(word), stem_length), len(stems))
        if number == len(commonest):
            commonest.append(word)
            concepts.append([])
        if dictionary:
            concepts[number] = list(dict.fromkeys([*concepts[number], *dictionary(word)]))
    words = np.fromiter(map(numbers.__getitem__, chain.from_iterable(sentences)), np.int64)
    text = Numbered(words, np.cumsum([0, *map(len, sentences)]))
    return Vocabulary(text, concepts, stems, stem_length, commonest)


def _spelling(word: str) -> str:
    folded = fold(word)
    return folded if folded.isalpha() else folded.translate(_SAME_SIGN)


def _stem(spelling: str, length: int) -> str:
    return spelling[:length] if spelling.isalpha() else spelling


def likeness(source: Vocabulary, target: Vocabulary) -> sparse.csr_array:
    """(source stems, target stems): from 0 to 1, by spelling or by shared concepts."""
    grams = [[_grams(_spelling(word)) for word in side.commonest] for side in (source, target)]
    spelling = _cosines(grams[0], grams[1], least=LEAST_LIKENESS)
    meaning = _cosines(source.concepts, target.concepts, least=0.0)
    meaning.data = SHARED_CONCEPT + (1 - SHARED_CONCEPT) * meaning.data
    return spelling.maximum(meaning)


def _grams(word: str) -> list[str]:
    if not word.isalpha():
        return [word]
    padded = f" {word} "
    return [padded[i : i + GRAM_LENGTH] for i in range(max(len(padded) - GRAM_LENGTH, 0) + 1)]


def _cosines(source: list[list[str]], target: list[list[str]], least: float) -> sparse.csr_array:
    """Cosines between bags, each member weighted by its rarity."""
    numbers: dict[str, int] = {}
    bags = [*source, *target]
    members = [numbers.setdefault(member, len(numbers)) for member in chain.from_iterable(bags)]
    columns, sizes = np.array(members, np.int64), np.array([*map(len, bags)], np.int64)
    rows = np.repeat(np.arange(len(bags)), sizes)
    weights = np.log1p(len(bags) / np.bincount(columns))[columns]
    vectors = sparse.csr_array((weights, (rows, columns)), shape=(len(bags), len(numbers)))
    lengths = np.sqrt(vectors.power(2).sum(axis=1))
    vectors.data /= np.repeat(lengths, np.diff(vectors.indptr))
    return strongest_pairs(
        vectors[: len(source)], vectors[len(source) :], per_row=CANDIDATES_PER_WORD, least=least
    )
