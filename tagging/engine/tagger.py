"""A whole model: clitics, tags and lemmas. Stored as compressed JSON, never pickled."""

import json
import lzma
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import NamedTuple, TypedDict

from corpora.language.values import TaggedToken
from tagging.engine.clitics import CliticCounts, CliticSplitter, count_clitics
from tagging.engine.hmm import Hmm, HmmCounts, count_hmm
from tagging.engine.lemmas import LemmaTable, Lemmatiser, learn_lemmas

FORMAT = 1
_CACHED_LEMMAS = 1 << 17


class Model(TypedDict):
    format: int
    language: str
    hmm: HmmCounts
    clitics: CliticCounts
    lemmas: LemmaTable


class Guess(NamedTuple):
    tag: str
    lemma: str
    confidence: float


def train(
    sentences: Sequence[Sequence[TaggedToken]],
    language: str,
    lemmatised: Sequence[Sequence[TaggedToken]] = (),
) -> bytes:
    """Train a model. `lemmatised` adds lemmas from text whose tagging is not to be learnt."""
    words = [[word for token in sentence for word in token.words] for sentence in sentences]
    model = Model(
        format=FORMAT,
        language=language,
        hmm=count_hmm(words, language),
        clitics=count_clitics(sentences),
        lemmas=learn_lemmas(
            word
            for sentence in (*sentences, *lemmatised)
            for token in sentence
            for word in token.words
        ),
    )
    return lzma.compress(json.dumps(model, ensure_ascii=False, sort_keys=True).encode())


class Tagger:
    """Its parts are built when they are first used: aligners, for one, split no clitics."""

    def __init__(self, stored: bytes) -> None:
        self._model: Model = json.loads(lzma.decompress(stored))

    @cached_property
    def hmm(self) -> Hmm:
        return Hmm(self._model["hmm"], self._model["language"])

    @cached_property
    def split(self) -> Callable[[Sequence[Sequence[str]]], list[list[tuple[str, ...]]]]:
        return CliticSplitter(self._model["clitics"], self.hmm).split

    @cached_property
    def lemma(self) -> Callable[[str, str], str]:
        lemmatiser = Lemmatiser(self._model["lemmas"], self._model["language"])
        return lru_cache(_CACHED_LEMMAS)(lemmatiser.lemma)

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[Guess]]:
        """Tag sentences of words, as `split` gives them."""
        tags, confidences = self.hmm.tag(sentences)
        lemmas = map(self.lemma, chain.from_iterable(sentences), tags)
        guesses = map(Guess._make, zip(tags, lemmas, confidences, strict=True))
        return [list(islice(guesses, len(sentence))) for sentence in sentences]
