"""Sentence pairs, one a line and split by a tab, and word links as in "0-0 1-2 3?4"."""

from collections.abc import Mapping
from typing import NamedTuple

import regex

from corpora.formats.decoding import lines_of
from corpora.language.errors import InputError, gettext_noop

Link = tuple[int, int, int]  # line, source word, target word: all from 0

_LINK = regex.compile(r"([0-9]{1,9})([-?p])([0-9]{1,9})(?::[0-9.]+)?")
# fast_align's files have this in the place of the tab.
_BARS = " ||| "


class LinkFile(NamedTuple):
    sure: set[Link]
    possible: set[Link]  # without the sure ones
    lines: int


def read_pairs(text: str, name: str) -> tuple[list[list[str]], list[list[str]]]:
    """The tokens of the first two columns. A blank line is a pair with no words."""
    source, target = [], []
    for number, line in enumerate(lines_of(text), 1):
        columns = line.split("\t" if "\t" in line else _BARS)
        if len(columns) < 2 and line.strip():
            message = gettext_noop("%(name)s, line %(line)d: no tab between the two sentences.")
            raise InputError(message, name=name, line=number)
        source.append(columns[0].split())
        target.append(columns[1].split() if len(columns) > 1 else [])
    return source, target


def read_links(text: str, name: str) -> LinkFile:
    """The links are a whole line, or its third column after a sentence pair."""
    lines = lines_of(text)
    found = LinkFile(set(), set(), len(lines))
    for number, line in enumerate(lines):
        columns = line.split("\t")
        for written in columns[2 if len(columns) > 2 else 0].split():
            if not (link := _LINK.fullmatch(written)):
                message = gettext_noop(
                    "%(name)s, line %(line)d: “%(text)s” is not a link like 0-1."
                )
                raise InputError(message, name=name, line=number + 1, text=written[:40])
            kind = found.sure if link[2] == "-" else found.possible
            kind.add((number, int(link[1]), int(link[3])))
    return found


def write_links(links: Mapping[Link, float], lines: int, with_confidence: bool) -> list[str]:
    written: list[list[str]] = [[] for _ in range(lines)]
    for (line, i, j), confidence in sorted(links.items()):
        written[line].append(f"{i}-{j}:{confidence:.3f}" if with_confidence else f"{i}-{j}")
    return [" ".join(line) for line in written]
