"""Plain text, as Project Gutenberg has it."""

import regex

from corpora.formats.decoding import decode
from corpora.formats.plain_text.blocks import split_blocks
from corpora.formats.plain_text.inline import read_inline, take_out_insertions
from corpora.formats.plain_text.structure import find_structure, split_licence
from corpora.language.errors import InputError, gettext_noop
from corpora.language.values import Aside, Passage

# Text files in other formats, whose markup would otherwise be read as words.
_OTHER_FORMATS = {
    "HTML": regex.compile(r"(?i)\A\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body|p>)"),
    "XML": regex.compile(r"\A\s*<(?:\?xml|TEI|tmx|!DOCTYPE|!--)"),
    "RTF": regex.compile(r"\A\{\\rtf"),
    "CoNLL-U": regex.compile(r"(?m)^1(?:\t[^\t\n]+){9}$"),
}
_HEAD_LENGTH = 5000
_LETTER = regex.compile(r"\p{L}")
_OPEN_ENDED = regex.compile(r"[\p{Ll},;]")


def read(content: bytes, name: str, language: str) -> list[Passage]:
    """The file's paragraphs in order, those set aside included."""
    return read_decoded(decode(content, name, language), name)


def read_decoded(text: str, name: str) -> list[Passage]:
    for kind, signature in _OTHER_FORMATS.items():
        if signature.search(text[:_HEAD_LENGTH]):
            raise InputError(
                gettext_noop("%(name)s is %(kind)s, not plain text. Save it as plain text."),
                name=name,
                kind=kind,
            )
    header, body, footer = split_licence(text)
    paragraphs = [*_licence(header), *_read_body(body), *_licence(footer)]
    if not any(_LETTER.search(passage.text) for passage in paragraphs if not passage.aside):
        raise InputError(
            gettext_noop("%(name)s has no words, apart from any licence and notes."), name=name
        )
    return paragraphs


def _licence(text: str) -> list[Passage]:
    return [Passage(text.strip(), aside=Aside.LICENCE)] if text.strip() else []


def _read_body(body: str) -> list[Passage]:
    body, insertions = take_out_insertions(body)
    blocks = split_blocks(body)
    find_structure(blocks)
    paragraphs: list[Passage] = []
    for block in blocks:
        paragraphs += read_inline(block, insertions)
    return _rejoin_interrupted(paragraphs)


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
    return (
        not first.heading and second.text[0].islower() and bool(_OPEN_ENDED.match(first.text[-1]))
    )
