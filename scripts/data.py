"""The public data sets from which the bundled models are trained and measured."""

import argparse
import gzip
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from corpora.formats import conllu, pharaoh
from corpora.formats.beads import Bead, read_beads
from corpora.formats.pharaoh import Link
from corpora.language.encoder import FOLDER_NAME, LINK_LAYERS
from corpora.language.values import TaggedToken

if TYPE_CHECKING:
    from corpora.language.encoder.model import Encoder


# Design choices were made on these TransRead books, so the others are also reported alone.
DEVELOPMENT_BOOKS = ("AlicesAdventures", "LesTravailleursDeLaMer", "VoyageAuCentreDeLaTerre")


class AlignedBook(NamedTuple):
    name: str
    languages: tuple[str, str]
    source: list[str]
    target: list[str]
    beads: list[Bead]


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


def treebank(files: Iterable[Path], column: str = "upos") -> list[list[TaggedToken]]:
    return [
        conllu.tokens_of(block, column)
        for path in sorted(files)
        for block in conllu.read_blocks(gzip.decompress(path.read_bytes()).decode(), path.name)
    ]


def aligned_books(folder: Path, pattern: str, source_language: str) -> list[AlignedBook]:
    books = []
    for gold in sorted(folder.glob(f"{pattern}.gold")):
        suffixes = {path.suffix[1:] for path in folder.glob(f"{gold.stem}.*")}
        (target_language,) = suffixes - {"gold", source_language}
        source, target = (
            gold.with_suffix(f".{language}").read_text("utf-8").rstrip("\n").split("\n")
            for language in (source_language, target_language)
        )
        beads = read_beads(gold.read_text(), gold.name)
        books.append(
            AlignedBook(gold.stem, (source_language, target_language), source, target, beads)
        )
    return books


# name: the files without links that are aligned along with it, and how many of their lines
LINK_SETS = {
    "alibi.en-fr": (["novels.en-fr"], None),
    "hansards.en-fr": (["hansards.en-fr"], 10_000),
    "xlwa.en-es": (["xlwa.en-es", "ntrex.en-es"], None),
}


class LinkedPairs(NamedTuple):
    languages: list[str]
    sides: list[list[list[str]]]  # source and target: sentences of tokens
    sure: set[Link]
    possible: set[Link]
    judged: int  # the first so many pairs have gold links


def linked_pairs(folder: Path, name: str, part: str) -> LinkedPairs:
    extras, limit = LINK_SETS[name]
    text = (folder / f"{name}.{part}.tsv").read_text("utf-8")
    gold = pharaoh.read_links(text, name)
    for extra in extras:
        lines = gzip.decompress((folder / f"{extra}.text.tsv.gz").read_bytes()).decode()
        text += "\n".join(lines.rstrip("\n").split("\n")[:limit]) + "\n"
    sides = list(pharaoh.read_pairs(text, name))
    return LinkedPairs(name[-5:].split("-"), sides, gold.sure, gold.possible, gold.lines)


@cache
def installed_encoder(layers: int = LINK_LAYERS) -> "Encoder":
    """The one that `carmel install encoder` put in CARMEL_HOME."""
    from carmel_site.home import carmel_home
    from corpora.language.encoder.model import Encoder

    folder = carmel_home() / "resources" / FOLDER_NAME
    if not folder.exists():
        raise SystemExit("This needs the encoder: carmel install encoder")
    return Encoder(folder, layers)
