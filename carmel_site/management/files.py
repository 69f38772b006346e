"""What the commands that work on files share."""

from argparse import ArgumentParser
from pathlib import Path

from corpora.alignment import encoder
from corpora.alignment.bundled import PROFILES
from corpora.formats import plain_text
from corpora.formats.decoding import LARGEST_DOCUMENT, check_size, decode
from corpora.language.codes import language_code
from corpora.language.sentences import split_sentences
from corpora.language.values import Passage


def add_profile_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--profile", choices=PROFILES, help="default: best, if the encoder is installed"
    )


def add_languages_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--languages", nargs=2, required=True, metavar=("L1", "L2"))


def chosen_profile(named: str | None) -> str:
    """Asked for by name, `best` is refused if the encoder is missing."""
    if named == "best":
        encoder.require()
    return named or ("best" if encoder.is_installed() else "fast")


def _content(path: Path) -> bytes:
    check_size(path.stat().st_size)
    with path.open("rb") as file:
        content = file.read(LARGEST_DOCUMENT + 1)  # a pipe has no size
    check_size(len(content))
    return content


def read_text(path: Path, language: str = "", may_be_blank: bool = False) -> str:
    return decode(_content(path), str(path), language and language_code(language), may_be_blank)


def read_book(path: Path, language: str) -> list[tuple[Passage, bool]]:
    """The sentences that are not set aside, and whether each starts a paragraph."""
    code = language and language_code(language)
    return [
        (sentence, index == 0)
        for paragraph in plain_text.read(_content(path), str(path), code)
        for index, sentence in enumerate(split_sentences(paragraph, code))
        if not paragraph.aside
    ]
