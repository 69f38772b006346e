"""A stored ladder, and the changes that people make to it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

FREE = "m"  # the origin of a bead that a job may change

Cut = list[int]
Bead = tuple[tuple[int, ...], tuple[int, ...]]


class Rungs(NamedTuple):
    cuts: list[Cut]
    confidence: list[float]
    origins: str  # a letter for each bead

    def beads(self) -> Iterator[tuple[Bead, str]]:
        return zip(pairwise(map(tuple, self.cuts)), self.origins, strict=True)

    def part(self, first: int, end: int) -> "Rungs":
        return Rungs(
            self.cuts[first : end + 1], self.confidence[first:end], self.origins[first:end]
        )

    def bead_at(self, side: int, position: int) -> int:
        return min(bisect_right(self.cuts, position, key=itemgetter(side)), len(self.origins)) - 1

    def around(self, start: Cut, end: Cut) -> tuple[int, int]:
        """The fewest beads that cover that stretch: the first, and the end."""
        first = min(bisect_right(self.cuts, start[k], key=itemgetter(k)) for k in range(2)) - 1
        return first, max(bisect_left(self.cuts, end[k], key=itemgetter(k)) for k in range(2))

    def with_stretch(self, stretch: "Rungs") -> "Rungs":
        """Beads that it overlaps give way, and what is left of them is free."""
        first, end = self.around(stretch.cuts[0], stretch.cuts[-1])
        before, after = self.cuts[first] != stretch.cuts[0], self.cuts[end] != stretch.cuts[-1]
        middle = [0.0] * before + stretch.confidence + [0.0] * after
        return Rungs(
            self.cuts[: first + before] + stretch.cuts + self.cuts[end + 1 - after :],
            self.confidence[:first] + middle + self.confidence[end:],
            self.origins[:first]
            + FREE * before
            + stretch.origins
            + FREE * after
            + self.origins[end:],
        )


def is_rising(cuts: Sequence[Cut]) -> bool:
    return all(a != b and a[0] <= b[0] and a[1] <= b[1] for a, b in pairwise(cuts))


class Edit(NamedTuple):
    """From a position, some sentences have given way to others. Each is text, or set aside."""

    start: int
    were_text: Sequence[bool]
    are_text: Sequence[bool]


def after_edit(ladder: Rungs, side: int, edit: Edit, text: Sequence[int], length: int) -> Rungs:
    """`text` has the positions that are now not set aside. No cut falls before any other."""
    start, removed, added = edit.start, len(edit.were_text), len(edit.are_text)
    allowed = [0, *text[1:], length]
    if removed == added and not any(edit.were_text):
        # What comes back at the end of a bead was never confirmed as part of it.
        own = ladder.bead_at(side, start)
        if ladder.cuts[own][side] < start and ladder.cuts[own + 1][side] <= start + added:
            cut = list(ladder.cuts[own + 1])
            cut[side] = start
            ladder = ladder.with_stretch(
                ladder.part(own, own + 1)._replace(cuts=[ladder.cuts[own], cut])
            )
    cuts, confidence, origins, is_joining = [[0, 0]], list[float](), list[str](), False
    for earlier, cut, sure, origin in zip(ladder.cuts, ladder.cuts[1:], *ladder[1:], strict=False):
        place = cut[side] + (added - removed if cut[side] >= start + removed else 0)
        moved = list(cut)
        moved[side] = allowed[bisect_left(text, place)]
        if is_joining:
            sure, origin = min(sure, confidence.pop()), origin if origins.pop() != FREE else FREE
            cuts.pop()
        if moved[side] == cuts[-1][side] and cut[side] > earlier[side]:
            sure, origin = 0.0, FREE  # it has lost this side
        is_joining = removed != added and start < cut[side] < start + removed
        if moved != cuts[-1] or is_joining:
            cuts.append(moved)
            confidence.append(sure)
            origins.append(origin)
    return Rungs(cuts, confidence, "".join(origins))


def ladder_of_units(*sides: Sequence[tuple[int, str] | None]) -> Rungs:
    """From each sentence's unit and its origin. Units that cross become one bead around them.

    A sentence that has no unit goes with the one before it.

    >>> ladder_of_units([(1, "g"), (2, "g"), (3, "g")], [(2, "g"), (1, "g"), None]).cuts
    [[0, 0], [2, 3], [3, 3]]
    """
    ends: dict[int, Cut] = {}
    for k, side in enumerate(sides):
        for position, unit in enumerate(side):
            if unit:
                ends.setdefault(unit[0], [0, 0])[k] = position + 1
    lengths, cuts, origins = list(map(len, sides)), [[0, 0]], []
    while cuts[-1] != lengths:
        upcoming = [
            next((side[at] for at in range(start, len(side)) if side[at]), None)
            for side, start in zip(sides, cuts[-1], strict=True)
        ]
        known = [(not all(ends[unit[0]]), unit) for unit in upcoming if unit]
        lone = [unit for is_lone, unit in known if is_lone]
        unit = min(lone or [own for _, own in known], default=None)
        done, reach = list(cuts[-1]), list(map(max, ends[unit[0]], cuts[-1]) if unit else lengths)
        while done != reach:
            k = int(done[0] == reach[0])
            if own := sides[k][done[k]]:
                reach = list(map(max, reach, ends[own[0]]))
            done[k] += 1
            if done[k] == reach[k] < lengths[k] and not sides[k][done[k]]:
                reach[k] += 1
        cuts.append(reach)
        origins.append(unit[1] if unit else FREE)
    return Rungs(cuts, [1.0] * len(origins), "".join(origins))
