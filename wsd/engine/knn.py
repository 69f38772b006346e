"""The method `knn` of Chen, Haddara, Kraif, Moreau de Montcheuil and El-Bèze, section 3."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import count
from random import Random
from typing import NamedTuple

import numpy as np

from corpora.language.folding import fold
from tagging.engine.hashing import Floats, Integers
from wsd.engine.dice import Dice
from wsd.engine.ili import senses_of
from wsd.engine.inventory import Inventory
from wsd.engine.passage import Choice, Passage

NEIGHBOURS, WINDOW = 7, 3  # the paper gives neither
KEPT_TAGS = {"NOUN", "ADJ", "VERB", "ADV", "PROPN", "ADP", "NUM"}
GAP = ""  # a word of the context that has no translation
OWN = "own"  # names the word's own context, among those projected into other languages
_MONTHS = """
    january february march april may june july august september october november december
    janvier février mars avril mai juin juillet août septembre octobre novembre décembre
    enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
    gennaio febbraio aprile maggio giugno luglio settembre ottobre dicembre
    يناير فبراير مارس أبريل مايو يونيو يوليو أغسطس سبتمبر أكتوبر نوفمبر ديسمبر
    محرم رجب شعبان رمضان شوال جمادى
"""
_DAYS = """
    monday tuesday wednesday thursday friday saturday sunday
    lundi mardi mercredi jeudi vendredi samedi dimanche
    lunes martes miércoles jueves viernes sábado domingo
    lunedì martedì mercoledì giovedì venerdì sabato domenica
    ثلاثاء أربعاء خميس جمعة سبت
"""
_REDUCTIONS = {
    fold(word): name for name, own in (("MONTH", _MONTHS), ("DAY", _DAYS)) for word in own.split()
}
_OUTSIDE, _UNMATCHED = -1, -2

Context = tuple[str | None, ...]  # centred on the word; None beyond its sentence


class Example(NamedTuple):
    contexts: dict[str, Context]  # OWN, and by language
    translations: dict[str, str]  # the word's linked lemma, by language
    sense: str = ""


def reduced(lemma: str, tag: str) -> str:
    """
    >>> reduced("March", "PROPN"), reduced("march", "VERB"), reduced("eighty", "NUM")
    ('MONTH', 'march', 'CD')
    """
    if tag == "NUM":
        return "CD"
    return (
        _REDUCTIONS.get(fold(lemma), lemma.lower()) if tag in ("NOUN", "PROPN") else lemma.lower()
    )


def example_at(passage: Passage, word: int, sense: str = "") -> Example:
    sentence = passage.sentence[word]
    start, end = passage.sentence.searchsorted([sentence, sentence + 1]).tolist()
    before, after = (
        [at for at in own if passage.tags[at] in KEPT_TAGS][:WINDOW]
        for own in (range(word - 1, start - 1, -1), range(word + 1, end))
    )
    padding = [None] * WINDOW
    places = [*(before + padding)[WINDOW - 1 :: -1], word, *(after + padding)[:WINDOW]]

    def term(at: int | None) -> str | None:
        return None if at is None else reduced(passage.lemmas[at], passage.tags[at])

    def linked(at: int, language: str) -> int | None:
        others = (o for o in passage.linked.get(at, ()) if passage.languages[o] == language)
        return min(others, key=lambda o: (passage.tags[o] not in KEPT_TAGS, o), default=None)

    own = list(map(term, places))
    own[WINDOW] = passage.forms[word].lower()
    found = Example({OWN: tuple(own)}, {}, sense)
    for language in {t.language for k, t in enumerate(passage.texts) if k != passage.text[word]}:
        images = (None if at is None else term(linked(at, language)) or GAP for at in places)
        found.contexts[language] = tuple(images)
        other = linked(word, language)
        found.translations[language] = "" if other is None else passage.lemmas[other]
    return found


def similarities(context: Integers, others: Integers) -> Floats:
    """The paper's Simil(C, C') of one context with many: (width,) and (examples, width)."""
    is_word = context >= 0
    same = (others == context) & is_word
    padded = np.pad(others, ((0, 0), (1, 1)), constant_values=_OUTSIDE)
    shifted = ((padded[:, :-2] == context) | (padded[:, 2:] == context)) & is_word
    terms = np.where(same, 1, shifted / 2) * (others != _OUTSIDE)
    return np.asarray(terms.sum(axis=1) ** 2, np.float32)


class Classifier:
    """For one lemma."""

    def __init__(self, examples: Sequence[Example]) -> None:
        # Ties go to the earlier example, so their order must say nothing of their senses.
        examples = Random(0).sample(examples, len(examples))
        self._senses = [example.sense for example in examples]
        self._shares = {s: n / len(examples) for s, n in Counter(self._senses).most_common()}
        terms: dict[str | None, int] = defaultdict(
            count().__next__, {None: _OUTSIDE, GAP: _UNMATCHED}
        )
        absent = (None,) * (2 * WINDOW + 1)
        self._contexts = {
            name: np.array([[terms[t] for t in e.contexts.get(name, absent)] for e in examples])
            for name in {name for example in examples for name in example.contexts}
        }
        self._terms = dict(terms)

    def scores(self, example: Example, languages: Collection[str] = ()) -> dict[str, float]:
        """Sc(s). The contexts projected into `languages` add their similarities to its own."""
        total = np.zeros(len(self._senses), np.float32)
        for name in {OWN, *languages} & self._contexts.keys() & example.contexts.keys():
            numbers = [self._terms.get(term, _UNMATCHED) for term in example.contexts[name]]
            total += similarities(np.array(numbers), self._contexts[name])
        found = dict(self._shares)
        for at in np.argsort(-total, kind="stable")[:NEIGHBOURS].tolist():
            found[self._senses[at]] += float(total[at])
        return found

    def best(self, example: Example, languages: Collection[str] = ()) -> str:
        scores = self.scores(example, languages)
        return max(scores, key=scores.__getitem__)


def informative_languages(dice: Dice, language: str, lemma: str, example: Example) -> list[str]:
    return [
        code
        for code, other in example.translations.items()
        if dice.is_informative((language, lemma), code, other)
    ]


Key = tuple[str, str, str]  # language, lemma, tag


def examples_in(passage: Passage, labels: Mapping[int, str]) -> Iterator[tuple[Key, Example]]:
    for word, sense in labels.items():
        if sense:
            key = passage.languages[word], passage.lemmas[word], passage.tags[word]
            yield key, example_at(passage, word, sense)


def by_lemma(examples: Iterable[tuple[Key, Example]]) -> dict[Key, list[Example]]:
    found: dict[Key, list[Example]] = {}
    for key, example in examples:
        found.setdefault(key, []).append(example)
    return found


def choose(
    inventory: Inventory,
    passage: Passage,
    classifiers: Mapping[Key, Classifier],
    bilingual: bool,
    dice: Dice | None = None,
) -> Iterator[Choice]:
    """A lemma that has no examples is left with p(s), which then comes from the inventory."""
    for word, key in enumerate(zip(passage.languages, passage.lemmas, passage.tags, strict=True)):
        if key in classifiers:
            example = example_at(passage, word)
            languages = list(example.translations) if bilingual else []
            if dice:
                languages = informative_languages(dice, key[0], key[1], example)
            scores = classifiers[key].scores(example, languages)
        else:
            scores = senses_of(inventory, passage, word)
        if scores:
            best, *rest = sorted(scores, key=lambda sense: -scores[sense])
            yield Choice(word, best, scores[best] / sum(scores.values()), *rest[:1])
