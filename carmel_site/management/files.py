"""What the commands that work on files share."""

from argparse import ArgumentParser
from pathlib import Path

from corpora.alignment import encoder
from corpora.alignment.bundled import PROFILES
from corpora.formats import catalogue
from corpora.formats.books import Book
from corpora.formats.containers import unzipped
from corpora.formats.decoding import LARGEST_DOCUMENT, check_size, decode
from corpora.language.codes import language_code
from corpora.language.errors import InputError, gettext_noop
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
    with path.open("rb") as file:
        content = file.read(LARGEST_DOCUMENT + 1)  # a pipe has no size
    check_size(len(content))
    return unzipped(content, str(path))


def read_text(path: Path, language: str = "", may_be_blank: bool = False) -> str:
    return decode(read_bytes(path), str(path), language and language_code(language), may_be_blank)


def read_books(path: Path, language: str, content: bytes | None = None) -> list[Book]:
    """With a language, only those in it."""
    code = language and language_code(language)
    books = catalogue.read_files([catalogue.File(str(path), content or read_bytes(path))], code)
    if not (chosen := [book for book in books if code in ("", book.language)]):
        languages = ", ".join(book.language or "?" for book in books)
        message = gettext_noop("%(name)s has these languages: %(names)s.")
        raise InputError(message, name=str(path), names=languages)
    return chosen


def read_book(
    path: Path, language: str, content: bytes | None = None
) -> list[tuple[Passage, bool]]:
    """The sentences that are not set aside, and whether each starts a paragraph."""
    entries = (entry for book in read_books(path, language, content) for entry in book.sentences())
    return [entry[:2] for entry in entries if not entry.passage.aside]
