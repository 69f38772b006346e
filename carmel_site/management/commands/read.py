from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from carmel_site.management.base import CarmelCommand
from carmel_site.management.files import read_book


class Command(CarmelCommand):
    help = "Print a file's sentences, one a line, without its licence, contents and notes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--language", default="", help="default: the file's own; of aligned text, each in turn"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        self.print_lines(
            sentence.text for sentence, _ in read_book(options["file"], options["language"])
        )
