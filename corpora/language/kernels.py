"""The one way in which engines compile their inner loops."""

import os
from collections.abc import Callable
from typing import Any, TypeVar, cast

from llvmlite import ir

from corpora.language.cache import kernel_folder

Function = TypeVar("Function", bound=Callable[..., object])

os.environ["NUMBA_CACHE_DIR"] = str(kernel_folder())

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
