"""How well a tagger learns from some sentences, by cross-validation."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple, TypedDict

import numpy as np

from corpora.language.values import TaggedWord
from tagging.engine.model_file import Model
from tagging.engine.tagger import Tagger
from tagging.engine.training import blank_model, forms_of, train_tags
from tagging.methods import HMM, HMM_PATTERNS

FOLDS = 5
# Once so many words have been tested, further folds would move no figure by much.
ENOUGH_WORDS = 10_000
CURVE_SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)
_MODEL = "model"


class Example(NamedTuple):
    words: Sequence[TaggedWord]
    hints: Sequence[str] = ()

    @property
    def is_whole(self) -> bool:
        return all(word.tag for word in self.words)


class Tally(TypedDict):
    """Known words are those that the training sentences have."""

    known: int
    known_right: int
    unknown: int
    unknown_right: int


class Assessment(TypedDict):
    tallies: dict[str, Tally]  # for "model", and for the paper's two methods
    confusions: list[tuple[str, str, int]]  # the right tag, the model's, and how often
    curve: list[tuple[int, float]]  # tagged words trained on, and accuracy


def _hints(model: Model, examples: Sequence[Example]) -> list[str] | None:
    return list(chain.from_iterable(e.hints for e in examples)) if model.takes_hints else None


def tags_by(model: Model, examples: Sequence[Example]) -> list[str]:
    return Tagger(model).tags(forms_of([each.words for each in examples]), _hints(model, examples))


def _trained(start: Model, examples: Sequence[Example]) -> Model:
    return train_tags(start, [each.words for each in examples], _hints(start, examples))


def _tagged_words(examples: Sequence[Example]) -> list[TaggedWord]:
    return [word for each in examples for word in each.words if word.tag]


def assess(
    start: Model, examples: Sequence[Example], report: Callable[[float], None] = lambda _: None
) -> Assessment | None:
    """Only whole sentences are tested: single corrections are no fair sample. None if too few."""
    whole = [at for at, each in enumerate(examples) if each.is_whole]
    if len(whole) < 2:
        return None
    # In stretches, since neighbouring sentences share their rare words.
    folds = np.array_split(whole, min(FOLDS, len(whole)))[::-1]
    counts = {name: Counter[str]() for name in (_MODEL, HMM, HMM_PATTERNS)}
    confusions, curve, tested = Counter[tuple[str, str]](), np.zeros((len(CURVE_SHARES), 2)), 0
    for fold in (set(each.tolist()) for each in folds):
        test = [examples[at] for at in sorted(fold)]
        rest = [each for at, each in enumerate(examples) if at not in fold]
        gold, known = _tagged_words(test), {word.form for word in _tagged_words(rest)}
        for step, share in enumerate(CURVE_SHARES):
            part = rest[: max(round(share * len(rest)), 1)]
            found = tags_by(_trained(start, part), test)
            right = sum(word.tag == tag for word, tag in zip(gold, found, strict=True))
            curve[step] += len(_tagged_words(part)) * len(gold), right
            report(max(tested / ENOUGH_WORDS, step / len(CURVE_SHARES) / FOLDS))
        confusions.update(zip((word.tag for word in gold), found, strict=True))
        paper = _trained(blank_model(start.language, method=HMM), rest)
        guesses = {name: tags_by(paper._replace(method=name), test) for name in (HMM, HMM_PATTERNS)}
        for name, tags in (guesses | {_MODEL: found}).items():
            for word, tag in zip(gold, tags, strict=True):
                kind = "known" if word.form in known else "unknown"
                counts[name].update([kind, f"{kind}_right"][: 1 + (word.tag == tag)])
        tested += len(gold)
        if tested >= ENOUGH_WORDS:
            break
    return Assessment(
        tallies={name: _tally(own) for name, own in counts.items()},
        confusions=[(*pair, count) for pair, count in confusions.most_common()],
        curve=list({round(words): right for words, right in (curve / tested).tolist()}.items()),
    )


def _tally(counts: Counter[str]) -> Tally:
    return Tally(
        known=counts["known"],
        known_right=counts["known_right"],
        unknown=counts["unknown"],
        unknown_right=counts["unknown_right"],
    )
