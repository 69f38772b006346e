"""What the commands that work on files share."""

import gzip
import zlib
from argparse import ArgumentParser
from pathlib import Path

from corpora.alignment import encoder
from corpora.alignment.bundled import PROFILES
from corpora.formats import plain_text
from corpora.formats.decoding import LARGEST_DOCUMENT, check_size, decode
from corpora.language.codes import language_code
from corpora.language.errors import InputError, gettext_noop
from corpora.language.sentences import split_sentences
from corpora.language.values import Passage


def add_profile_argument(
    parser: ArgumentParser, note: str = "default: best, if the encoder is installed"
) -> None:
    parser.add_argument("--profile", choices=PROFILES, help=note)


def add_languages_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--languages", nargs=2, required=True, metavar=("L1", "L2"))


def chosen_profile(named: str | None) -> str:
    """Asked for by name, `best` is refused if the encoder is missing."""
    if named == "best":
        encoder.require()
    return named or ("best" if encoder.is_installed() else "fast")


def read_bytes(path: Path) -> bytes:
    check_size(path.stat().st_size)
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            content = file.read(LARGEST_DOCUMENT + 1)  # a pipe has no size
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(
            gettext_noop("%(name)s is damaged, or is not gzip."), name=str(path)
        ) from error
    check_size(len(content))
    return content


def read_text(path: Path, language: str = "", may_be_blank: bool = False) -> str:
    return decode(read_bytes(path), str(path), language and language_code(language), may_be_blank)


def read_book(path: Path, language: str) -> list[tuple[Passage, bool]]:
    """The sentences that are not set aside, and whether each starts a paragraph."""
    return book_sentences(
        read_text(path, language), str(path), language and language_code(language)
    )


def book_sentences(text: str, name: str, language: str) -> list[tuple[Passage, bool]]:
    return [
        (sentence, index == 0)
        for paragraph in plain_text.read_decoded(text, name)
        for index, sentence in enumerate(split_sentences(paragraph, language))
        if not paragraph.aside
    ]
