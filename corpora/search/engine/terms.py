"""One attribute's distinct values, numbered, and which of them a test matches."""

import time
import unicodedata
from collections.abc import Callable, Sequence
from itertools import repeat
from threading import Lock

import numpy as np
import regex

from corpora.language.errors import TooLarge, gettext_noop
from corpora.language.folding import bare, fold
from corpora.search.engine.matching import Flags, Integers

SECONDS = 5.0  # for a whole query
_SECONDS_FOR_A_VALUE = 0.05  # during which other threads wait
_CHUNK = 50
_ACCENTS = regex.compile(r"[\u0300-\u036f\u0653-\u0655]")
_SPECIAL = regex.compile(r"[\\\[\]().*+?{}|^$]")
_LETTERS = str.maketrans({"œ": "oe", "æ": "ae", "Œ": "Oe", "Æ": "Ae", "ى": "ي"})


def _too_slow() -> TooLarge:
    message = gettext_noop(
        "The search was stopped, at its limit of %(limit)d seconds. Narrow it down."
    )
    return TooLarge(message, limit=SECONDS)


class Deadline:
    def __init__(self) -> None:
        self._end = time.monotonic() + SECONDS

    def check(self) -> None:
        if time.monotonic() > self._end:
            raise _too_slow()


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    return _ACCENTS.sub("", unicodedata.normalize("NFD", bare(text))).translate(_LETTERS)


_VIEWS: dict[str, Callable[[str], str]] = {"": str, "c": str.lower, "d": unaccented, "cd": fold}


class Terms:
    """It only grows, so a number holds for good. Number 0 is for no value."""

    def __init__(self) -> None:
        self.values, self._numbers, self._lock = [""], {"": 0}, Lock()
        self._views: dict[str, tuple[list[str], dict[str, list[int]]]] = {}

    def numbers_of(self, values: Sequence[str]) -> Integers:
        found = np.fromiter(map(self._numbers.get, values, repeat(-1)), np.int64, len(values))
        with self._lock:
            for at in np.flatnonzero(found < 0).tolist():
                if (value := values[at]) not in self._numbers:
                    self.values.append(value)
                    self._numbers[value] = len(self.values) - 1
                found[at] = self._numbers[value]
        return found

    def view(self, flags: str) -> tuple[list[str], dict[str, list[int]]]:
        """The values as those flags see them, and the numbers of each."""
        with self._lock:
            seen, numbers = self._views.setdefault(flags, ([], {}))
            for value in map(_VIEWS[flags], self.values[len(seen) :]):
                numbers.setdefault(value, []).append(len(seen))
                seen.append(value)
        return seen, numbers

    def among(self, values: Sequence[str] | set[str]) -> Flags:
        found = np.zeros(len(self.values), bool)
        found[
            [n for value in values if (n := self._numbers.get(value, len(found))) < len(found)]
        ] = True
        return found

    def matching(self, pattern: str, flags: str, deadline: Deadline) -> Flags:
        view = "".join(letter for letter in "cd" if letter in flags)
        if "l" in flags or not _SPECIAL.search(pattern):
            if not view:
                return self.among([pattern])
            found, numbers = np.zeros(len(self.values), bool), self.view(view)[1]
            found[[n for n in numbers.get(_VIEWS[view](pattern), ()) if n < len(found)]] = True
            return found
        values = self.view("d")[0] if "d" in flags else self.values
        try:
            own = unaccented(pattern) if "d" in flags else pattern
            match = regex.compile(own, regex.IGNORECASE * ("c" in flags)).fullmatch
        except regex.error:  # taking the accents off has spoilt a range
            match = regex.compile(pattern, regex.IGNORECASE * ("c" in flags)).fullmatch
        matches = []
        try:
            for start in range(0, len(values), _CHUNK):
                deadline.check()
                matches += [
                    match(value, concurrent=False, timeout=_SECONDS_FOR_A_VALUE) is not None
                    for value in values[start : start + _CHUNK]
                ]
        except TimeoutError as error:
            message = gettext_noop(
                "This regular expression took too long on one word. Simplify it."
            )
            raise TooLarge(message) from error
        return np.array(matches)
