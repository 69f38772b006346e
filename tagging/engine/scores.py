"""Scores tagged text against gold, as the CoNLL 2018 shared task does."""

from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import chain
from os.path import commonprefix
from typing import NamedTuple

from corpora.language.errors import InputError, gettext_noop
from corpora.language.values import TaggedToken, TaggedWord

_SHOWN = 20


class TextScores(NamedTuple):
    """F1. Given the gold words, that is accuracy. None where the gold has no such column."""

    tokens: float
    words: float
    tags: float | None
    lemmas: float | None


def _letters(token: TaggedToken) -> str:
    return "".join(token.written.split())


def _stretches(
    gold: Sequence[TaggedToken], found: Sequence[TaggedToken]
) -> Iterator[tuple[Sequence[TaggedToken], Sequence[TaggedToken]]]:
    """The shortest runs of tokens that cover the same text."""
    starts, ends, lead = [0, 0], [0, 0], 0
    while ends[0] < len(gold) or lead:
        side = int(lead > 0)
        lead += len(_letters((gold, found)[side][ends[side]])) * (-1 if side else 1)
        ends[side] += 1
        if not lead:
            yield gold[starts[0] : ends[0]], found[starts[1] : ends[1]]
            starts = ends.copy()


def _paired(
    gold: Sequence[TaggedToken], found: Sequence[TaggedToken]
) -> Iterator[tuple[TaggedWord, TaggedWord]]:
    """Whole tokens pair by their place; the words of split ones, by their forms."""
    own, other = ([word for token in side for word in token.words] for side in (gold, found))
    if len(own) == len(other) == 1:
        yield own[0], other[0]
    elif len(own) + len(other) > len(gold) + len(found):
        a, b = ([word.form.lower() for word in side] for side in (own, other))
        for i, j, size in SequenceMatcher(None, a, b, autojunk=False).get_matching_blocks():
            yield from zip(own[i : i + size], other[j : j + size], strict=True)


def text_scores(
    gold_sentences: Sequence[Sequence[TaggedToken]],
    found_sentences: Sequence[Sequence[TaggedToken]],
) -> TextScores:
    gold, found = (list(chain.from_iterable(side)) for side in (gold_sentences, found_sentences))
    texts = ["".join(map(_letters, side)) for side in (gold, found)]
    if texts[0] != texts[1] or not gold:
        at = len(commonprefix(texts))
        message = gettext_noop("The two texts differ: the gold has “%(gold)s” for “%(found)s”.")
        raise InputError(message, gold=texts[0][at : at + _SHOWN], found=texts[1][at : at + _SHOWN])
    stretches = list(_stretches(gold, found))
    pairs = [pair for both in stretches for pair in _paired(*both)]
    words = sum(len(token.words) for token in (*gold, *found))

    def f1(value: Callable[[TaggedWord], str]) -> float | None:
        """A word to which the gold gives no value cannot be wrong."""
        if not any(value(word) for token in gold for word in token.words):
            return None
        return 2 * sum(value(own) in ("", value(other)) for own, other in pairs) / words

    return TextScores(
        2 * sum(len(own) == len(other) == 1 for own, other in stretches) / (len(gold) + len(found)),
        2 * len(pairs) / words,
        f1(lambda word: word.tag),
        f1(lambda word: word.lemma),
    )
