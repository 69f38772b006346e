"""The concepts that each word may mean, as arrays with one line for each word and concept."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import compress, count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from corpora.language.kernels import kernel
from tagging.engine.hashing import Floats, Integers, numbered, starts_of
from wsd.engine.inventory import PART_OF_SPEECH, Inventory, head_is_last
from wsd.engine.passage import Passage


class Lines(NamedTuple):
    words: Integers  # (lines,), in order
    concepts: Integers  # (lines,), as a `Lexicon` numbers them
    bounds: Integers  # (words that have lines + 1,)

    @property
    def sizes(self) -> Integers:
        return np.diff(self.bounds)

    @property
    def heads(self) -> Integers:
        """The words that have lines."""
        return self.words[self.bounds[:-1]]

    def totals(self, values: NDArray[Any]) -> Floats:
        """On each line, the sum over its word."""
        return _sums(values.astype(np.float32), self.bounds).repeat(self.sizes)

    def matrix(self, values: Floats, words: int, concepts: int) -> sparse.csr_array:
        starts = np.append(0, np.bincount(self.words, minlength=words).cumsum())
        return sparse.csr_array((values, self.concepts, starts), (words, concepts), copy=True)


def lines_of(words: Integers, concepts: Integers) -> Lines:
    return Lines(words, concepts, np.append(np.flatnonzero(np.diff(words, prepend=-1)), len(words)))


@kernel
def _sums(values: Floats, bounds: Integers) -> Floats:
    found = np.zeros(len(bounds) - 1, np.float32)
    for word in range(len(found)):
        found[word] = values[bounds[word] : bounds[word + 1]].sum()
    return found


@kernel
def log_softmax(scores: Floats, bounds: Integers, none: Floats) -> Floats:
    """Over each word's lines and one more score, that of its concept not being among them."""
    found = np.empty(len(scores), np.float32)
    for word in range(len(none)):
        start, end = bounds[word], bounds[word + 1]
        most = max(scores[start:end].max(), none[word])
        total = np.exp(none[word] - most)
        for line in range(start, end):
            total += np.exp(scores[line] - most)
        for line in range(start, end):
            found[line] = scores[line] - most - np.log(total)
    return found


@kernel
def two_best(scores: Floats, bounds: Integers) -> Integers:
    """(words, 2): each one's best line, and its next or -1."""
    found = np.full((len(bounds) - 1, 2), -1)
    for word in range(len(found)):
        best, second = bounds[word], -1
        for line in range(best + 1, bounds[word + 1]):
            if scores[line] > scores[best]:
                best, second = line, best
            elif second < 0 or scores[line] > scores[second]:
                second = line
        found[word, 0], found[word, 1] = best, second
    return found


@kernel
def dots(left: Floats, left_rows: Integers, right: Floats, right_rows: Integers) -> Floats:
    found = np.zeros(len(left_rows), np.float32)
    for line in range(len(found)):
        a, b, total = left_rows[line], right_rows[line], np.float32(0)
        for column in range(left.shape[1]):
            total += left[a, column] * right[b, column]
        found[line] = total
    return found


class Candidates(NamedTuple):
    lines: Lines
    shares: Floats  # (lines,): of the weights of its lemma's senses
    totals: Floats  # (lines,): the sum of those weights
    is_phrase: "np.typing.NDArray[np.bool_]"  # (lines,): whether that lemma is a multiword
    entries: Integers  # (words,): the same for words of one language, lemma and tag


_Entry = tuple[str, str, str]  # language, lemma, tag


class Lexicon:
    """An inventory with numbers for its concepts, which are given out as they are met."""

    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self.numbers: dict[str, int] = defaultdict(count().__next__)
        self._senses: dict[_Entry, list[tuple[int, float, float]]] = {}
        self._phrases: dict[_Entry, dict[str, list[list[str]]]] = {}

    def _senses_of(self, entry: _Entry) -> list[tuple[int, float, float]]:
        if entry not in self._senses:
            senses = self.inventory.senses(*entry) if entry[2] in PART_OF_SPEECH else {}
            total = sum(senses.values())
            self._senses[entry] = [(self.numbers[c], w / total, total) for c, w in senses.items()]
        return self._senses[entry]

    def _phrases_of(self, entry: _Entry) -> dict[str, list[list[str]]]:
        """By the word next to the head. Their words run outward from it, the longest first."""
        if entry not in self._phrases:
            found = self._phrases[entry] = {}
            for phrase in sorted(self.inventory.phrases(*entry), key=len, reverse=True):
                words = phrase.split()[:: _direction(entry)]
                found.setdefault(words[1], []).append(words)
        return self._phrases[entry]

    def phrases_in(self, passage: Passage) -> Iterator[tuple[int, str]]:
        """Each multiword lemma, and its head. A text with multiword tokens has marked its own."""
        forms, lemmas = (
            [*map(own.__getitem__, at.tolist()), ""]
            for own, at in (passage.lower_forms, passage.lower_lemmas)
        )
        sentence = [*passage.sentence.tolist(), -1]
        for text, start, end in zip(
            passage.texts, passage.starts, passage.starts[1:], strict=False
        ):
            if any(" " in form and form[0].isalpha() for form in set(forms[start:end])):
                continue
            keys = list(zip(lemmas[start:end], passage.tags[start:end], strict=True))
            heads = {
                key: (known, _direction(entry))
                for key in set(keys)
                if key[1] in PART_OF_SPEECH
                and (known := self._phrases_of(entry := (text.language, *key)))
            }
            for word, key in compress(enumerate(keys, start), map(heads.__contains__, keys)):
                known, step = heads[key]
                nearest = known.get(forms[word + step]) or known.get(lemmas[word + step]) or []
                for words in nearest:
                    places = range(word + step, word + step * len(words), step)
                    if all(
                        sentence[at] == sentence[word] and wanted in (forms[at], lemmas[at])
                        for at, wanted in zip(places, words[1:], strict=True)
                    ):
                        yield word, " ".join(words[::step])
                        break

    def candidates(self, passage: Passage) -> Candidates:
        keys: list[_Entry] = list(zip(passage.languages, passage.lemmas, passage.tags, strict=True))
        phrases = dict(self.phrases_in(passage))
        keys += [(keys[word][0], phrase, keys[word][2]) for word, phrase in phrases.items()]
        distinct, entries = numbered(keys)
        senses = list(map(self._senses_of, distinct))
        firsts = starts_of(senses)
        table = np.array([row for own in senses for row in own], float).reshape(-1, 3)
        sizes = np.diff(firsts)[entries]
        rows = np.arange(sizes.sum()) + (firsts[entries] + sizes - sizes.cumsum()).repeat(sizes)
        owners = np.append(np.arange(len(passage)), np.array(list(phrases), np.int64)).repeat(sizes)
        concepts = table[rows, 0].astype(np.int64)
        kept = np.argsort(owners, kind="stable")
        # A concept of both the word and its phrase is the word's.
        pairs = (owners * len(self.numbers) + concepts)[kept]
        kept = kept[np.sort(np.unique(pairs, return_index=True)[1])] if phrases else kept
        shares, totals = table[rows[kept], 1:].T.astype(np.float32)
        is_phrase = kept >= sizes[: len(passage)].sum()
        lines = lines_of(owners[kept], concepts[kept])
        return Candidates(lines, shares, totals, is_phrase, entries[: len(passage)])


def _direction(entry: _Entry) -> int:
    return -1 if head_is_last(entry[0], PART_OF_SPEECH[entry[2]]) else 1
