"""The value types that readers, engines and the database exchange."""

from enum import StrEnum
from typing import NamedTuple

Span = tuple[int, int]

UPOS_CODES = (
    *("NOUN", "PROPN", "VERB", "AUX", "ADJ", "ADV", "PRON", "DET", "ADP", "CCONJ", "SCONJ"),
    *("PART", "NUM", "INTJ", "PUNCT", "SYM", "X"),
)


class Aside(StrEnum):
    """Why a passage is kept, but not treated as the book's text."""

    LICENCE = "licence"
    CREDITS = "credits"
    CONTENTS = "contents"
    NOTE = "note"
    ILLUSTRATION = "illustration"
    ORNAMENT = "ornament"
    PAGE = "page"  # its number, or a running head
    OTHER = "other"  # by a person


class MarkKind(StrEnum):
    EMPHASIS = "emphasis"
    CALL = "call"


class Mark(NamedTuple):
    """Markup taken out of the text: an emphasised span, or a note call (empty, with a label)."""

    kind: str
    start: int
    end: int
    label: str = ""


class Passage(NamedTuple):
    """A paragraph or a sentence."""

    text: str
    marks: tuple[Mark, ...] = ()
    heading: bool = False
    aside: str = ""


class Word(NamedTuple):
    """A word and the span of its token. The words of one token (de, le in "du") share the span."""

    id: int
    start: int
    end: int
    form: str


class TaggedWord(NamedTuple):
    """The tag and the lemma are empty where nobody gave one."""

    form: str
    tag: str
    lemma: str = ""


class TaggedToken(NamedTuple):
    written: str
    words: tuple[TaggedWord, ...]
