"""Keeps one of a worker's processes free of long jobs, for short ones and for the scheduler."""

import fcntl
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager


class Lanes:
    """Made before the worker forks. A lane is a lock on one byte, so it dies with its process."""

    def __init__(self, count: int) -> None:
        self._count, self._file = count, tempfile.TemporaryFile()  # noqa: SIM115

    def _take(self, lane: int) -> bool:
        try:
            fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, lane)
        except (BlockingIOError, PermissionError):
            return False
        return True

    @contextmanager
    def one(self) -> Iterator[bool]:
        """Yields whether one was free."""
        try:
            yield any(map(self._take, range(self._count)))
        finally:
            fcntl.lockf(self._file, fcntl.LOCK_UN)
