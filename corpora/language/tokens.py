"""Splits a sentence into tokens, as they are written. Clitics are the tagger's business."""

from functools import cache

import regex

from corpora.language.abbreviations import abbreviations
from corpora.language.typed import spans_as_typed
from corpora.language.values import Span

# Scripts written without spaces: each character is a token.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}\p{{Cf}}]--[{_UNSPACED}]]"
_PLAIN_LETTER = "[a-zA-Zà-öø-ÿء-ي]"
_FRENCH_PRONOUN = (
    r"-(?:t-)?(?:je|tu|ils?|elles?|on|nous|vous|ce|moi|toi|lui|leur|les?|la|y|en)"
    rf"(?!{_LETTER}|-(?:mêmes?|[^lmtnvye]))"
)
# English cuts compounds at their hyphens, as Universal Dependencies does, but not after these.
_ENGLISH_PREFIXES = (
    "[aeux]|anti|arch|bi|co|counter|cross|de|eco|ex|extra|inter|intra|macro|mega|micro|mid|mini|mis"
    "|multi|neo|non|over|pan|para|post|pre|pro|pseudo|quasi|re|semi|sub|super|tri|ultra|un|uni|vice"
)
_ENGLISH_HYPHEN = (
    rf"(?i:(?<=\b(?:{_ENGLISH_PREFIXES})-)|(?<=\bto-)(?=day|morrow|night)|(?<=\bgood-)(?=bye?\b))"
    r"|(?<=\d\d\d-)(?=\d\d\d-|(?![12])\d{4}\b)|(?<=\d-\d+-)"
)
_ADDRESS = (
    r"(?:https?://|www\.)[^\s<>\"]*[\w/]"
    r"|[\w.+\-]{1,64}+@\w++(?:[.\-]\w++)*+"
    r"|[\w\-]{1,64}+\.(?:com|org|net|edu|gov|docx?|xlsx?|pdf|html?)\b"
)
_SIGNS = r"\.{2,}|[!?]{2,}|[:;]-?[()DP](?=\s|$)(?<=\s\S+)|([*_\-=<>+~$'’])\1+"
_FRENCH_ELISION = r"(?:[cdjlmnst]|qu|(?:jus|lors|puis|quoi)qu)['’]"
# Tried before the general rule for words.
_OWN_TOKENS = {
    "fr": rf"(?i:rendez-vous|c['’]est-à-dire|n°|{_FRENCH_ELISION}|{_FRENCH_PRONOUN})",
    "it": rf"{_LETTER}++['’](?={_LETTER})|(?i:po|de|a|co|ne|da|que|be|e|[dls]|\w*ll)['’]",
}
# What may join two runs of letters into one token.
_JOINERS = {
    "fr": rf"(?i:(?!{_FRENCH_PRONOUN}|-[mtl]['’]))[-'’]",
    "en": rf"['’]|-(?:{_ENGLISH_HYPHEN})",
    "it": "-",
    "ar": "['’]",
}


@cache
def _token_pattern(language: str) -> regex.Pattern[str]:
    known = abbreviations(language)

    def any_of(words: frozenset[str]) -> str:
        return "|".join(map(regex.escape, sorted(words, key=len, reverse=True)))

    joiner = _JOINERS.get(language, "[-'’]")
    # A sentence's last full stop is punctuation, even after "etc".
    inner_stop = r"\.(?!\.|\W*$)"
    abbreviated = (
        rf"(?=[\p{{L}}\-]{{1,6}}+\.)(?:(?i:{any_of(known.titles | known.other)}){inner_stop}"
        rf"|(?:\p{{L}}(?:\.\p{{L}})+|\p{{Lu}}){inner_stop}"
        rf"|(?i:{any_of(known.before_number)})\.(?=\s\d))"
    )
    alternatives = [
        rf"{_PLAIN_LETTER}++(?=\s|$)",  # most tokens, and so first for speed
        rf"(?=[^\s.:@]{{0,64}}+[.:@]\S)(?:{_ADDRESS})",
        abbreviated,
        _OWN_TOKENS.get(language),
        r"\d{1,2}/\d{1,2}/\d{2,4}|\d++(?:[.,:٫٬،]\d++)++",
        rf"{_LETTER}++(?:(?:{joiner}){_LETTER}++)*+",
        rf"(?:{_SIGNS}|\S)[\p{{M}}\p{{Cf}}]*+",
    ]
    return regex.compile("|".join(filter(None, alternatives)), regex.VERSION1)


def token_spans(sentence: str, language: str) -> list[Span]:
    """Every character but white space is in exactly one token.

    >>> text = "Qu'a-t-il vu, M. Fogg?"
    >>> [text[start:end] for start, end in token_spans(text, "fr")]
    ["Qu'", 'a', '-t-il', 'vu', ',', 'M.', 'Fogg', '?']
    """
    tokens = _token_pattern(language).finditer

    def find(text: str) -> list[Span]:
        return [token.span() for token in tokens(text)]

    return spans_as_typed(sentence, find) if language == "ar" else find(sentence)
