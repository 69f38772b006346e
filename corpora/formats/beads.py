"""Beads, one a line, as in "[0, 1]:[0]": line numbers from 0."""

from collections.abc import Iterable
from itertools import pairwise

import regex

from corpora.formats.decoding import lines_of
from corpora.language.errors import InputError, gettext_noop

Bead = tuple[tuple[int, ...], tuple[int, ...]]

# Vecalign adds a score.
_BEAD = regex.compile(r"\[([\d,\s]*)\]\s*:\s*\[([\d,\s]*)\](?::\S+)?")


def beads_between(cuts: Iterable[Iterable[int]]) -> list[Bead]:
    return [
        (tuple(range(i, next_i)), tuple(range(j, next_j)))
        for (i, j), (next_i, next_j) in pairwise(cuts)
    ]


def read_beads(text: str, name: str) -> list[Bead]:
    beads = []
    for number, line in enumerate(lines_of(text), 1):
        if bead := _BEAD.fullmatch(line.strip()):
            source, target = (
                tuple(map(int, regex.findall(r"\d{1,9}", side))) for side in bead.groups()
            )
            beads.append((source, target))
        elif line.strip():
            message = gettext_noop("%(name)s, line %(line)d: this is not a bead like [0, 1]:[0].")
            raise InputError(message, name=name, line=number)
    return beads


def write_bead(bead: Bead) -> str:
    return f"{list(bead[0])}:{list(bead[1])}"
