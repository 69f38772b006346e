"""Finds a pattern's matches in columns, with Glushkov's automaton held in 64 bits."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpora.language.errors import InputError, TooLarge, gettext_noop
from corpora.language.kernels import kernel
from corpora.search.engine.query import LONGEST_MATCH, Condition, One, Pattern, Repeated

MOST_STATES = 63

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


class Automaton(NamedTuple):
    """A state is one word of the pattern, and a set of states is a bit for each."""

    tests: Integers  # (states,): which condition a word must meet
    follows: Integers  # (states,)
    first: int
    last: int


class _Part(NamedTuple):
    may_be_empty: bool = True
    first: int = 0
    last: int = 0


def compile_pattern(pattern: Pattern) -> tuple[Automaton, list[Condition]]:
    conditions: dict[Condition, int] = {}
    tests: list[int] = []
    follows: list[int] = []

    def join(ends: int, starts: int) -> None:
        for state in range(len(follows)):
            follows[state] |= starts * (ends >> state & 1)

    def then(a: _Part, b: _Part) -> _Part:
        join(a.last, b.first)
        first, last = a.first | b.first * a.may_be_empty, b.last | a.last * b.may_be_empty
        return _Part(a.may_be_empty and b.may_be_empty, first, last)

    def build(own: Pattern) -> _Part:
        if isinstance(own, One):
            if len(tests) == MOST_STATES:
                message = gettext_noop(
                    "A query has %(limit)d places at most, its repeats written out."
                )
                raise TooLarge(message, limit=MOST_STATES)
            tests.append(conditions.setdefault(own.condition, len(conditions)))
            follows.append(0)
            return _Part(False, 1 << len(tests) - 1, 1 << len(tests) - 1)
        whole = _Part()
        if isinstance(own, Repeated):
            copies = max(own.least, 1) if own.most is None else own.most
            for number in range(copies):
                part = build(own.part)
                if not part.first:
                    break
                if own.most is None and number == copies - 1:
                    join(part.last, part.first)
                whole = then(
                    whole, part._replace(may_be_empty=part.may_be_empty or number >= own.least)
                )
            return whole
        if own.operator == "|":
            parts = list(map(build, own.parts))
            empty = any(part.may_be_empty for part in parts)
            return _Part(empty, sum(part.first for part in parts), sum(part.last for part in parts))
        for each in own.parts:
            whole = then(whole, build(each))
        return whole

    found = build(pattern)
    if not found.first:
        raise InputError(gettext_noop("This query asks for no word."))
    return Automaton(np.array(tests), np.array(follows), found.first, found.last), list(conditions)


@kernel
def gather(table: Flags, column: NDArray[Any]) -> Flags:
    found = np.empty(len(column), np.bool_)
    for word in range(len(column)):
        found[word] = table[column[word]]
    return found


@kernel
def _longest(automaton: Automaton, holds: Flags, start: int, limit: int) -> int:
    """The end of the longest match from `start`, or `start` if there is none."""
    expected, end = automaton.first, start
    for word in range(start, limit):
        following, state = 0, 0
        while expected:
            if expected & 1 and holds[automaton.tests[state], word]:
                following |= automaton.follows[state]
                end = word + 1 if automaton.last >> state & 1 else end
            expected >>= 1
            state += 1
        expected = following
        if not expected:
            break
    return end


@kernel
def _ends(automaton: Automaton, holds: Flags, starts: Integers, bounds: Integers) -> Integers:
    """`bounds` are the places that no match crosses. An end of 0 is no match."""
    ends, bound, reached = np.zeros(len(starts), np.int64), 0, 0
    for number, start in enumerate(starts):
        while bounds[bound] <= start:
            bound += 1
        end = _longest(automaton, holds, start, min(bounds[bound], start + LONGEST_MATCH))
        if end > max(start, reached):
            ends[number] = reached = end
    return ends


def find_matches(
    automaton: Automaton, holds: list[Flags], bounds: Integers
) -> tuple[Integers, Integers]:
    """At each word the longest match, unless it lies inside an earlier one: starts and ends."""
    opening = {
        test for state, test in enumerate(automaton.tests.tolist()) if automaton.first >> state & 1
    }
    may_start = holds[opening.pop()]
    for test in opening:
        may_start = may_start | holds[test]
    starts = np.flatnonzero(may_start)
    if not automaton.follows.any():
        return starts, starts + 1
    ends = _ends(automaton, np.array(holds), starts, bounds)
    return starts[ends > 0], ends[ends > 0]
