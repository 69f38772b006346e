"""Turns an uploaded file's bytes into normalised text, or says why they are not text."""

import chardet

from corpora.language.errors import InputError, TooLarge, gettext_noop
from corpora.language.folding import normalise

MEGABYTE = 1_000_000
# Two million words take 12 MB in English, and 25 MB in UTF-16.
LARGEST_DOCUMENT = 50 * MEGABYTE

# A short text fits several code pages; its language rules most of them out.
_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "ascii"]
_ENCODINGS = {
    **dict.fromkeys(
        ("en", "fr", "es", "it"), (*_UNICODE, "cp1252", "iso8859-15", "mac-roman", "cp850")
    ),
    "ar": (*_UNICODE, "cp1256", "iso8859-6"),
}


def check_size(size: int, limit: int = LARGEST_DOCUMENT) -> None:
    """Refuse a document whose files, together, are past the limit."""
    if size > limit:
        raise TooLarge(
            gettext_noop("Too large: %(size).1f MB, and this may have %(limit)d MB at most."),
            size=size / MEGABYTE,
            limit=limit // MEGABYTE,
        )


def decode(content: bytes, name: str, language: str, may_be_blank: bool = False) -> str:
    found = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS.get(language)
    )
    if not found["encoding"]:
        raise InputError(
            gettext_noop("%(name)s is a binary file (%(kind)s), not text. Save it as plain text."),
            name=name,
            kind=found["mime_type"],
        )
    try:
        text = normalise(content.decode(found["encoding"]))
    except UnicodeDecodeError as error:
        raise InputError(
            gettext_noop("%(name)s is damaged: byte %(offset)d is not valid %(encoding)s."),
            name=name,
            offset=error.start,
            encoding=found["encoding"],
        ) from error
    if not text.strip() and not (may_be_blank and text):
        raise InputError(gettext_noop("%(name)s is empty."), name=name)
    return text


def lines_of(text: str) -> list[str]:
    """Blank lines are kept, since formats that pair lines count them."""
    return text.removesuffix("\n").split("\n")
