"""A whole model: clitics, tags and lemmas. Stored as compressed JSON, never pickled."""

import json
import lzma
from collections.abc import Sequence
from functools import lru_cache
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
    def __init__(self, stored: bytes) -> None:
        model: Model = json.loads(lzma.decompress(stored))
        self.hmm = Hmm(model["hmm"], model["language"])
        self.split = CliticSplitter(model["clitics"], self.hmm).split
        self.lemma = lru_cache(_CACHED_LEMMAS)(Lemmatiser(model["lemmas"], model["language"]).lemma)

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[Guess]]:
        """Tag sentences of words, as `split` gives them."""
        guesses = zip(*self.hmm.tag(sentences), strict=True)
        return [
            [
                Guess(tag, self.lemma(form, tag), confidence)
                for form, (tag, confidence) in zip(sentence, guesses, strict=False)
            ]
            for sentence in sentences
        ]
