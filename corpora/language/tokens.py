"""Splits a sentence into tokens, as they are written. Clitics are the tagger's business."""

from functools import cache

import regex

from corpora.language.abbreviations import abbreviations
from corpora.language.values import Span

# Scripts written without spaces: each character is a token.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}\p{{Cf}}]--[{_UNSPACED}]]"
_FRENCH_PRONOUN = (
    r"-(?:t-)?(?:je|tu|ils?|elles?|on|nous|vous|ce|moi|toi|lui|leur|les?|la|y|en)"
    rf"(?!{_LETTER}|-(?:mêmes?|[^lmtnvye]))"
)
# Tried before the general rule for words.
_OWN_TOKENS = {
    "fr": rf"(?i:rendez-vous|(?:[cdjlmnst]|qu|(?:jus|lors|puis|quoi)qu)['’]|{_FRENCH_PRONOUN})",
    "it": rf"{_LETTER}++['’](?={_LETTER})|(?i:po|de|a|co|ne|da|que|be|e|[dls]|\w*ll)['’]",
}
# What may join two runs of letters into one token.
_JOINERS = {
    "fr": rf"(?i:(?!{_FRENCH_PRONOUN}|-[mtl]['’]))[-'’]",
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
        abbreviated,
        _OWN_TOKENS.get(language),
        r"\d++(?:[.,:٫٬]\d++)++",
        rf"{_LETTER}++(?:{joiner}{_LETTER}++)*+",
        r"(?:\.{2,}|[*_]{2,}|\S)[\p{M}\p{Cf}]*+",
    ]
    return regex.compile("|".join(filter(None, alternatives)), regex.VERSION1)


def token_spans(sentence: str, language: str) -> list[Span]:
    """Every character but white space is in exactly one token.

    >>> text = "Qu'a-t-il vu, M. Fogg?"
    >>> [text[start:end] for start, end in token_spans(text, "fr")]
    ["Qu'", 'a', '-t-il', 'vu', ',', 'M.', 'Fogg', '?']
    """
    return [token.span() for token in _token_pattern(language).finditer(sentence)]
