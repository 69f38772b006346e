"""What every reader gives: a book, whose sentences may bring words and annotations."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from corpora.language.errors import TooLarge, gettext_noop
from corpora.language.sentences import LONGEST_GIVEN_SENTENCE, split_sentences
from corpora.language.values import UPOS_CODES, Passage, TaggedToken

GENERATOR = "Carmel"
MACHINE, GIVEN, CHECKED = "machine", "given", "checked"
ORIGINS = (MACHINE, GIVEN, CHECKED, "person", "adjudicated")
AS_UPLOADED = ""  # an origin that the file leaves to the uploader's word
BLANK_IDS = "blank ids"  # a book keeps those of its empty sentences, since links may name them

Placed = tuple[int, int, str]  # the span of a word's token, and its form


class Entry(NamedTuple):
    """A sentence."""

    passage: Passage
    starts_paragraph: bool = False
    label: str = ""
    words: list[Placed] | None = None  # None leaves the splitting to Carmel
    given: dict[str, list[list[Any]]] | None = None  # by layer: a word's number, value and origin
    # "unit": its bead's number and origin; "columns": by word number, its line from XPOS to MISC.
    kept: dict[str, Any] | None = None
    deferred: "Deferred | None" = None  # with this, only the passage is filled in


class Deferred(Protocol):
    """A sentence whose words are made when they are needed: they take most of a reader's time."""

    def checked_length(self) -> int:
        """Refuses what `whole` would. Its text is no longer than this."""

    def whole(self) -> Entry: ...


@dataclass
class Book:
    format: str
    paragraphs: list[Passage] = field(default_factory=list)  # which are yet to be split
    entries: list[Entry] = field(default_factory=list)
    language: str = ""
    details: dict[str, str] = field(default_factory=dict)  # title, author, year and so on
    kept: dict[str, Any] = field(default_factory=dict)
    senses: list[tuple[str, str]] = field(default_factory=list)  # lemmas, with concepts of its own
    name: str = ""  # of its file

    def sentences(self) -> Iterator[Entry]:
        for paragraph in self.paragraphs:
            for index, sentence in enumerate(split_sentences(paragraph, self.language)):
                yield Entry(sentence, index == 0)
        yield from self.whole_entries()

    def whole_entries(self) -> Iterator[Entry]:
        return (entry.deferred.whole() if entry.deferred else entry for entry in self.entries)

    def passages(self) -> Iterator[Passage]:
        yield from self.paragraphs
        yield from (entry.passage for entry in self.entries)

    def check(self) -> None:
        for number, entry in enumerate(self.entries, 1):
            if entry.deferred and entry.deferred.checked_length() > LONGEST_GIVEN_SENTENCE:
                entry = entry.deferred.whole()
            if len(entry.passage.text) > LONGEST_GIVEN_SENTENCE and not entry.passage.aside:
                message = gettext_noop(
                    "%(name)s, sentence %(number)d: more than %(limit)d characters."
                )
                raise TooLarge(message, name=self.name, number=number, limit=LONGEST_GIVEN_SENTENCE)


def placed(
    tokens: Sequence[str], text: str, spaces: Iterable[bool] | None = None
) -> tuple[str, list[Placed]]:
    """The tokens, in the text. If that is not made of them, it is made anew."""
    found, end = list[Placed](), 0
    for token in tokens:
        start = text.find(token, end)
        if start != end and not (start > end and text[end:start].isspace()):
            break
        end = start + len(token)
        found.append((start, end, token))
    else:
        if end == len(text):
            return text, found
    gaps = spaces or [True] * len(tokens)
    return placed(
        tokens, "".join(own + " " * gap for own, gap in zip(tokens, gaps, strict=True)).rstrip(" ")
    )


def tagged_entry(
    tokens: Sequence[TaggedToken], text: str = "", origins: Iterable[str] = (), **more: Any
) -> Entry:
    """Tags that are not universal are kept as XPOS."""
    text, spans = placed([token.written for token in tokens], text)
    words = [(a, b, w.form) for (a, b, _), t in zip(spans, tokens, strict=True) for w in t.words]
    tagged, own = [word for token in tokens for word in token.words], list(origins)
    rows = [
        [
            at,
            [word.tag if word.tag in UPOS_CODES else None, word.lemma or None],
            own[at] if own else AS_UPLOADED,
        ]
        for at, word in enumerate(tagged)
        if word.tag in UPOS_CODES or word.lemma
    ]
    columns = {
        at: word.tag + "\t_" * 5
        for at, word in enumerate(tagged)
        if word.tag not in ("", *UPOS_CODES)
    }
    kept = {"columns": columns} if columns else None
    return Entry(
        Passage(text), words=words, given={"tags": rows} if rows else {}, kept=kept, **more
    )


def xpos_in(columns: str) -> str:
    """Of a word's kept columns. Empty if it has none."""
    code = columns.partition("\t")[0]
    return "" if code == "_" else code


def in_unit(entry: Entry, number: int, origin: str = AS_UPLOADED, **more: Any) -> Entry:
    return entry._replace(kept=(entry.kept or {}) | {"unit": [number, origin]} | more)
