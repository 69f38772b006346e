"""The public data sets from which the bundled models are trained and measured."""

import argparse
import ast
import gzip
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from corpora.formats.conllu import read_treebank
from corpora.language.values import TaggedToken

GoldBead = tuple[tuple[int, ...], tuple[int, ...]]


class AlignedBook(NamedTuple):
    name: str
    languages: tuple[str, str]
    source: list[str]
    target: list[str]
    beads: list[GoldBead]


def add_data_argument(parser: argparse.ArgumentParser) -> None:
    def existing(name: str) -> Path:
        if not (Path(name) / "treebanks").is_dir():
            raise argparse.ArgumentTypeError(f"{name} is missing, or is not the data folder")
        return Path(name)

    parser.add_argument("data", type=existing, help="the data folder: see docs/benchmarks.md")


def data_folder(purpose: str | None) -> Path:
    """The folder named on the command line."""
    parser = argparse.ArgumentParser(description=purpose)
    add_data_argument(parser)
    return Path(parser.parse_args().data)


def treebank(files: Iterable[Path]) -> list[list[TaggedToken]]:
    sentences = []
    for path in sorted(files):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            sentences += list(read_treebank(file))
    return sentences


def aligned_books(folder: Path, pattern: str, source_language: str) -> list[AlignedBook]:
    books = []
    for gold in sorted(folder.glob(f"{pattern}.gold")):
        suffixes = {path.suffix[1:] for path in folder.glob(f"{gold.stem}.*")}
        (target_language,) = suffixes - {"gold", source_language}
        source, target = (
            gold.with_suffix(f".{language}").read_text("utf-8").rstrip("\n").split("\n")
            for language in (source_language, target_language)
        )
        sides = (line.split(":") for line in gold.read_text().splitlines())
        beads = [(tuple(ast.literal_eval(a)), tuple(ast.literal_eval(b))) for a, b in sides]
        books.append(
            AlignedBook(gold.stem, (source_language, target_language), source, target, beads)
        )
    return books
