"""Measure Carmel. docs/benchmarks.md has the method and the current figures."""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from benchmarks import run
from scripts.data import add_data_argument

NAMES = (
    "splitting",
    "tags",
    "beads",
    "bead_speed",
    "links",
    "senses",
    "sense_books",
    "review",
    "bootstrap",
    "exchange",
    "search",
    "pipeline",
    "load",
    "everything",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add_data_argument(parser)
    parser.add_argument("--only", nargs="+", choices=NAMES, default=NAMES)
    options = parser.parse_args()
    # Before numpy is imported.
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "CARMEL_OFFLINE": "1"}
    for name in options.only:
        print(f"\n## {name}", flush=True)
        # Each in a new process, since a child starts from its parent's peak memory.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            process.submit(run, name, options.data).result()


if __name__ == "__main__":
    main()
