"""Markup inside paragraphs: emphasis, note calls, dashes and bracketed insertions."""

from collections import deque

import regex

from corpora.formats.plain_text.blocks import Block
from corpora.language.folding import normalise
from corpora.language.values import Aside, Mark, MarkKind, Passage

# Control characters, which normalised text never holds, stand in while a paragraph is read.
INSERTION = "\x01"
OPEN, CLOSE = "\x02", "\x03"

NOTE_LABEL = r"(?:\[(?P<label>\d{1,3}[a-z]?|[A-Za-z]|\*+)\]|\{(?P<label>\d{1,4}[a-z]?)\})"
# Editions of Arabic classics put their note numbers in guillemets.
CALL = regex.compile(
    rf"(?!\A){NOTE_LABEL}(?!\p{{Ll}})|«(?<=\p{{Arabic}}\W{{0,4}}«)(?P<label>\d{{1,4}})»"
)

_INSERTION_START = regex.compile(
    r"""\[(?i:
        (?P<illustration>ill?ustra(?:tion|ción|zione|ção)\b
            | (?:image|figure|picture|map|blank\ page)(?=[]:]))
      | (?P<page>pg\.?\ ?\w{1,6}(?=\]))
      | (?:(?:foot|side)?not[ea]\b[^\]:\n]{0,30}|\w+['’]s\ notes?|\d{1,3}):
    )""",
    regex.VERBOSE,
)
_BRACKET = regex.compile(r"[\[\]]")
_DASH = regex.compile(r"-{2,}")
_EMPHASES = [
    regex.compile(r"_(?<![\p{L}\p{N}_]_)(?!_)([^_]++)_(?!_)"),
    regex.compile(r"=(?<![\w=]=)(?=\w)([^=]++)(?<=\S)=(?![\w=])"),
    regex.compile(r"_(?<=\p{L}_)(\p{L}++)_(?!\w)"),
]
_STRAY_UNDERSCORE = regex.compile(r"(?<!\w)_(?!_)|(?<!_)_(?!\w)")
_MARKUP = regex.compile(rf"[{OPEN}{CLOSE}{INSERTION}]|{CALL.pattern}")
_NO_SPACE_BEFORE = ",.;:!?)،؛؟"


def take_out_insertions(text: str) -> tuple[str, deque[Passage]]:
    """Put INSERTION in the place of each [Illustration], [Footnote: …] and the like.

    They nest and may span paragraphs, so this comes before the text is cut into blocks.
    """
    closing = _closing_brackets(text)
    kept, insertions, done = [], deque[Passage](), 0
    for start in _INSERTION_START.finditer(text):
        if start.start() < done or start.start() not in closing:
            continue
        kept += [text[done : start.start()], INSERTION]
        done = closing[start.start()] + 1
        reason = Aside(start.lastgroup or Aside.NOTE)
        insertions.append(_set_aside(" ".join(text[start.start() : done].split()), reason))
    return "".join([*kept, text[done:]]), insertions


def _closing_brackets(text: str) -> dict[int, int]:
    closing, opened = {}, []
    for bracket in _BRACKET.finditer(text):
        if bracket[0] == "[":
            opened.append(bracket.start())
        elif opened:
            closing[opened.pop()] = bracket.start()
    return closing


def _set_aside(text: str, reason: str) -> Passage:
    return Passage(_STRAY_UNDERSCORE.sub("", text), aside=reason)


def read_inline(block: Block, insertions: deque[Passage]) -> list[Passage]:
    """The block as a paragraph, followed by the insertions that stood in it."""
    inserted = [insertions.popleft() for _ in range(block.text.count(INSERTION))]
    if block.aside:
        paragraph = _set_aside(normalise(block.text).strip(), block.aside)
    else:
        paragraph = Passage(*_take_out_marks(block.text), heading=block.heading)
    return [paragraph, *inserted] if paragraph.text else inserted


def _take_out_marks(written: str) -> tuple[str, tuple[Mark, ...]]:
    written = _DASH.sub("—", written)
    if "_" in written or "=" in written:
        for emphasis in _EMPHASES:
            written = emphasis.sub(rf"{OPEN}\1{CLOSE}", written)
        written = _STRAY_UNDERSCORE.sub("", written)
    text, marks, opened, done = "", [], 0, 0
    for markup in _MARKUP.finditer(written):
        text += _spaced(text, written[done : markup.start()])
        done = markup.end()
        if markup[0] == OPEN:
            opened = len(text)
        elif markup[0] == CLOSE:
            marks.append(Mark(MarkKind.EMPHASIS, opened, len(text)))
        else:
            if markup["label"]:
                end = len(text) - text.endswith(" ")
                marks.append(Mark(MarkKind.CALL, end, end, markup["label"]))
            following = written[done : done + 2].lstrip()[:1]
            if following and following in _NO_SPACE_BEFORE:
                text = text.rstrip(" ")
                done = written.index(following, done)
    # Taking markup out can leave a letter and its accent side by side.
    text = normalise(text + _spaced(text, written[done:])).rstrip()
    end = len(text)
    return text, tuple(m._replace(start=min(m.start, end), end=min(m.end, end)) for m in marks)


def _spaced(before: str, piece: str) -> str:
    """The piece, without the second of two spaces that markup had kept apart."""
    return piece.lstrip() if not before or before.endswith(" ") else piece
