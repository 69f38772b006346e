"""What Carmel's commands share."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import OperationalError

from corpora.language.errors import Refusal


class CarmelCommand(BaseCommand):
    """Starts without the system checks, and ends on bad input with one line and status 1."""

    requires_system_checks = ()
    suppressed_base_arguments = {  # noqa: RUF012
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(str(refusal)) from refusal
        except OperationalError as error:
            raise CommandError(
                f"The database cannot be used: {' '.join(str(error).split())}"
            ) from error
        except BrokenPipeError:  # as in `carmel read book.txt | head`
            os._exit(0)
        except OSError as error:
            raise CommandError(
                f"{error.filename or 'Failed'}: {error.strerror or error}"
            ) from error

    def print_lines(self, lines: Iterable[str]) -> None:
        self.stdout.write("".join(f"{line}\n" for line in lines), ending="")

    def tell(self, message: str) -> None:
        """On standard error, and not in the red of an error."""
        self.stderr.write(message, style_func=str)


@contextmanager
def progress_bars() -> Iterator[Callable[[str, float], None]]:
    """Yields a function that sets a named bar. Without a terminal, each name is printed once."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    bars = Progress(*columns, console=console, disable=not console.is_terminal)
    tasks: dict[str, TaskID] = {}

    def show(name: str, done: float) -> None:
        if name not in tasks:
            for earlier in tasks.values():
                bars.update(earlier, completed=1)
            tasks[name] = bars.add_task(name, total=1)
            if bars.disable:
                console.print(name, markup=False, highlight=False)
        bars.update(tasks[name], completed=done)

    if bars.disable:
        yield show
        return
    with bars:
        yield show
        for task in tasks.values():
            bars.update(task, completed=1)
