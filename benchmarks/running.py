"""Times commands and functions."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

from carmel_site.apps import tune_collector

Result = TypeVar("Result")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} CPU s, {self.megabytes:.0f} MB"


def megabytes(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def measure(*command: object, output: Path = Path(os.devnull)) -> Cost:
    start = time.perf_counter()
    with output.open("wb") as file:
        child = subprocess.Popen([*map(str, command)], stdout=file, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, child.args)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes(usage))


def timed(function: Callable[[], Result]) -> tuple[Result, float]:
    """Its result and its CPU seconds, those of child processes included."""
    tune_collector()  # as the `carmel` command does
    start = _cpu_seconds()
    result = function()
    return result, _cpu_seconds() - start


def _cpu_seconds() -> float:
    return time.process_time() + sum(os.times()[2:4])
