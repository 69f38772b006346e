"""A file of named arrays, with a header of JSON. It is mapped, so processes share it."""

import os
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

_ALIGNMENT = 8

Arrays = dict[str, NDArray[Any]]


def _padded(content: bytes, filler: bytes) -> bytes:
    return content + filler * (-len(content) % _ALIGNMENT)


def write_columns(path: Path, about: object, arrays: Mapping[str, NDArray[Any]]) -> None:
    """Each array takes the smallest type that holds it. The file is replaced in one step."""
    small = {
        name: own.astype(np.min_scalar_type(own.max(initial=0)), copy=False)
        for name, own in arrays.items()
    }
    shapes = {name: (own.dtype.str, len(own)) for name, own in small.items()}
    header = _padded(msgspec.json.encode([about, shapes]), b" ")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(f".{os.getpid()}-{threading.get_ident()}.partial")
    try:
        with partial.open("wb") as file:
            file.write(len(header).to_bytes(_ALIGNMENT, "little") + header)
            file.writelines(_padded(own.tobytes(), b"\0") for own in small.values())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def read_columns(path: Path) -> tuple[Any, Arrays] | None:
    """None if the file is missing, or was cut short."""
    try:
        content = np.asarray(np.memmap(path, mode="r"))
        start = _ALIGNMENT + int.from_bytes(content[:_ALIGNMENT].tobytes(), "little")
        about, shapes = msgspec.json.decode(content[_ALIGNMENT:start].data)
        arrays = {}
        for name, (kind, length) in shapes.items():
            arrays[name] = np.frombuffer(content, kind, length, start)
            start += arrays[name].nbytes + -arrays[name].nbytes % _ALIGNMENT
    except (FileNotFoundError, ValueError, msgspec.DecodeError):
        return None
    return about, arrays
