"""Trains a model from tagged sentences."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from corpora.language.errors import InputError, TooLarge, gettext_noop
from corpora.language.values import TaggedToken, TaggedWord
from tagging.engine import hmm, perceptron, splitter
from tagging.engine.hashing import Integers
from tagging.engine.lemmas import Lemmas, learn_lemmas
from tagging.engine.model_file import Model
from tagging.engine.seen import Sightings
from tagging.engine.text import UNTAGGED, Text, text_of
from tagging.methods import MOST_TAGS, PERCEPTRON

TaggedSentences = Sequence[Sequence[TaggedWord]]


def words_of(sentences: Sequence[Sequence[TaggedToken]]) -> list[list[TaggedWord]]:
    return [[word for token in sentence for word in token.words] for sentence in sentences]


def forms_of(sentences: TaggedSentences) -> list[list[str]]:
    return [[word.form for word in sentence] for sentence in sentences]


def blank_model(language: str, column: str = "upos", method: str = PERCEPTRON) -> Model:
    nothing = Lemmas(words={}, rules={})
    return Model(language, method, column, [], False, False, None, None, None, nothing)


def suggesting_model(language: str, upos_of: Mapping[str, str], keeps_tokens: bool) -> Model:
    """For a tag set with no training text: a word gets a tag that maps to its universal one."""
    return blank_model(language, "xpos")._replace(
        tags=list(upos_of),
        takes_hints=True,
        keeps_tokens=keeps_tokens,
        perceptron=perceptron.from_hints(language, list(upos_of.values())),
    )


class Examples(NamedTuple):
    tags: list[str]
    text: Text
    gold: Integers
    sightings: Sightings


def _examples(start: Model, sentences: TaggedSentences, hints: Sequence[str] | None) -> Examples:
    given = [word.tag for word in chain.from_iterable(sentences)]
    if not any(given):
        raise InputError(gettext_noop("There are no tagged words to train on."))
    tags = [*start.tags, *sorted(set(given) - {"", *start.tags})]
    if len(tags) > MOST_TAGS:
        message = gettext_noop("There are %(count)d different tags, and the most is %(limit)d.")
        raise TooLarge(message, count=len(tags), limit=MOST_TAGS)
    numbers = {"": UNTAGGED} | {tag: number for number, tag in enumerate(tags)}
    gold = np.fromiter(map(numbers.__getitem__, given), np.int64, len(given))
    text = text_of(forms_of(sentences), start.language, hints)
    return Examples(tags, text, gold, Sightings(text, gold))


def _with_tags(start: Model, examples: Examples) -> Model:
    tags, text, gold, sightings = examples
    model = start._replace(tags=tags, perceptron=None, hmm=None)
    if start.method == PERCEPTRON:
        first = perceptron.with_more_tags(
            start.perceptron or perceptron.blank(start.language, 0), len(tags)
        )
        model = model._replace(perceptron=perceptron.train(first, text, gold, sightings))
    # Counts cannot go on from a perceptron's weights, so an adapted model has no HMM.
    return model if start.perceptron else model._replace(hmm=hmm.train(text, gold, len(tags)))


def train_tags(
    start: Model, sentences: TaggedSentences, hints: Sequence[str] | None = None
) -> Model:
    """Only the tags, going on from what `start` knows."""
    return _with_tags(start, _examples(start, sentences, hints))


def train(
    start: Model, sentences: Sequence[Sequence[TaggedToken]], hints: Sequence[str] | None = None
) -> Model:
    """Tags and lemmas; clitics too, if the text shows some and `start` knows none."""
    words = words_of(sentences)
    examples = _examples(start, words, hints)
    model = _with_tags(start, examples)
    if not start.splitter and sum(map(len, sentences)) < sum(map(len, words)):
        learnt = splitter.train(sentences, start.language, examples.sightings)
        model = model._replace(splitter=learnt)
    lemmas = learn_lemmas(chain.from_iterable(words), start.language, start.lemmas)
    return model._replace(lemmas=lemmas)
