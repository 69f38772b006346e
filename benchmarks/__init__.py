import importlib
from pathlib import Path


def run(name: str, data: Path) -> None:
    importlib.import_module(f"benchmarks.{name}").report(data)
