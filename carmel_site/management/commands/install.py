from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from carmel_site import database, pipeline
from carmel_site.management.base import CarmelCommand, progress_bars
from wsd import wordnets


class Command(CarmelCommand):
    help = "Install a resource. Steps that were waiting for it then run by themselves."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("resource", choices=["wordnets"])
        parser.add_argument(
            "--from",
            dest="folder",
            type=Path,
            metavar="DIR",
            help="a folder with NLTK's wordnet, omw-1.4 and extended_omw; default: download them",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        with progress_bars() as show:
            wordnets.install(options["folder"], partial(show, "Install the wordnets"))
        self.stdout.write("The wordnets are installed.")
        if database.is_up_to_date():
            pipeline.plan_all()
