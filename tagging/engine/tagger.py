"""Splits, tags and lemmatises with a model."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from tagging.engine import hmm, lattice, perceptron
from tagging.engine.analyses import best_derivations
from tagging.engine.attributes import Description
from tagging.engine.clitics import host_of
from tagging.engine.hashing import Integers
from tagging.engine.lemmas import Lemmatiser
from tagging.engine.model_file import Model
from tagging.engine.splitter import Splitter
from tagging.engine.text import Sentences, Text, text_of
from tagging.engine.weights import Weights, unpack
from tagging.methods import HMM_PATTERNS, PERCEPTRON

_DIGITS = 3

Item = TypeVar("Item")
Splits = list[list[tuple[str, ...]]]


class Analysis(NamedTuple):
    tag: str
    lemma: str
    root: str = ""
    pattern: str = ""


class Tagging:
    """Columns for all the words of some sentences, one sentence after the other."""

    def __init__(
        self, analyses: list[Analysis], tagset: list[str], rank: Callable[[], lattice.Ranked]
    ) -> None:
        self.analyses, self.tagset, self._rank = analyses, tagset, rank

    @cached_property
    def ranked(self) -> lattice.Ranked:
        return self._rank()

    @property
    def tags(self) -> list[str]:
        return [analysis.tag for analysis in self.analyses]

    @property
    def confidences(self) -> list[float]:
        return list(self.ranked.posteriors[:, 0].tolist())

    @property
    def rivals(self) -> tuple[NDArray[np.object_], NDArray[np.float64]]:
        """(words, places): the next likeliest tags, and their probabilities."""
        others = slice(1, len(self.tagset))
        names = np.array(self.tagset, object)[self.ranked.tags[:, others]]
        return names, self.ranked.posteriors[:, others].astype(float).round(_DIGITS)

    @property
    def runners_up(self) -> list[list[list[Any]]]:
        """For each word, its rivals as pairs."""
        return list(np.stack(self.rivals, axis=2).tolist())


def regrouped(items: Sequence[Item], like: Sequence[Sequence[object]]) -> list[list[Item]]:
    each = iter(items)
    return [list(islice(each, len(group))) for group in like]


def words_in(splits: Splits) -> list[list[str]]:
    return [list(chain.from_iterable(sentence)) for sentence in splits]


class Tagger:
    """Where its model knows no clitics or no lemmas, it takes those of `fallback`."""

    def __init__(self, model: Model, fallback: Model | None = None) -> None:
        self.model, self._fallback = model, fallback or model

    @cached_property
    def _weights(self) -> Weights:
        assert self.model.perceptron
        return unpack(self.model.perceptron.packed)

    @cached_property
    def _splitter(self) -> Splitter | None:
        learnt = self.model.splitter or self._fallback.splitter
        return Splitter(learnt, self.model.language) if learnt else None

    @cached_property
    def _lemmatiser(self) -> Lemmatiser:
        own = self.model if self.model.lemmas["words"] else self._fallback
        return Lemmatiser(own.lemmas, self.model.language)

    @property
    def splits_clitics(self) -> bool:
        return bool(self._splitter)

    def split(self, sentences: Sentences) -> Splits:
        """The words of each token of each sentence."""
        if self._splitter:
            return self._splitter.split(sentences)
        return [[(token,) for token in sentence] for sentence in sentences]

    def _lattice(
        self, sentences: Sentences, hints: Sequence[str] | None
    ) -> tuple[Text, lattice.Lattice]:
        model = self.model
        text = text_of(sentences, model.language, hints if model.takes_hints else None)
        if model.method == PERCEPTRON and model.perceptron:
            return text, perceptron.scores(model.perceptron, self._weights, text)
        assert model.hmm
        return text, hmm.scores(model.hmm, text, model.method == HMM_PATTERNS)

    def tags(self, sentences: Sentences, hints: Sequence[str] | None = None) -> list[str]:
        """Only the tags. `hints` are the words' universal tags, for a model that takes them."""
        best = lattice.best_tags(self._lattice(sentences, hints)[1])
        return list(np.array(self.model.tags, object)[best].tolist())

    def tag(self, sentences: Sentences, hints: Sequence[str] | None = None) -> Tagging:
        """Tag and lemmatise sentences of words, as `split` gives them."""
        text, scored = self._lattice(sentences, hints)
        tagset, best = self.model.tags, lattice.best_tags(scored)
        pairs, numbers = np.unique(text.words * len(tagset) + best, return_inverse=True)
        words, tags = np.divmod(pairs, len(tagset))
        distinct = self._analyses(text.description, words, [tagset[tag] for tag in tags.tolist()])
        analyses = list(map(distinct.__getitem__, numbers.tolist()))
        return Tagging(analyses, tagset, lambda: lattice.ranked(scored, best))

    def _analyses(self, known: Description, words: Integers, tags: list[str]) -> list[Analysis]:
        plain, today = ([own[at] for at in words.tolist()] for own in (known.bare, known.spellings))
        lemmas = self._lemmatiser.lemmas(plain, today, tags)
        if not known.matches:
            return list(map(Analysis, tags, lemmas))
        return list(map(Analysis, tags, lemmas, *best_derivations(known.matches, words, tags)))

    def tag_tokens(self, sentences: Sentences) -> Tagging:
        """Tag tokens and leave them whole: each is analysed as the host of its clitics."""
        splits = self.split(sentences)
        found = self.tag(words_in(splits))
        tags, hosts, first = found.tags, [], 0
        for forms in chain.from_iterable(splits):
            end = first + len(forms)
            hosts.append(first + (host_of(forms, tags[first:end]) if len(forms) > 1 else 0))
            first = end
        return Tagging(
            [found.analyses[host] for host in hosts],
            found.tagset,
            lambda: lattice.Ranked(found.ranked.tags[hosts], found.ranked.posteriors[hosts]),
        )
