"""Compiles the kernels and the word lists ahead of need, and loads them before a process forks."""

import hashlib
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from importlib.metadata import version
from multiprocessing import get_context
from pathlib import Path

from filelock import FileLock

from corpora.language.cache import engine_sources, kernel_folder

MOST_PROCESSES = 4


@cache
def _stamp() -> Path:
    """numba also compiles anew when a file is moved or touched, and for another processor."""
    from llvmlite.binding import get_host_cpu_name

    sources = [(str(path), path.stat().st_mtime) for path in engine_sources()]
    state = sources, sys.version, get_host_cpu_name(), version("numba"), version("simplemma")
    return kernel_folder() / f"prepared-{hashlib.sha256(repr(state).encode()).hexdigest()[:16]}"


def is_prepared() -> bool:
    return _stamp().exists()


def _lock() -> FileLock:
    return FileLock(kernel_folder() / "preparing.lock")


def prepare() -> None:
    from carmel_site.rehearsals import REHEARSALS

    with _lock():
        if is_prepared():
            return
        processes = min(os.cpu_count() or 1, MOST_PROCESSES)
        with ProcessPoolExecutor(processes, get_context("spawn")) as pool:
            for outcome in [pool.submit(each) for each in REHEARSALS]:
                outcome.result()
        _stamp().touch()


def wait_while_preparing() -> None:
    """A job that went ahead would compile the same kernels again, and slow both down."""
    if not is_prepared():
        with _lock():
            pass


def preload_for_web() -> None:
    from django.urls import get_resolver

    get_resolver().url_patterns  # noqa: B018  (imports every view)
    if is_prepared():
        from carmel_site.rehearsals import search

        search()


def preload_for_jobs() -> None:
    from django.conf import settings
    from django.utils.module_loading import import_string

    for step in import_string(settings.STEPS).values():
        import_string(step.function)
    if is_prepared():
        from carmel_site.rehearsals import align, link

        align()
        link()
