"""A read-only dictionary in one memory-mapped file: it opens at once, and processes share it.

Layout, in 64-bit words: the number of keys; their hashes, sorted; the offsets of their values.
Then the values, as JSON.
"""

import hashlib
import os
from bisect import bisect_left
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

_WORD = np.dtype("<i8")


def _hash(key: str) -> int:
    return int.from_bytes(hashlib.blake2b(key.encode(), digest_size=8).digest(), signed=True)


def write_table(path: Path, entries: Mapping[str, object]) -> None:
    """Replace the file in one step, so that no reader sees half of it."""
    rows = sorted((_hash(key), msgspec.json.encode(value)) for key, value in entries.items())
    offsets = np.cumsum([0, *(len(value) for _, value in rows)]).tolist()
    partial = path.with_suffix(f".{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            file.write(np.array([len(rows), *(key for key, _ in rows), *offsets], _WORD).tobytes())
            file.writelines(value for _, value in rows)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


class MappedTable:
    def __init__(self, path: Path) -> None:
        content = np.asarray(np.memmap(path, mode="r"))
        size = int(content[: _WORD.itemsize].view(_WORD)[0])
        index_end = (2 * size + 2) * _WORD.itemsize
        index = content[:index_end].view(_WORD)
        # Items of a memoryview are plain integers, which are many times faster to get.
        self._hashes, self._offsets = index[1 : size + 1].data, index[size + 1 :].data
        self._values = content[index_end:].data

    def get(self, key: str) -> Any:
        """The key's value, or None."""
        wanted = _hash(key)
        row = bisect_left(self._hashes, wanted)
        if row == len(self._hashes) or self._hashes[row] != wanted:
            return None
        return msgspec.json.decode(self._values[self._offsets[row] : self._offsets[row + 1]])
