"""Runs the real commands, as a user would."""

import os
import re
import signal
import subprocess
import time
from contextlib import contextmanager

import httpx

from tests.support import BIN

SECONDS_FOR_JOBS = 150  # with no kernel compiled yet


def environment(home, **more):
    own = {name: value for name, value in os.environ.items() if not name.startswith("DJANGO")}
    return own | {"CARMEL_HOME": str(home)} | {name: str(value) for name, value in more.items()}


def carmel(env, *arguments):
    return subprocess.run([BIN / "carmel", *arguments], env=env, capture_output=True, text=True)


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return result


@contextmanager
def serving(env, log, *options):
    """Yields the process, and stops it as Ctrl-C would."""
    with log.open("w") as output:
        command = [BIN / "carmel", "serve", "--port", "0", *options]
        process = subprocess.Popen(command, env=env, stdout=output, stderr=output)
    try:
        yield process
    finally:
        process.send_signal(signal.SIGINT)
        process.wait(30)
        print(log.read_text())


def address_in(log):
    return wait_for(lambda: re.search(r"Carmel is at (\S+)/ ", log.read_text()), 60)[1]


def api_client(env, address, name):
    headers = {"Authorization": f"Token {carmel(env, 'add_user', name).stdout.strip()}"}
    return httpx.Client(base_url=f"{address}/api/v1/", headers=headers, trust_env=False, timeout=30)


def finished_jobs(api, project):
    def jobs():
        results = api.get(f"projects/{project}/jobs/").json()["results"]
        return not any(job["state"] in ("queued", "running") for job in results) and results

    return wait_for(jobs, SECONDS_FOR_JOBS)
