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
from typing import NamedTuple

logger = logging.getLogger(__name__)

SERVICES = ("web", "worker", "beat")
SECONDS_TO_STOP = 8
# A child whose first life is shorter than this is broken, and starting it again is no help.
SHORTEST_LIFE = 10
SECONDS_BETWEEN_STARTS = 2
FEWEST_WEB_PROCESSES, MOST_WEB_PROCESSES = 2, 4  # each thread holds a connection to the database
PREPARATION = "preparation"


def _command(service: str, listener: socket.socket | None, workers: int) -> list[str]:
    if service == PREPARATION:
        arguments = "carmel_site prepare"
    elif service == "web" and listener:
        processes = min(max(os.cpu_count() or 1, FEWEST_WEB_PROCESSES), MOST_WEB_PROCESSES)
        arguments = (
            f"gunicorn carmel_site.wsgi --bind fd://{listener.fileno()} --workers {processes} "
            "--threads 6 --preload --graceful-timeout 5 --log-level warning --no-control-socket "
            "--keep-alive 0"  # or a request is lost if it comes just as its connection times out
        )
    else:
        arguments = f"celery --quiet --app carmel_site.celery {service} --loglevel WARNING"
    if service == "worker":
        # One process more, which long jobs leave free.
        arguments += (
            f" --concurrency {workers + 1} --without-gossip --without-mingle --without-heartbeat"
        )
    # -P keeps a user's own files in the working folder from shadowing the packages.
    return [sys.executable, "-P", "-m", *arguments.split()]


class _Child(NamedTuple):
    process: subprocess.Popen[bytes]
    tether: subprocess.Popen[bytes]
    started: float
    is_first: bool

    def end(self) -> None:
        """With all that it started."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.tether.communicate()


class Supervisor:
    def __init__(self, listener: socket.socket | None, workers: int) -> None:
        self._listener, self._workers = listener, workers
        self._children: dict[str, _Child] = {}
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
                for service, child in list(self._children.items()):
                    if child.process.poll() is not None and not self._follow_up(service, child):
                        return service
            return None
        finally:
            self._stop()

    def _follow_up(self, service: str, child: _Child) -> bool:
        """On a child that has ended. Returns False if it is broken."""
        age = time.monotonic() - child.started
        if service == PREPARATION:
            self._children.pop(service).end()
        elif child.is_first and child.process.returncode >= 0 and age < SHORTEST_LIFE:
            return False
        elif age > SECONDS_BETWEEN_STARTS:
            logger.warning("The %s process ended, and is started again.", service)
            child.end()
            self._start(service)
        return True

    def _start(self, service: str) -> None:
        threads = max((os.cpu_count() or 1) // self._workers, 1)  # jobs share the cores
        process = subprocess.Popen(
            _command(service, self._listener, self._workers),
            stdin=subprocess.DEVNULL,
            pass_fds=[self._listener.fileno()] if service == "web" and self._listener else [],
            # In a group of its own, a child gets no Ctrl-C but the orderly one from here.
            process_group=0,
            env={"OMP_NUM_THREADS": str(threads), **os.environ, "CELERY_SKIP_CHECKS": "1"},
        )
        # If this process is killed, the pipe closes, and the group frees its port and its jobs.
        tether = subprocess.Popen(
            ["/bin/sh", "-c", "read _; kill -s KILL 0"],
            stdin=subprocess.PIPE,
            process_group=process.pid,
        )
        is_first = service not in self._children
        self._children[service] = _Child(process, tether, time.monotonic(), is_first)

    def _stop(self) -> None:
        # On SIGQUIT a worker drops its jobs, which go back to the queue, and does not wait.
        signals = {"worker": signal.SIGQUIT, PREPARATION: signal.SIGKILL}
        for service, child in self._children.items():
            child.process.send_signal(signals.get(service, signal.SIGTERM))
        deadline = time.monotonic() + SECONDS_TO_STOP
        for child in self._children.values():
            with suppress(subprocess.TimeoutExpired):
                child.process.wait(max(deadline - time.monotonic(), 0))
            child.end()
