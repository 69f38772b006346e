"""Language codes."""

from functools import cache

import langcodes
import regex

from corpora.language.errors import InputError, gettext_noop
from corpora.language.folding import fold

TAGGED_LANGUAGES = ("en", "fr", "es", "it", "ar")
_RIGHT_TO_LEFT_SCRIPTS = {"Arab", "Hebr", "Syrc", "Thaa", "Nkoo", "Adlm"}


_NAMES = {
    name: code
    for code, names in {
        "en": "english anglais ingles inglese الانجليزية انجليزي eng",
        "fr": "french francais frances francese الفرنسية فرنسي fra fre",
        "es": "spanish espagnol espanol spagnolo castellano الاسبانية اسباني spa",
        "it": "italian italien italiano الايطالية ايطالي ita",
        "ar": "arabic arabe arabo العربية عربي ara",
        "de": "german deutsch allemand aleman tedesco deu ger",
        "pt": "portuguese portugues portugais portoghese por",
        "nl": "dutch nederlands",
        "ru": "russian",
        "zh": "chinese",
        "ja": "japanese",
        "ca": "catalan",
        "cs": "czech",
        "sv": "swedish",
        "pl": "polish",
        "tr": "turkish",
        "el": "greek",
        "la": "latin",
    }.items()
    for name in (code, *names.split())
}
_TAG = regex.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]{2,8}){0,2}")
_NOT_LANGUAGES = {"id", "no", "nr", "to"}  # as a column's name


def named_language(written: str, only_common: bool = False, any_code: bool = False) -> str:
    """The code of a language that is named in a header or a file's name, or empty.

    >>> [named_language(each) for each in ("FR", "fr-CA", "Français", "French (Canada)", "id")]
    ['fr', 'fr', 'fr', 'fr', '']
    """
    text = fold(written.partition("(")[0].strip())
    code = found[1] if (found := _TAG.fullmatch(text)) and not only_common else text
    if code in _NAMES or only_common or not found:
        return _NAMES.get(code, "")
    is_meant = any_code or (len(code) == 2 and code not in _NOT_LANGUAGES)
    return (
        (langcodes.get(code).prefer_macrolanguage().language or "")
        if is_meant and langcodes.tag_is_valid(code)
        else ""
    )


def language_code(written: str) -> str:
    """The shortest standard code: "FR", "fra", "fr-CA" and "French" are all "fr"."""
    code = named_language(written, any_code=True)
    if not code.isalpha():
        raise InputError(
            gettext_noop("“%(written)s” is not a language code. Use one like en, fr, ar or de."),
            written=written[:40],
        )
    return code


@cache
def direction(code: str) -> str:
    """The value of HTML's `dir` for a language."""
    return "rtl" if langcodes.get(code).maximize().script in _RIGHT_TO_LEFT_SCRIPTS else "ltr"
