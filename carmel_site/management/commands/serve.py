import os
import socket
import sys
import webbrowser
from argparse import ArgumentParser
from contextlib import ExitStack
from datetime import datetime
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.utils import timezone

from carmel_site import database, demo, pipeline, preparation
from carmel_site.home import sole_use
from carmel_site.management.base import CarmelCommand
from carmel_site.supervisor import PREPARATION, SERVICES, Supervisor
from corpora.jobs.health import WORKER
from corpora.jobs.models import Heartbeat
from corpora.projects.accounts import setup_path

EVERY_ADDRESS = ("0.0.0.0", "::")
SECONDS_TO_WAIT_FOR_WORKER = 15


class Command(CarmelCommand):
    help = "Run the site, a worker and the scheduler, until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
        parser.add_argument("--demo", action="store_true", help="add the demo project, once")
        parser.add_argument("--open", action="store_true", help="open the site in a browser")
        parser.add_argument(
            "--jobs", type=int, default=2, help="long jobs at a time; default: %(default)s"
        )
        parser.add_argument("--only", choices=SERVICES, help="run one service, as a container does")

    def handle(self, *args: Any, **options: Any) -> None:
        services = [options["only"]] if options["only"] else [*SERVICES]
        if "worker" in services and not preparation.is_prepared():
            services.insert(0, PREPARATION)
        with ExitStack() as stack:
            listener, address = None, ""
            if "web" in services:
                stack.enter_context(sole_use())
                listener, address = _listen(options["host"], options["port"])
                stack.enter_context(listener)
                self._prepare(options["demo"])
            since = timezone.now()

            def announce() -> bool:
                if "worker" in services and not _worker_is_up(since):
                    return False
                if address:
                    self._announce(address, options["open"])
                return True

            if broken := Supervisor(listener, max(options["jobs"], 1)).run(services, announce):
                raise CommandError(f"The {broken} process could not start: see its error above.")

    def _prepare(self, with_demo: bool) -> None:
        if backup := database.migrate():
            self.tell(f"The database was upgraded. Its earlier state is in {backup}")
        if with_demo:
            demo.create_demo()
        pipeline.plan_all()  # a new release may bring new models

    def _announce(self, address: str, open_browser: bool) -> None:
        lines = [f"Carmel is at {address}/ (its data: {settings.CARMEL_HOME}). Ctrl-C stops it."]
        if path := setup_path():
            lines += ["Create the administrator with this one-time link:", f"  {address}{path}"]
        self.stdout.write("\n".join(lines))
        self.stdout.flush()
        # With no screen, a text browser would take over the terminal.
        if open_browser and (
            sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY"} & {*os.environ}
        ):
            webbrowser.open(address + (path or "/"))


def _listen(host: str, port: int) -> tuple[socket.socket, str]:
    """The bound socket, and the address at which people reach it."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise CommandError(
            f"Cannot listen on {host}:{port} ({error}). Try another --port."
        ) from error
    name = "localhost" if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
    # Open to the network with no public address given, the site is reached under unknown names.
    unknown = host in EVERY_ADDRESS and not settings.CARMEL_URL
    os.environ.setdefault("CARMEL_HOSTS", "*" if unknown else name)
    return listener, settings.CARMEL_URL or f"http://{name}:{listener.getsockname()[1]}"


def _worker_is_up(since: datetime) -> bool:
    is_late = (timezone.now() - since).total_seconds() > SECONDS_TO_WAIT_FOR_WORKER
    return is_late or Heartbeat.objects.filter(service=WORKER, seen__gt=since).exists()
