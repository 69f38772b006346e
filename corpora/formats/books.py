"""What every reader gives: a book, whose sentences may bring words and annotations."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from corpora.language.errors import TooLarge, gettext_noop
from corpora.language.sentences import LONGEST_GIVEN_SENTENCE, split_sentences
from corpora.language.values import UPOS_CODES, Passage, TaggedToken, Word

GENERATOR = "Carmel"
MACHINE, GIVEN, CHECKED = "machine", "given", "checked"
ORIGINS = (MACHINE, GIVEN, CHECKED, "person", "adjudicated")
AS_UPLOADED = ""  # an origin that the file leaves to the uploader's word


class Entry(NamedTuple):
    """A sentence."""

    passage: Passage
    starts_paragraph: bool = False
    label: str = ""
    words: list[Word] | None = None  # numbered from 0. None leaves the splitting to Carmel
    given: dict[str, list[list[Any]]] | None = None  # by layer: a word's number, value and origin
    # "unit": the number and origin of its bead; "columns": by word number, from XPOS to MISC.
    kept: dict[str, Any] | None = None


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
    blank_ids: set[str] = field(default_factory=set)  # of empty sentences, which links may name

    def sentences(self) -> Iterator[Entry]:
        for paragraph in self.paragraphs:
            for index, sentence in enumerate(split_sentences(paragraph, self.language)):
                yield Entry(sentence, index == 0)
        yield from self.entries

    def passages(self) -> Iterator[Passage]:
        yield from self.paragraphs
        yield from (entry.passage for entry in self.entries)

    def check_lengths(self) -> None:
        for number, entry in enumerate(self.entries, 1):
            if len(entry.passage.text) > LONGEST_GIVEN_SENTENCE and not entry.passage.aside:
                message = gettext_noop(
                    "%(name)s, sentence %(number)d: more than %(limit)d characters."
                )
                raise TooLarge(message, name=self.name, number=number, limit=LONGEST_GIVEN_SENTENCE)


def placed(
    tokens: Sequence[TaggedToken], text: str, spaces: Iterable[bool] | None = None
) -> tuple[str, list[Word]]:
    """The words, in the text. If that is not made of these tokens, it is made anew."""
    words, place = list[Word](), 0
    for written, own in tokens:
        start = text.find(written, place)
        if start < 0 or (start > place and not text[place:start].isspace()):
            break
        place = start + len(written)
        for word in own:
            words.append(Word(len(words), start, place, word.form))
    else:
        if place == len(text):
            return text, words
    gaps = spaces or [True] * len(tokens)
    return placed(
        tokens,
        "".join(t.written + " " * gap for t, gap in zip(tokens, gaps, strict=True)).rstrip(" "),
    )


def tagged_entry(
    tokens: Sequence[TaggedToken], text: str = "", origins: Iterable[str] = (), **more: Any
) -> Entry:
    """Tags that are not universal are kept as XPOS."""
    text, words = placed(tokens, text)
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
        at: [word.tag, *"_____"]
        for at, word in enumerate(tagged)
        if word.tag not in ("", *UPOS_CODES)
    }
    kept = {"columns": columns} if columns else None
    return Entry(
        Passage(text), words=words, given={"tags": rows} if rows else {}, kept=kept, **more
    )


def in_unit(entry: Entry, number: int, origin: str = AS_UPLOADED, **more: Any) -> Entry:
    return entry._replace(kept=(entry.kept or {}) | {"unit": [number, origin]} | more)
