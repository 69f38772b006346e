"""Where what is compiled from the installed code is kept. It is the same for every CARMEL_HOME."""

import hashlib
from pathlib import Path

import platformdirs

CACHE = platformdirs.user_cache_path("carmel")


def engine_sources() -> list[Path]:
    root = Path(__file__).parents[2]
    packages = "corpora", "tagging", "wsd"
    return [path for name in packages for path in sorted((root / name).glob("**/engine/*.py"))]


def kernel_folder() -> Path:
    """A writable folder named by the engines' sources.

    numba's own cache sits beside the code, which may be read-only, and does not notice when a
    kernel that another one calls has changed.
    """
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, engine_sources())))
    return CACHE / "kernels" / digest.hexdigest()[:16]
