"""The tagger `hmm-patterns` of El Jihad, Yousfi and Aouragh: λ = (Π, A, B, D).

A known word is emitted by B, an unknown one by D through its patterns.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from corpora.language.folding import bare, fold
from corpora.language.kernels import kernel
from corpora.language.values import TaggedWord
from tagging.engine.patterns import is_arabic, word_patterns

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
TagCounts = dict[str, int]

START = "<start>"
# Unseen transitions caused most of the paper's errors.
TRANSITION_SMOOTHING = 0.5
# Unknown words behave like rare ones, so D is counted on words seen at most this often.
RARE_WORD = 3
# How many sightings a pattern's broader pattern is worth.
BROADER_PATTERN_WEIGHT = 2.0
# A word seen once or twice may have a tag that the training text happened not to show.
UNSEEN_TAG_WEIGHT = 0.3
_CACHED = 1 << 16


class HmmCounts(TypedDict):
    transitions: dict[str, TagCounts]  # Π (from START) and A
    words: dict[str, TagCounts]  # B
    patterns: dict[str, TagCounts]  # D


def count_hmm(sentences: Sequence[Sequence[TaggedWord]], language: str) -> HmmCounts:
    """The counts behind the maximum-likelihood estimates."""
    transitions, words, patterns = (defaultdict[str, Counter[str]](Counter) for _ in range(3))
    for sentence in sentences:
        for before, after in pairwise([START, *(word.tag for word in sentence)]):
            transitions[before][after] += 1
        for word in sentence:
            words[bare(word.form)][word.tag] += 1
    for sentence in sentences:
        for word, opens in zip(sentence, _openings(word.form for word in sentence), strict=True):
            if words[bare(word.form)].total() <= RARE_WORD:
                for pattern in word_patterns(word.form, language, opens):
                    patterns[pattern][word.tag] += 1
    return HmmCounts(transitions={**transitions}, words={**words}, patterns={**patterns})


def _openings(forms: Iterable[str]) -> list[bool]:
    """Whether each word opens the sentence or a quotation in it, and so takes a capital."""
    openings, opens = [], True
    for form in forms:
        openings.append(opens and form[0].isupper())
        opens = form in '«“"—:¿¡!?' or (opens and not form[0].isalnum())
    return openings


class Hmm:
    def __init__(self, counts: HmmCounts, language: str) -> None:
        self.language = language
        self.words = counts["words"]
        self.patterns = counts["patterns"]
        self.tags = sorted({tag for row in counts["transitions"].values() for tag in row})
        self._tag_index = {tag: index for index, tag in enumerate(self.tags)}
        table = np.array(
            [self.vector(counts["transitions"].get(t, {})) for t in [START, *self.tags]]
        )
        self.tag_totals: Floats = table.sum(axis=0)
        table += TRANSITION_SMOOTHING
        table /= table.sum(axis=1, keepdims=True)
        self.initial, self.transitions = table[0], table[1:]
        rare: Counter[str] = Counter()
        for tags in self.words.values():
            if sum(tags.values()) <= RARE_WORD:
                rare.update(tags)
        self.rare_totals: Floats = self.vector(rare) + 1
        self._emission = lru_cache(_CACHED)(self._find_emission)
        self._shares = lru_cache(_CACHED)(self._find_shares)

    @cached_property
    def _by_folding(self) -> dict[str, TagCounts]:
        merged: dict[str, TagCounts] = defaultdict(dict)
        for word, tags in self.words.items():
            own = merged[fold(word)]
            for tag, count in tags.items():
                own[tag] = own.get(tag, 0) + count
        return merged

    def vector(self, counts: TagCounts) -> Floats:
        values = np.zeros(len(self.tags))
        for tag, count in counts.items():
            values[self._tag_index[tag]] = count
        return values

    def seen(self, form: str, opens_sentence: bool = False) -> TagCounts:
        """The word's tags in training, under the nearest spelling that was seen."""
        word = bare(form)
        exact = self.words.get(word, {})
        if word.isupper() and len(word) > 1:
            return self._by_folding.get(fold(word), {})
        if opens_sentence:
            return Counter(exact) + Counter(self.words.get(word.lower(), {}))
        if exact or not is_arabic(word):
            return exact
        return self._by_folding.get(fold(word), {})

    def tag(self, sentences: Sequence[Sequence[str]]) -> tuple[list[str], list[float]]:
        """The best tag of every word, sentence after sentence, and its posterior probability."""
        types: dict[tuple[str, bool], int] = {}
        symbols = [
            types.setdefault(key, len(types))
            for sentence in sentences
            for key in zip(sentence, _openings(sentence), strict=True)
        ]
        emissions = np.array([self._emission(*key) for key in types]).reshape(-1, len(self.tags))
        offsets = np.cumsum([0, *map(len, sentences)])
        best, confidence = decode(
            self.initial, self.transitions, emissions, np.array(symbols, np.int64), offsets
        )
        return [self.tags[index] for index in best.tolist()], confidence.tolist()

    def _find_emission(self, form: str, opens_sentence: bool) -> Floats:
        """B or D for each tag, up to a factor that all tags share."""
        seen = self.seen(form, opens_sentence)
        counts = self.vector(seen)
        if sum(seen.values()) <= RARE_WORD or (opens_sentence and form.lower() not in self.words):
            counts += UNSEEN_TAG_WEIGHT * self._tags_by_pattern(form, opens_sentence)
        return counts / self.tag_totals

    def _tags_by_pattern(self, form: str, opens_sentence: bool) -> Floats:
        patterns = word_patterns(form, self.language, opens_sentence)
        seen = tuple(pattern for pattern in patterns if pattern in self.patterns)
        if is_arabic(bare(form)):
            return self._shares((seen,))
        return self._shares(tuple((pattern,) for pattern in seen))

    def _find_shares(self, levels: tuple[tuple[str, ...], ...]) -> Floats:
        """P(tag | patterns). A level sums its patterns, and is smoothed by the one before."""
        if not levels:
            counts = self.rare_totals
        else:
            counts = BROADER_PATTERN_WEIGHT * self._shares(levels[:-1])
            for pattern in levels[-1]:
                counts += self.vector(self.patterns[pattern])
        shares: Floats = counts / counts.sum()
        return shares


@kernel
def viterbi(initial: Floats, transitions: Floats, emissions: Floats) -> Integers:
    """The likeliest tags. initial: (tags,); transitions: (tags, tags); emissions: (words, tags)."""
    length, tags = emissions.shape
    delta = np.empty((length, tags))
    came_from = np.zeros((length, tags), np.int64)
    for t in range(length):
        for j in range(tags):
            best = initial[j] if t == 0 else 0.0
            for i in range(tags if t and emissions[t, j] else 0):
                if delta[t - 1, i] * transitions[i, j] > best:
                    best, came_from[t, j] = delta[t - 1, i] * transitions[i, j], i
            delta[t, j] = best * emissions[t, j]
        delta[t] /= delta[t].sum()  # or long sentences underflow
    path = np.empty(length, np.int64)
    path[-1] = delta[-1].argmax()
    for t in range(length - 1, 0, -1):
        path[t - 1] = came_from[t, path[t]]
    return path


@kernel
def forward_backward(initial: Floats, transitions: Floats, emissions: Floats) -> Floats:
    """Each tag's posterior probability at each word: (words, tags). Shapes as in `viterbi`."""
    length, tags = emissions.shape
    alpha, beta = np.zeros((length, tags)), np.zeros((length, tags))
    for t in range(length):
        for j in range(tags):
            reach = initial[j] if t == 0 else 0.0
            for i in range(tags if t else 0):
                reach += alpha[t - 1, i] * transitions[i, j]
            alpha[t, j] = reach * emissions[t, j]
        alpha[t] /= alpha[t].sum()
    for t in range(length - 1, -1, -1):
        for i in range(tags):
            beta[t, i] = t == length - 1
            for j in range(tags if t < length - 1 else 0):
                beta[t, i] += transitions[i, j] * emissions[t + 1, j] * beta[t + 1, j]
        beta[t] /= beta[t].sum()
        alpha[t] *= beta[t]
        alpha[t] /= alpha[t].sum()
    return alpha


@kernel
def decode(
    initial: Floats, transitions: Floats, emissions: Floats, symbols: Integers, offsets: Integers
) -> tuple[Integers, Floats]:
    """Tag many sentences. symbols: (words,), rows of `emissions`; offsets: (sentences + 1,)."""
    best, confidence = np.empty(len(symbols), np.int64), np.empty(len(symbols))
    for sentence in range(len(offsets) - 1):
        start, end = offsets[sentence], offsets[sentence + 1]
        if end > start:
            own = emissions[symbols[start:end]]
            path = viterbi(initial, transitions, own)
            posteriors = forward_backward(initial, transitions, own)
            for t in range(end - start):
                best[start + t], confidence[start + t] = path[t], posteriors[t, path[t]]
    return best, confidence
