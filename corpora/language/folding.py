"""Normalisation, done once at import, and the two degrees of folding that serve look-up."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import regex

# These three scan whole files, which `re` does five times faster than `regex`.
_LINE_END = re.compile(r"[\r\x0b\x0c\x85\u2028](?:(?<=\r)\r{0,9}\n)?")
# Controls and non-characters, which XML forbids, and leftovers of typesetting.
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ufeff\ufffe\uffff]")
_DIRECTION_MARK = r"[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]"
# Between spaces, a direction mark belongs to no word.
_LONE_MARKS = re.compile(rf"{_DIRECTION_MARK}(?<!\S.){_DIRECTION_MARK}*+(?!\S)")
_ARABIC_VOWELS_AND_FORMATTING = regex.compile(r"[\u064b-\u065f\u0670\u0640\p{Cf}]")
_ACCENTS = regex.compile(r"[\u0300-\u036f\u0653-\u0655]")
_TYPING_VARIANTS = str.maketrans("’ʼیکٱ٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹", "''يكا" + "0123456789" * 2)
_TYPING_VARIANT = regex.compile(f"[{''.join(map(chr, _TYPING_VARIANTS))}]")
# Presentation forms of Arabic vowels, and spacing accents: NFKC would make a space of each.
_LONE_VOWELS = regex.compile(r"[\ufe70-\ufe7f\ufc5e-\ufc63¨¯´¸˘-˝‗‾゛゜᾽᾿-῁῍-῏῝-῟῭΅´῾΄΅ͺ]")
_LETTER_VARIANTS = str.maketrans({"œ": "oe", "æ": "ae", "ى": "ي"})
_CACHED_WORDS = 1 << 17


def normalise(text: str) -> str:
    """NFC, with \\n for every line end and no control characters."""
    text = _LINE_END.sub("\n", text.replace("\u2029", "\n\n"))
    return unicodedata.normalize("NFC", _LONE_MARKS.sub("", _INVISIBLE.sub("", text)))


@lru_cache(_CACHED_WORDS)
def bare(word: str) -> str:
    """Undo how a word was typed, keeping its case and accents.

    >>> bare("l’été"), bare("كِتَـاب")
    ("l'été", 'كتاب')
    """
    return word if word.isascii() else _untyped(word) or word


def all_bare(words: Sequence[str]) -> list[str]:
    """`bare` of each word, many times faster. No word may hold a line break."""
    plain = _untyped("\n".join(words)).split("\n") if words else []
    return [own or word for own, word in zip(plain, words, strict=True)]


def _untyped(text: str) -> str:
    text = unicodedata.normalize("NFKC", _LONE_VOWELS.sub("", text))
    text = _ARABIC_VOWELS_AND_FORMATTING.sub("", text)
    return _TYPING_VARIANT.sub(lambda found: found[0].translate(_TYPING_VARIANTS), text)


@lru_cache(_CACHED_WORDS)
def fold(word: str) -> str:
    """Also drop case, accents, ligatures, and the differences between alef and yeh forms.

    >>> fold("Œuvrés"), fold("إلى")
    ('oeuvres', 'الي')
    """
    if word.isascii():
        return word.lower()
    letters = _ACCENTS.sub("", unicodedata.normalize("NFD", bare(word).casefold()))
    return unicodedata.normalize("NFC", letters).translate(_LETTER_VARIANTS) or word


def one_line(text: str) -> str:
    """Normalised, with single spaces for all runs of white space."""
    if text.isprintable():  # as nearly all is
        return " ".join(unicodedata.normalize("NFC", text).split())
    return " ".join(normalise(text.encode(errors="replace").decode()).split())
