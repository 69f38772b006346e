"""Runs the real commands as a user would, for tests and benchmarks."""

import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import httpx

CARMEL = Path(sys.executable).with_name("carmel")
SECONDS_FOR_JOBS = 150  # with no kernel compiled yet
# For `carmel shell`: prints many new people's tokens, in the time that `add_user` takes for one.
ACCOUNTS = """
from corpora.projects import accounts
for number in range({count}):
    print(accounts.create_token(user := accounts.create_user(None, f"reviewer{{number}}"))[1])
"""

Found = TypeVar("Found")
Environment = Mapping[str, str]


def carmel(env: Environment, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([CARMEL, *arguments], env=env, capture_output=True, text=True)


def wait_for(condition: Callable[[], Found | None], seconds: float = 30) -> Found:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return result


@contextmanager
def running(command: list[Any], log: Path, **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    """Yields the process, and stops it as Ctrl-C would."""
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, **options)
    try:
        yield process
    finally:
        process.send_signal(signal.SIGINT)
        process.wait(30)
        print(log.read_text(), file=sys.stderr)


def serving(env: Environment, log: Path, *options: str) -> Any:
    return running([CARMEL, "serve", "--port", "0", *options], log, env=env)


def address_in(log: Path) -> str:
    return wait_for(lambda: re.search(r"Carmel is at (\S+)/ ", log.read_text()), 60)[1]


def client_for(address: str, token: str) -> httpx.Client:
    headers = {"Authorization": f"Token {token}"}
    return httpx.Client(base_url=f"{address}/api/v1/", headers=headers, trust_env=False, timeout=60)


def api_client(env: Environment, address: str, name: str) -> httpx.Client:
    return client_for(address, carmel(env, "add_user", name).stdout.strip())


def created(api: httpx.Client, path: str, **body: Any) -> int:
    return int(api.post(f"{path}/", json=body).raise_for_status().json()["id"])


def add_work(api: httpx.Client, project: int, **texts: bytes) -> int:
    """From each language's file."""
    work = created(api, f"projects/{project}/works", title="A letter")
    for language, text in texts.items():
        upload: Any = {"data": {"language": language}, "files": {"file": text}}
        api.post(f"works/{work}/documents/", **upload).raise_for_status()
    return work


def jobs_of(api: httpx.Client, project: int) -> list[dict[str, Any]]:
    return list(
        api.get(f"projects/{project}/jobs/?page_size=1000").raise_for_status().json()["results"]
    )


def finished_jobs(
    api: httpx.Client, project: int, seconds: float = SECONDS_FOR_JOBS
) -> list[dict[str, Any]]:
    def finished() -> list[dict[str, Any]]:
        jobs = jobs_of(api, project)
        return [] if any(job["state"] in ("queued", "running") for job in jobs) else jobs

    return wait_for(finished, seconds)


def descendants(pid: int) -> dict[int, str]:
    """The process and those below it, with their commands."""
    table = subprocess.check_output(["ps", "-Aww", "-o", "pid=,ppid=,stat=,args="], text=True)
    rows = [line.split(None, 3) for line in table.splitlines()]
    alive = {int(row[0]): (int(row[1]), row[3]) for row in rows if not row[2].startswith("Z")}
    found = {pid: alive[pid][1]} if pid in alive else {}
    for _ in range(3):
        found |= {child: command for child, (parent, command) in alive.items() if parent in found}
    return found
