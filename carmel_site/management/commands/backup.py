from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from carmel_site import backups, database
from carmel_site.management.base import CarmelCommand


class Command(CarmelCommand):
    help = "Write all of the instance to one file. People can go on working."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        if not database.is_up_to_date():
            raise CommandError(
                "This database is new, or of an earlier version: start `carmel serve` once."
            )
        backups.back_up(options["file"])
        self.stdout.write(str(options["file"]))
