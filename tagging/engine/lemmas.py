"""Lemmas: from the training text, else from simplemma where it fits the tag, else by analogy."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import islice

import simplemma

from corpora.language.folding import bare
from corpora.language.values import TaggedWord

LONGEST_ENDING = 4
RULES_PER_ENDING = 4
INFLECTED_TAGS = {"NOUN", "VERB", "AUX", "ADJ"}

# Cut this start, add that one; cut this end, add that one.
Rule = tuple[str, str, str, str]
LemmaTable = dict[str, dict[str, str]]  # tag -> form -> lemma


def learn_lemmas(words: Iterable[TaggedWord]) -> LemmaTable:
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for word in words:
        if word.lemma != "_":
            counts[word.tag, _key(word.form, word.tag)][bare(word.lemma)] += 1
    table: LemmaTable = defaultdict(dict)
    for (tag, form), lemmas in counts.items():
        table[tag][form] = lemmas.most_common(1)[0][0]
    return dict(table)


def _key(form: str, tag: str) -> str:
    word = bare(form)
    if tag == "PRON":
        word = word.removeprefix("-t").removeprefix("-") or word  # French "a-t-il", "dis-le"
    return word if tag in ("PROPN", "NUM", "X") else word.lower()


def _rule(form: str, lemma: str, at_both_ends: bool) -> Rule:
    start, lemma_start, length = 0, 0, 0
    if at_both_ends:
        start, lemma_start, length = SequenceMatcher(None, form, lemma).find_longest_match()
    else:
        while form[length : length + 1] == lemma[length : length + 1] != "":
            length += 1
    return form[:start], lemma[:lemma_start], form[start + length :], lemma[lemma_start + length :]


class Lemmatiser:
    def __init__(self, table: LemmaTable, language: str) -> None:
        self._language = language
        self._words = table
        self._has_prefixes = language == "ar"
        self._lemmas = {tag: set(forms.values()) for tag, forms in self._words.items()}
        rules: dict[tuple[str, str], Counter[Rule]] = defaultdict(Counter)
        for tag in INFLECTED_TAGS:
            for form, lemma in self._words.get(tag, {}).items():
                rule = _rule(form, lemma, self._has_prefixes)
                for ending in _endings(form):
                    rules[tag, ending][rule] += 1
        self._rules = {key: [rule for rule, _ in seen.most_common()] for key, seen in rules.items()}

    def lemma(self, form: str, tag: str) -> str:
        """The tag decides: "saw" is "see" as a verb, and "saw" as a noun."""
        word = _key(form, tag)
        if listed := self._words.get(tag, {}).get(word):
            return listed
        if tag not in INFLECTED_TAGS or not any(map(str.isalpha, word)):
            return word
        known = self._lemmas.get(tag, set())
        analogies = self._analogies(word, tag)
        in_dictionary = self._in_dictionary(word)
        offered = self._offered(word) if in_dictionary else word
        if offered != word and tag == "VERB":
            # simplemma takes a participle to its masculine, and only that to the infinitive.
            return offered if offered in known else self._offered(offered)
        if offered != word and (offered in known or offered in analogies[:1]):
            return offered
        for lemma in analogies:
            if lemma in known or self._in_dictionary(lemma):
                return lemma
        return next(iter(analogies), word) if not in_dictionary or tag == "VERB" else word

    def _offered(self, word: str) -> str:
        return bare(simplemma.lemmatize(word, self._language)).lower()

    def _in_dictionary(self, word: str) -> bool:
        return simplemma.is_known(word, self._language)

    def _analogies(self, word: str, tag: str) -> list[str]:
        """What the rules of words with the same tag and ending make of this one, best first."""
        lemmas: dict[str, None] = {}
        for ending in _endings(word):
            fitting = (
                start + word[len(cut_start) : len(word) - len(cut_end)] + end
                for cut_start, start, cut_end, end in self._rules.get((tag, ending), ())
                if word.startswith(cut_start)
                and word.endswith(cut_end)
                and len(word) > len(cut_start) + len(cut_end) + 1
            )
            lemmas.update(dict.fromkeys(islice(fitting, RULES_PER_ENDING)))
        return list(lemmas)


def _endings(word: str) -> list[str]:
    """Longest first."""
    return [word[-length:] for length in range(min(LONGEST_ENDING, len(word)), 0, -1)]
