from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from carmel_site import backups
from carmel_site.home import sole_use
from carmel_site.management.base import CarmelCommand


class Command(CarmelCommand):
    help = "Bring a backup back, into SQLite or PostgreSQL. Stop the server first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--replace", action="store_true", help="overwrite what the database holds"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        with sole_use():
            backups.restore(options["file"], options["replace"])
        self.tell(f"Restored {options['file']}.")
