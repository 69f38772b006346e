"""Tells a text's language from its commonest words, to propose it and to notice a wrong choice."""

from collections import Counter

import regex

_COMMONEST = {
    "en": "the and of to that was with his which is it for not you this have",
    "fr": "les et des une est dans qui pas pour au avec sur je elle ce du",
    "es": "el los las y por con para su pero como más muy había sus está",
    "it": "il di che e non per della gli è sono nel più anche questo alla",
    "de": "der die und das nicht ist ein zu mit sich den von auf ich",
    "pt": "não uma os do em ao são você muito foi pelo ela dos",
    "nl": "het een van niet dat zijn ik op voor met ook maar",
    "ar": "في من على إلى الى أن عن التي الذي هذا كان ما ثم",
}
_LANGUAGE_OF = {word: code for code, words in _COMMONEST.items() for word in words.split()}
_WORD, _VOWELS = regex.compile(r"\p{L}+"), regex.compile(r"[\u064b-\u0652\u0640]")
_FEWEST, _LEAST_SHARE, _LEAD = 3, 0.06, 2.5


def guess_language(text: str) -> str:
    """Empty unless one language plainly leads.

    >>> guess_language("Il va avec elle dans les bois."), guess_language("Paris, 1873.")
    ('fr', '')
    """
    words = _WORD.findall(_VOWELS.sub("", text.lower()))
    counts = Counter(filter(None, map(_LANGUAGE_OF.get, words)))
    (best, most), (_, second), *_ = [*counts.most_common(2), ("", 0), ("", 0)]
    return best if most >= max(_FEWEST, _LEAST_SHARE * len(words), _LEAD * second) else ""
