from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from carmel_site import database, pipeline
from carmel_site.management.base import CarmelCommand, progress_bars
from corpora.alignment import encoder
from wsd import wordnets

INSTALLERS = {"wordnets": wordnets.install, "encoder": encoder.install}


class Command(CarmelCommand):
    help = "Install a resource. The steps that can use it then run by themselves."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("resource", choices=list(INSTALLERS))
        parser.add_argument(
            "--from",
            dest="folder",
            type=Path,
            metavar="DIR",
            help="a folder that has it; default: download it",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        name = options["resource"]
        with progress_bars() as show:
            INSTALLERS[name](options["folder"], partial(show, f"Install the {name}"))
        self.stdout.write(f"Installed the {name}.")
        if database.is_up_to_date():
            pipeline.plan_all()
