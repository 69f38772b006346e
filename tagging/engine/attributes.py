"""What can be told of a word without its context. Models see words only through this."""

import unicodedata
from collections.abc import Sequence
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from corpora.language.folding import all_bare
from corpora.language.kernels import kernel
from tagging.engine import roots
from tagging.engine.hashing import (
    Integers,
    Letters,
    combined,
    hash_span,
    hash_words,
    letters_of,
    mix,
)
from tagging.engine.spelling import modernised
from tagging.engine.word_list import Entries, keys_of, word_list


class Attribute(IntEnum):
    """Stored models name these by number: add at the end, and change none."""

    NONE = 0
    FORM = auto()
    KEY = auto()
    SUFFIX1 = auto()
    SUFFIX2 = auto()
    SUFFIX3 = auto()
    SUFFIX4 = auto()
    PREFIX1 = auto()
    PREFIX2 = auto()
    PREFIX3 = auto()
    PREFIX4 = auto()
    SHAPE = auto()
    LENGTH = auto()
    SKELETON = auto()
    STEM = auto()
    STEM_PARTS = auto()
    LEMMA = auto()
    LEMMA_PARTS = auto()
    OWN_PARTS = auto()
    PARADIGM = auto()
    INFLECTION = auto()
    PROBES = auto()
    PATTERN = auto()
    ROOTEDNESS = auto()
    # The rest depend on the model, or on the word's place.
    SEEN_TAGS = auto()
    SEEN_STEM_TAGS = auto()
    HINT = auto()
    AFFIXES = auto()
    PROCLITICS = auto()
    ENCLITICS = auto()


A = Attribute
_LONGEST_AFFIX = 4
_LONGEST_LENGTH = 12
_ARABIC_ARTICLE = (ord("ا"), ord("ل"))
_ARABIC_ENDINGS = tuple(ord(a) << 16 | ord(b) for a, b in ("ات", "ون", "ين", "ان", "ية", "يا"))
_ARABIC_SHORT_ENDINGS = tuple(map(ord, "ةاي"))
_ARABIC_SERVILE = tuple(map(ord, "اتسلمنهوية"))
_SHORTEST_STEM = 3


class Description(NamedTuple):
    """Of some distinct words."""

    bare: list[str]
    spellings: list[str]  # bare, and in today's spelling
    table: Integers  # (words, attributes)
    entries: Entries
    matches: roots.Matches | None  # for Arabic


def describe(words: Sequence[str], language: str, respell: bool = True) -> Description:
    listed = word_list(language)
    spellings = plain = all_bare(words)
    letters, keys = letters_of(spellings), letters_of(keys_of(spellings))
    entries = listed.entries(hash_words(keys))
    unlisted = (plain[index] for index in (entries.lemma == 0).nonzero()[0])
    if respell and (today := modernised(unlisted, language)):
        spellings = [today.get(word, word) for word in spellings]
        letters, keys = letters_of(spellings), letters_of(keys_of(spellings))
        entries = listed.entries(hash_words(keys))
    # A Persian keyboard has one letter for both, so no tag may hang on the difference.
    forms = letters._replace(codes=np.where(letters.codes == ord("ى"), ord("ي"), letters.codes))
    table = np.zeros((len(words), len(Attribute)), np.int64)
    _spell_out(forms, _kinds(forms), keys, table)
    stems = listed.entries(table[:, A.STEM])
    table[:, A.STEM_PARTS] = combined(stems.own_parts, stems.lemma_parts, np.sign(stems.lemma))
    table[:, A.LEMMA] = entries.lemma_key
    table[:, A.LEMMA_PARTS] = 2 * entries.lemma_parts + np.sign(entries.lemma)
    table[:, A.OWN_PARTS] = entries.own_parts
    table[:, A.PARADIGM] = entries.paradigm
    table[:, A.INFLECTION] = entries.inflection
    table[:, A.PROBES] = entries.probes
    matches = roots.match(forms, entries.root) if language == "ar" else None
    if matches and len(matches.roots):
        best = roots.heaviest(matches.starts, matches.weights)
        has_root = best >= 0
        table[:, A.PATTERN] = roots.pattern_columns()[0][matches.patterns[best]] * has_root
        commonness = np.log(roots.base().root_weights[matches.roots[best]]) // 2
        table[:, A.ROOTEDNESS] = np.where(has_root, commonness, -99)
    return Description(plain, spellings, table, entries, matches)


def _kinds(letters: Letters) -> Integers:
    """For each letter: X, x, a for one without case, 0 for a digit; else its kind of sign."""
    present = np.zeros(letters.codes.max(initial=0) + 1, np.int64)
    present[letters.codes] = 1
    for code in present.nonzero()[0].tolist():
        own = chr(code)
        kinds = zip(
            (own.isupper(), own.islower(), own.isalpha(), own.isdigit()), "Xxa0", strict=True
        )
        sign = own if own in "-'." else unicodedata.category(own)[0]
        present[code] = ord(next((kind for holds, kind in kinds if holds), sign))
    return present[letters.codes]


@kernel
def _spell_out(forms: Letters, kinds: Integers, keys: Letters, table: Integers) -> None:
    """Fill in the attributes that are read off a word's letters."""
    for word in range(len(table)):
        row = table[word]
        start, end = forms.starts[word], forms.starts[word + 1]
        row[A.FORM.value] = hash_span(forms.codes, start, end)
        shape = 0
        for place in range(start, end):
            if place < start + 2 or kinds[place] != kinds[place - 1]:
                shape = mix(shape, kinds[place])
        row[A.SHAPE.value], row[A.LENGTH.value] = shape, min(end - start, _LONGEST_LENGTH)
        codes, start, end = keys.codes, keys.starts[word], keys.starts[word + 1]
        row[A.KEY.value] = hash_span(codes, start, end)
        for length in range(1, _LONGEST_AFFIX + 1):
            row[A.SUFFIX1.value + length - 1] = hash_span(codes, max(end - length, start), end)
            row[A.PREFIX1.value + length - 1] = hash_span(codes, start, min(start + length, end))
        skeleton = 0
        for place in range(start, end):
            skeleton = mix(skeleton, codes[place] if codes[place] in _ARABIC_SERVILE else 1)
        row[A.SKELETON.value] = skeleton
        row[A.STEM.value] = _stem_hash(keys, start, end)


@kernel
def _stem_hash(keys: Letters, start: int, end: int) -> int:
    """An Arabic word without its article and ending; of a compound, its last part."""
    codes = keys.codes
    for place in range(start, end - 1):
        if codes[place] == ord("-"):
            start = place + 1
    if end - start > _SHORTEST_STEM and (codes[start], codes[start + 1]) == _ARABIC_ARTICLE:
        start += 2
    if (
        end - start > _SHORTEST_STEM + 1
        and (codes[end - 2] << 16 | codes[end - 1]) in _ARABIC_ENDINGS
    ):
        end -= 2
    elif end - start > _SHORTEST_STEM and codes[end - 1] in _ARABIC_SHORT_ENDINGS:
        end -= 1
    return hash_span(codes, start, end)
