from typing import Any

from carmel_site import preparation
from carmel_site.management.base import CarmelCommand


class Command(CarmelCommand):
    help = "Compile the kernels and word lists now, so that no job or command waits for them."

    def handle(self, *args: Any, **options: Any) -> None:
        if not preparation.is_prepared():
            self.tell("Compiling the kernels, once for this version. It takes about a minute.")
            preparation.prepare()
