"""Groups lines into blocks, and undoes hard wrapping."""

from dataclasses import dataclass

import regex

# No one wraps at more columns than this: a file with many longer lines has a paragraph a line.
_WIDEST_WRAP = 130
_LONG_LINES_SHARE = 0.05
# A file with fewer blank lines than this marks its paragraphs by indents and short lines.
_BLANK_LINES_SHARE = 0.01
_SHORT_LINE_SHARE = 0.7

_SPACES = regex.compile(r"\s{2,}|[^\S ]")
_SPACELESS_WRAP = regex.compile(
    r"\n(?:(?<=\p{L}-\n)(?=\p{L})|(?<=[^\s\-](?:--|—)\n)"
    r"|(?<=[\p{Han}\p{Hiragana}\p{Katakana}，。、]\n)(?![\p{Latin}\d]))"
)
_MID_SENTENCE = regex.compile(r"[\p{Ll},\-]")


@dataclass
class Block:
    text: str
    first_line: str
    indent: int
    gap: int  # blank lines before it
    heading: bool = False
    aside: str = ""


def split_blocks(text: str) -> list[Block]:
    lines = [line.rstrip() for line in text.split("\n")]
    widths = sorted(len(line) for line in lines if line)
    if not widths:
        return []
    width = widths[int(len(widths) * (1 - _LONG_LINES_SHARE))]
    blanks_mark_paragraphs = len(text.strip().split("\n")) > len(widths) * (1 + _BLANK_LINES_SHARE)

    def ends_paragraph(line: str, following: str) -> bool:
        if following.lstrip()[0].islower() and _MID_SENTENCE.match(line[-1]):
            return False
        if width > _WIDEST_WRAP:
            return True
        if blanks_mark_paragraphs:
            return False
        return _indent(following) > _indent(line) or len(line) < width * _SHORT_LINE_SHARE

    blocks: list[Block] = []
    run: list[str] = []
    gap = 0
    for line in [*lines, ""]:
        if run and (not line or ends_paragraph(run[-1], line)):
            blocks.append(Block(_unwrap(run), run[0].strip(), _indent(run[0]), gap))
            run, gap = [], 0
        if line:
            run.append(line)
        else:
            gap += 1
    return blocks


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _unwrap(lines: list[str]) -> str:
    return _SPACES.sub(" ", _SPACELESS_WRAP.sub("", "\n".join(line.lstrip() for line in lines)))
