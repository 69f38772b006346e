"""Words as arrays of letters and as hashes: the forms in which kernels read them."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from corpora.language.kernels import kernel

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]
Key = TypeVar("Key")

# Stored models hold these hashes, so neither constant may change.
_ODD_MULTIPLIER = 0x2545F4914F6CDD1D
_SEED = 0x1F83D9ABFB41BD6B


class Letters(NamedTuple):
    codes: NDArray[np.uint32]  # all the words' code points
    starts: Integers  # (words + 1,)


def starts_of(groups: Sequence[Sequence[object]]) -> Integers:
    """Where each group starts once they are joined, and where the last one ends."""
    starts = np.zeros(len(groups) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, groups), np.int64, len(groups)), out=starts[1:])
    return starts


def letters_of(words: Sequence[str]) -> Letters:
    joined = "".join(words).encode("utf-32-le", "surrogatepass")
    return Letters(np.frombuffer(joined, np.uint32), starts_of(words))


@kernel
def mix(state: int, value: int) -> int:
    product = (state ^ value) * _ODD_MULTIPLIER
    return product ^ ((product >> 32) & 0xFFFFFFFF)


@kernel
def hash_span(codes: NDArray[np.uint32], start: int, end: int) -> int:
    state = _SEED
    for place in range(start, end):
        state = mix(state, codes[place])
    return state


@kernel
def hash_words(letters: Letters) -> Integers:
    found = np.empty(len(letters.starts) - 1, np.int64)
    for word in range(len(found)):
        found[word] = hash_span(letters.codes, letters.starts[word], letters.starts[word + 1])
    return found


def hashes(words: Sequence[str]) -> Integers:
    return hash_words(letters_of(words))


def combined(*columns: Integers) -> Integers:
    """One hash for each row of the columns."""
    state = np.full(len(columns[0]), _SEED)
    for column in columns:
        state = (state ^ column) * _ODD_MULTIPLIER
        state ^= state >> 32 & 0xFFFFFFFF
    return state


@kernel
def places(ordered: NDArray[np.integer], wanted: NDArray[np.integer]) -> Integers:
    """Each wanted hash's place among the ordered ones, or -1.

    Hashes are spread evenly, so interpolation takes a quarter of the steps that halving would.
    """
    found = np.full(len(wanted), -1)
    for index, key in enumerate(wanted):
        low, high = 0, len(ordered) - 1
        while low <= high and ordered[low] <= key <= ordered[high]:
            share = (float(key) - ordered[low]) / max(float(ordered[high]) - ordered[low], 1)
            middle = low + int(min(max(share, 0), 1) * (high - low))
            if ordered[middle] == key:
                found[index] = middle
                break
            low, high = (middle + 1, high) if ordered[middle] < key else (low, middle - 1)
    return found


def numbered(words: Sequence[Key]) -> tuple[list[Key], Integers]:
    """The distinct words, and each word's place among them."""
    numbers: dict[Key, int] = defaultdict(count().__next__)
    found = np.fromiter(map(numbers.__getitem__, words), np.int64, len(words))
    return list(numbers), found
