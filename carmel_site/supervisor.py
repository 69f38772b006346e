"""Runs the web server, the worker and the scheduler as children of one command."""

import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress

logger = logging.getLogger(__name__)

SERVICES = ("web", "worker", "beat")
SECONDS_TO_STOP = 8
# A child that dies sooner than this after its start is broken, and starting it again is no help.
SHORTEST_LIFE = 10


def _command(service: str, listener: socket.socket | None, workers: int) -> list[str]:
    if service == "web" and listener:
        options = (
            "--workers 2 --threads 6 --graceful-timeout 5 --log-level warning --no-control-socket"
        )
        arguments = f"gunicorn carmel_site.wsgi --bind fd://{listener.fileno()} {options}"
    else:
        arguments = f"celery --quiet --app carmel_site.celery {service} --loglevel WARNING"
    if service == "worker":
        arguments += (
            f" --concurrency {workers} --without-gossip --without-mingle --without-heartbeat"
        )
    # -P keeps a user's own files in the working folder from shadowing the packages.
    return [sys.executable, "-P", "-m", *arguments.split()]


def _signal_group(child: subprocess.Popen[bytes], number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, number)


class Supervisor:
    def __init__(self, listener: socket.socket | None, workers: int) -> None:
        self._listener, self._workers = listener, workers
        self._children: dict[str, tuple[subprocess.Popen[bytes], float]] = {}
        self._stopping = threading.Event()

    def run(self, services: Iterable[str], announce: Callable[[], bool]) -> str | None:
        """Run until told to stop, calling `announce` until it succeeds. Returns what broke."""
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                signal.signal(number, lambda *_: self._stopping.set())
        try:
            for service in services:
                self._start(service)
            announced = False
            while not self._stopping.wait(0.2):
                announced = announced or announce()
                for service, (child, started) in list(self._children.items()):
                    if child.poll() is None:
                        continue
                    _signal_group(child, signal.SIGKILL)
                    if child.returncode >= 0 and time.monotonic() - started < SHORTEST_LIFE:
                        return service
                    logger.warning("The %s process ended, and is started again.", service)
                    self._start(service)
            return None
        finally:
            self._stop()

    def _start(self, service: str) -> None:
        threads = max((os.cpu_count() or 1) // self._workers, 1)  # jobs share the cores
        child = subprocess.Popen(
            _command(service, self._listener, self._workers),
            stdin=subprocess.DEVNULL,
            pass_fds=[self._listener.fileno()] if service == "web" and self._listener else [],
            # In a group of its own, a child gets no Ctrl-C but the orderly one from here.
            process_group=0,
            env={"OMP_NUM_THREADS": str(threads), **os.environ, "CELERY_SKIP_CHECKS": "1"},
        )
        self._children[service] = child, time.monotonic()

    def _stop(self) -> None:
        children = [child for child, _ in self._children.values()]
        for service, (child, _) in self._children.items():
            # On SIGQUIT a worker drops its jobs, which go back to the queue, and does not wait.
            child.send_signal(signal.SIGQUIT if service == "worker" else signal.SIGTERM)
        deadline = time.monotonic() + SECONDS_TO_STOP
        for child in children:
            with suppress(subprocess.TimeoutExpired):
                child.wait(max(deadline - time.monotonic(), 0))
            _signal_group(child, signal.SIGKILL)
            child.wait()
