"""The pipeline through real workers: embedded, and on PostgreSQL and Redis."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from tests.site.server import (
    address_in,
    api_client,
    carmel,
    environment,
    finished_jobs,
    serving,
    wait_for,
)
from tests.support import DEMO, RIVER_BANK


def make_corpus(api):
    project = api.post("projects/", json={"name": "Travels"}).json()["id"]
    work = api.post(f"projects/{project}/works/", json={"title": "A letter"}).json()["id"]
    for language in ("en", "fr"):
        upload = {"data": {"language": language}, "files": {"file": DEMO[language].encode()}}
        assert api.post(f"works/{work}/documents/", **upload).status_code == 201
    assert {job["state"] for job in finished_jobs(api, project)} == {"done"}
    assert f"Synset={RIVER_BANK}" in api.get(f"works/{work}/export/conllu/").text


def descendants(pid):
    table = subprocess.check_output(["ps", "-Aww", "-o", "pid=,ppid=,stat=,args="], text=True)
    rows = [line.split(None, 3) for line in table.splitlines()]
    alive = {int(row[0]): (int(row[1]), row[3]) for row in rows if not row[2].startswith("Z")}
    found = {pid: alive[pid][1]} if pid in alive else {}
    for _ in range(3):
        found |= {child: command for child, (parent, command) in alive.items() if parent in found}
    return found


def test_one_command_runs_everything_and_ctrl_c_stops_it(tmp_path, nltk_data):
    env, log = environment(tmp_path / "home", NLTK_DATA=nltk_data), tmp_path / "log"
    with serving(env, log) as server:
        address = address_in(log)
        assert f"{address}/setup/" in log.read_text()
        assert "already running" in carmel(env, "serve", "--port", "0").stderr
        with api_client(env, address, "tester") as api:
            worker = min(
                pid for pid, command in descendants(server.pid).items() if " worker " in command
            )
            os.killpg(os.getpgid(worker), signal.SIGKILL)
            make_corpus(api)
            too_large = {"data": {"language": "en"}, "files": {"file": bytes(60_000_000)}}
            assert "50 MB at most" in api.post("works/1/documents/", **too_large).json()["detail"]
            assert all(api.get(f"{address}/healthz").json().values())
        processes = descendants(server.pid)
    assert server.returncode == 0
    wait_for(lambda: not any(descendants(pid) for pid in processes), 5)
    assert (tmp_path / "home/secret_key").stat().st_mode & 0o077 == 0


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def program(name):
    folders = [*map(str, Path("/usr/lib/postgresql").glob("*/bin")), os.environ["PATH"]]
    return shutil.which(name, path=os.pathsep.join(folders)) or pytest.skip(f"needs {name}")


@pytest.fixture
def team_services():
    initdb, control, redis = program("initdb"), program("pg_ctl"), program("redis-server")
    user = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        if user:
            shutil.chown(folder, user)

        def run(*command):
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        database_port, redis_port = free_port(), free_port()
        run(initdb, "-D", "data", "-U", "carmel", "-A", "trust", "-E", "UTF8", "--no-locale", "-N")
        run(control, "start", "-D", "data", "-o", f"-h 127.0.0.1 -p {database_port} -k {folder} -F")
        stack.callback(run, control, "stop", "-D", "data", "-m", "immediate")
        command = [redis, "--bind", "127.0.0.1", "--port", str(redis_port), "--save", ""]
        stack.callback(stack.enter_context(subprocess.Popen(command, cwd=folder)).terminate)
        yield {
            "DATABASE_URL": f"postgres://carmel@127.0.0.1:{database_port}/postgres",
            "REDIS_URL": f"redis://127.0.0.1:{redis_port}",
        }


def test_the_same_code_runs_on_postgresql_and_redis(tmp_path, nltk_data, team_services):
    """One process for each service, as in docker-compose.yml."""
    env = environment(tmp_path / "home", NLTK_DATA=nltk_data, **team_services)
    with ExitStack() as stack:
        stack.enter_context(serving(env, tmp_path / "web", "--only", "web"))
        address = address_in(tmp_path / "web")
        assert not httpx.get(f"{address}/healthz", trust_env=False, timeout=30).json()["worker"]
        for service in ("worker", "beat"):
            stack.enter_context(serving(env, tmp_path / service, "--only", service))
        api = stack.enter_context(api_client(env, address, "tester"))
        make_corpus(api)
        assert all(api.get(f"{address}/healthz").json().values())
    assert not (tmp_path / "home/carmel.sqlite3").exists()
    assert not list((tmp_path / "home/queue").iterdir())
