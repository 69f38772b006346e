"""The one way in which engines compile their inner loops."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import platformdirs
from llvmlite import ir

Function = TypeVar("Function", bound=Callable[..., object])

# For what is compiled from the installed code, and so is the same for every CARMEL_HOME.
CACHE = platformdirs.user_cache_path("carmel")


def _cache_folder() -> Path:
    """A writable folder named by the engines' sources.

    numba's own cache sits beside the code, which may be read-only, and does not notice when a
    kernel that another one calls has changed.
    """
    root = Path(__file__).parents[2]
    digest = hashlib.sha256()
    for package in ("corpora", "tagging", "wsd"):
        for source in sorted((root / package).glob("**/engine/*.py")):
            digest.update(source.read_bytes())
    return CACHE / "kernels" / digest.hexdigest()[:16]


os.environ["NUMBA_CACHE_DIR"] = str(_cache_folder())

import numba  # noqa: E402  (it reads the variable as it is imported)


def kernel(function: Function) -> Function:
    # Reassociation lets sums vectorise; infinities, which log-space code needs, stay exact.
    # Inlined, a helper's arrays need no reference counting at each call.
    options = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy", "forceinline": True}
    return cast(Function, numba.njit(cache=True, nogil=True, **options)(function))


LANES = 8


@numba.extending.intrinsic  # type: ignore[untyped-decorator]
def add_lanes(_: Any, totals: Any, start: Any, table: Any, place: Any) -> Any:
    """In a kernel, totals[start : start + LANES] += table.flat[place : place + LANES].

    `totals` is int32 and `table` int16, both contiguous. LLVM leaves so short a loop scalar.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        def vector(index: int, bits: int) -> Any:
            array = context.make_array(signature.args[index])(context, builder, values[index])
            first = builder.gep(array.data, [values[index + 1]])
            return builder.bitcast(first, ir.VectorType(ir.IntType(bits), LANES).as_pointer())

        target = vector(0, 32)
        before = builder.load(target, align=4)
        added = builder.sext(builder.load(vector(2, 16), align=2), before.type)
        builder.store(builder.add(before, added), target, align=4)

    return numba.void(totals, start, table, place), generate
