from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from carmel_site.management import files
from carmel_site.management.base import CarmelCommand
from corpora.alignment import bundled, encoder
from corpora.alignment.engine.cells import MOST_CELLS
from corpora.alignment.pairs import link_pairs
from corpora.formats import pharaoh
from corpora.language.codes import language_code
from corpora.language.errors import TooLarge, gettext_noop


class Command(CarmelCommand):
    help = "Read lines of tokens<TAB>tokens, and print each one's links, such as 0-0 1-2."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("pairs", type=Path)
        files.add_languages_argument(parser)
        files.add_profile_argument(parser)
        parser.add_argument("--method", choices=bundled.LINK_METHODS, help="default: the profile's")
        parser.add_argument(
            "--confidence", action="store_true", help="add each link's, after a colon"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        languages, name = (
            [language_code(code) for code in options["languages"]],
            str(options["pairs"]),
        )
        method = options["method"] or files.chosen_profile(options["profile"])
        sides = pharaoh.read_pairs(files.read_text(options["pairs"]), name)
        for line, (source, target) in enumerate(zip(*sides, strict=True), 1):
            if len(source) * len(target) > MOST_CELLS:
                message = gettext_noop(
                    "%(name)s, line %(line)d: too long. Split it into sentences."
                )
                raise TooLarge(message, name=name, line=line)
        links = link_pairs(sides, languages, method, encoder.load() if method == "best" else None)
        self.print_lines(pharaoh.write_links(links, len(sides[0]), options["confidence"]))
