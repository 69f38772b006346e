"""Language codes."""

from functools import cache

import langcodes

from corpora.language.errors import InputError, gettext_noop

TAGGED_LANGUAGES = ("en", "fr", "es", "it", "ar")
_RIGHT_TO_LEFT_SCRIPTS = {"Arab", "Hebr", "Syrc", "Thaa", "Nkoo", "Adlm"}


def language_code(written: str) -> str:
    """The shortest standard code: "FR", "fra" and "fr-CA" are all "fr"."""
    tag = written.strip()
    code = langcodes.tag_is_valid(tag) and langcodes.get(tag).prefer_macrolanguage().language
    if not code or not code.isalpha():
        raise InputError(
            gettext_noop("“%(written)s” is not a language code. Use one like en, fr, ar or de."),
            written=written[:40],
        )
    return code


@cache
def direction(code: str) -> str:
    """The value of HTML's `dir` for a language."""
    return "rtl" if langcodes.get(code).maximize().script in _RIGHT_TO_LEFT_SCRIPTS else "ltr"
