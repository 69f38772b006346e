from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from carmel_site.management import files
from carmel_site.management.base import CarmelCommand
from corpora.alignment import bundled, encoder
from corpora.alignment.engine.bead_features import SentenceToAlign
from corpora.alignment.engine.bitext import Bitext, untagged
from corpora.alignment.engine.sentences import align_sentences
from corpora.formats.beads import beads_between, write_bead
from corpora.formats.decoding import lines_of


class Command(CarmelCommand):
    help = "Align two texts; print beads such as [0, 1]:[0], counting lines as `read` does."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs=2, type=Path, metavar="FILE")
        files.add_languages_argument(parser)
        files.add_profile_argument(parser)
        parser.add_argument("--method", choices=bundled.PROFILES, help="the same as --profile")
        parser.add_argument(
            "--lines", action="store_true", help="the files have one sentence a line"
        )
        parser.add_argument(
            "--confidence", action="store_true", help="add each bead's, after a colon"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        profile = files.chosen_profile(options["method"] or options["profile"])
        read = _lines if options["lines"] else _sentences
        source, target = map(read, options["files"], options["languages"])
        vectors = encoder.load().word_vectors if profile == "best" else None
        ladder = align_sentences(
            Bitext(source, target, word_vectors=vectors), bundled.load_bead_model(profile)
        )
        if not ladder.is_translation:
            self.tell(
                "These texts are not translations of each other, so no sentences were paired."
            )
        self.print_lines(
            write_bead(bead) + f":{confidence:.3f}" * options["confidence"]
            for bead, confidence in zip(
                beads_between(ladder.cuts.tolist()), ladder.confidence, strict=True
            )
        )


def _lines(path: Path, language: str) -> list[SentenceToAlign]:
    return [untagged(" ".join(line.split())) for line in lines_of(files.read_text(path, language))]


def _sentences(path: Path, language: str) -> list[SentenceToAlign]:
    return [
        untagged(each.text, opens, each.heading) for each, opens in files.read_book(path, language)
    ]
