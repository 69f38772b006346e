"""The one way in which engines compile their inner loops."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

import platformdirs

Function = TypeVar("Function", bound=Callable[..., object])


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
    return platformdirs.user_cache_path("carmel") / "kernels" / digest.hexdigest()[:16]


os.environ["NUMBA_CACHE_DIR"] = str(_cache_folder())

import numba  # noqa: E402  (it reads the variable as it is imported)


def kernel(function: Function) -> Function:
    # Reassociation lets sums vectorise; infinities, which log-space code needs, stay exact.
    # Inlined, a helper's arrays need no reference counting at each call.
    options = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy", "forceinline": True}
    return cast(Function, numba.njit(cache=True, nogil=True, **options)(function))
