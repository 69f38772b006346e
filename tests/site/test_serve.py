"""The pipeline through real workers: embedded, and on PostgreSQL and Redis."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import httpx
import psycopg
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


def run_the_api_examples(api, address, folder):
    page = (Path(__file__).parents[2] / "docs/api.md").read_text()
    shell, python = re.findall(r"(?s)```(?:sh|python)\n(.*?)```", page)
    for language in ("en", "fr"):
        (folder / f"{language}.txt").write_text(DEMO[language])
    token = api.headers["Authorization"].split()[1]
    options = {
        "cwd": folder,
        "env": {"PATH": os.environ["PATH"], "CARMEL": address, "TOKEN": token},
    }
    subprocess.run(["bash", "-ec", shell], check=True, **options)
    assert "<seg>Le fleuve</seg>" in (folder / "candide.tmx").read_text()
    return subprocess.check_output([sys.executable, "-c", python], text=True, **options)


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
            assert "['rive']" in run_the_api_examples(api, address, tmp_path)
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


def make_a_schedule_due(api, env):
    decision = {"version": 1, "layer": "tags", "word": 1, "value": {"tag": "X", "lemma": "x"}}
    api.post("sentences/1/decisions/", json=decision).raise_for_status()
    schedule = {"layer": "tags", "scope": "en", "cron": "* * * * *"}
    api.post("projects/1/schedules/", json=schedule).raise_for_status()
    with psycopg.connect(env["DATABASE_URL"]) as database:
        database.execute(
            "UPDATE django_celery_beat_periodictask SET last_run_at = now() - interval '2 minutes'"
        )


def test_the_same_code_runs_on_postgresql_and_redis(tmp_path, nltk_data, team_services):
    """One process for each service, as in docker-compose.yml."""
    env = environment(tmp_path / "home", NLTK_DATA=nltk_data, **team_services)
    with ExitStack() as stack:
        stack.enter_context(serving(env, tmp_path / "web", "--only", "web"))
        address = address_in(tmp_path / "web")
        assert not httpx.get(f"{address}/healthz", trust_env=False, timeout=30).json()["worker"]
        stack.enter_context(serving(env, tmp_path / "worker", "--only", "worker"))
        api = stack.enter_context(api_client(env, address, "tester"))
        make_corpus(api)
        make_a_schedule_due(api, env)
        for name in ("beat", "second beat"):
            own = env | {"CARMEL_HOME": str(tmp_path / f"home of {name}")}
            stack.enter_context(serving(own, tmp_path / name, "--only", "beat"))
        wait_for(lambda: api.get("projects/1/models/").json()["count"], 60)
        finished_jobs(api, 1)
        assert api.get("projects/1/schedules/").json()["results"][0]["firings"] == 1
        assert api.get("projects/1/models/").json()["count"] == 1
        exported = api.get("works/1/export/conllu/").text
        assert not carmel(env, "backup", tmp_path / "backup.zip").returncode
        assert all(api.get(f"{address}/healthz").json().values())
    assert not (tmp_path / "home/carmel.sqlite3").exists()
    assert not list((tmp_path / "home/queue").iterdir())

    embedded = environment(tmp_path / "embedded", NLTK_DATA=nltk_data)
    assert not carmel(embedded, "restore", tmp_path / "backup.zip").returncode
    with serving(embedded, tmp_path / "restored", "--only", "web"):
        url = f"{address_in(tmp_path / 'restored')}/api/v1/works/1/export/conllu/"
        assert httpx.get(url, headers=api.headers, trust_env=False, timeout=30).text == exported
