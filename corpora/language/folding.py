"""Normalisation, done once at import, and the two degrees of folding that serve look-up."""

import unicodedata
from functools import lru_cache

import regex

_LINE_END = regex.compile(r"\r*\n|[\r\x0b\x0c\x85\u2028]")
# Controls and non-characters, which XML forbids, and leftovers of typesetting.
_INVISIBLE = regex.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ufeff\ufffe\uffff]")
_ARABIC_VOWELS_AND_FORMATTING = regex.compile(r"[\u064b-\u065f\u0670\u0640\p{Cf}]")
_ACCENTS = regex.compile(r"[\u0300-\u036f\u0653-\u0655]")
_TYPING_VARIANTS = str.maketrans("’ʼیکٱ٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹", "''يكا" + "0123456789" * 2)
_LETTER_VARIANTS = str.maketrans({"œ": "oe", "æ": "ae", "ى": "ي"})
_CACHED_WORDS = 1 << 17


def normalise(text: str) -> str:
    """NFC, with \\n for every line end and no control characters."""
    text = _LINE_END.sub("\n", text.replace("\u2029", "\n\n"))
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


@lru_cache(_CACHED_WORDS)
def bare(word: str) -> str:
    """Undo how a word was typed, keeping its case and accents.

    >>> bare("l’été"), bare("كِتَـاب")
    ("l'été", 'كتاب')
    """
    if word.isascii():
        return word
    plain = _ARABIC_VOWELS_AND_FORMATTING.sub("", unicodedata.normalize("NFKC", word))
    return plain.translate(_TYPING_VARIANTS).strip() or word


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
    return " ".join(normalise(text.encode(errors="replace").decode()).split())
