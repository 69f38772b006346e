"""Plain text, as Project Gutenberg has it."""

from collections import deque
from dataclasses import replace

import regex

from corpora.formats.books import Book
from corpora.formats.plain_text.blocks import Block, split_blocks
from corpora.formats.plain_text.inline import read_inline, take_out_insertions
from corpora.formats.plain_text.structure import (
    OPEN_ENDED,
    find_structure,
    mark_licence,
    split_licence,
)
from corpora.language.values import Aside, Passage

_FIELD = regex.compile(r"(?m)^ *(Title|Author|Translator|Language): *(\S.*(?:\n {2,}\S.*)*)")


def as_book(text: str) -> Book:
    header, body, footer = split_licence(text)
    body, insertions = take_out_insertions(body)
    paragraphs = [*_licence(header), *_read(split_blocks(body), insertions), *_licence(footer)]
    details = details_in(header)
    return Book("text", paragraphs, language=details.pop("language", ""), details=details)


def details_in(header: str) -> dict[str, str]:
    """What Project Gutenberg's header says of the book."""
    return {key.lower(): " ".join(value.split()) for key, value in reversed(_FIELD.findall(header))}


def _licence(text: str) -> list[Passage]:
    return [Passage(text.strip(), aside=Aside.LICENCE)] if text.strip() else []


def read_blocks(blocks: list[Block]) -> list[Passage]:
    """For formats whose markup has made the blocks already."""
    insertions, own = deque[Passage](), []
    mark_licence(blocks)
    for block in blocks:
        text, found = (block.text, deque()) if block.aside else take_out_insertions(block.text)
        own.append(replace(block, text=text))
        insertions += found
    return _read(own, insertions)


def _read(blocks: list[Block], insertions: deque[Passage]) -> list[Passage]:
    find_structure([block for block in blocks if not block.aside])
    return _rejoin_interrupted([own for block in blocks for own in read_inline(block, insertions)])


def _rejoin_interrupted(paragraphs: list[Passage]) -> list[Passage]:
    """Mend a paragraph that a note or an illustration cut in the middle of a sentence."""
    joined: list[Passage] = []
    last_text = -1
    for paragraph in paragraphs:
        if paragraph.aside:
            joined.append(paragraph)
        elif 0 <= last_text < len(joined) - 1 and _continues(joined[last_text], paragraph):
            first = joined[last_text]
            shift = len(first.text) + 1
            marks = [m._replace(start=m.start + shift, end=m.end + shift) for m in paragraph.marks]
            joined[last_text] = Passage(f"{first.text} {paragraph.text}", (*first.marks, *marks))
        else:
            last_text = len(joined)
            joined.append(paragraph)
    return joined


def _continues(first: Passage, second: Passage) -> bool:
    return not first.heading and second.text[0].islower() and bool(OPEN_ENDED.match(first.text[-1]))
