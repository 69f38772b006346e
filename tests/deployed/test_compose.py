"""docker-compose.yml, as far as it can be run with no Docker engine.

Each service's command and environment run as a local process. Only addresses and the data folder
are replaced.
"""

import json
import os
import re
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import psycopg
import pytest

from scripts.services import PASSWORD, free_port, running_services
from scripts.serving import (
    CARMEL,
    add_work,
    api_client,
    created,
    finished_jobs,
    jobs_of,
    running,
    wait_for,
)
from tests.support import DEMO, RIVER_BANK

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "Dockerfile").read_text()


def configuration(**env):
    program = shutil.which("docker-compose") or pytest.skip("needs docker-compose")
    command = [program, "--env-file", os.devnull, "config", "--format", "json"]
    return subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)


@pytest.fixture(scope="module")
def compose():
    return json.loads(configuration(POSTGRES_PASSWORD=PASSWORD, CARMEL_OFFLINE="1").stdout)[
        "services"
    ]


def test_it_is_safe_by_default(compose):
    assert "Set POSTGRES_PASSWORD" in configuration().stderr
    published = {
        name: port["host_ip"] for name, own in compose.items() for port in own.get("ports", ())
    }
    assert published == {"web": "127.0.0.1"}
    assert all("healthcheck" in own for own in compose.values())
    assert not any("container_name" in own for own in compose.values())  # or workers cannot scale
    assert {name for name, own in compose.items() if own.get("volumes")} == compose.keys() - {
        "redis"
    }
    assert "--maxmemory-policy noeviction" in " ".join(compose["redis"]["command"])
    assert re.findall(r"(?m)^USER (\S+)", DOCKERFILE) == ["carmel"]


def make_a_schedule_due(api, env):
    decision = {"version": 1, "layer": "tags", "word": 1, "value": {"tag": "X", "lemma": "x"}}
    first = api.get("documents/1/sentences/").json()["results"][0]["id"]
    created(api, f"sentences/{first}/decisions", **decision)
    api.post(
        "projects/1/schedules/", json={"layer": "tags", "scope": "en", "cron": "* * * * *"}
    ).raise_for_status()
    with psycopg.connect(env["DATABASE_URL"], password=PASSWORD) as database:
        database.execute(
            "UPDATE django_celery_beat_periodictask SET last_run_at = now() - interval '2 minutes'"
        )


def test_its_services_work_together(compose, tmp_path, nltk_data):
    assert json.loads(re.search(r"ENTRYPOINT (.*)", DOCKERFILE)[1]) == [CARMEL.name]
    with ExitStack() as stack:
        services, port = (
            stack.enter_context(running_services(compose["redis"]["command"][1:])),
            free_port(),
        )
        with psycopg.connect(services.database_url, password=PASSWORD, autocommit=True) as server:
            server.execute(f"CREATE DATABASE {compose['postgres']['environment']['POSTGRES_USER']}")

        def local(text):
            text = text.replace("@postgres/", f"@127.0.0.1:{services.postgresql.port}/")
            text = text.replace("//redis", f"//127.0.0.1:{services.redis.port}")
            return re.sub(r"(?:localhost|web):8000", f"127.0.0.1:{port}", text)

        def environment(name):
            machine = {"PATH": f"{CARMEL.parent}:{os.environ['PATH']}", "HOME": str(Path.home())}
            own = {key: local(value) for key, value in compose[name]["environment"].items()}
            return (
                machine | own | {"CARMEL_HOME": str(tmp_path / "data"), "NLTK_DATA": str(nltk_data)}
            )

        def start(name, log):
            command = [CARMEL, *compose[name]["command"], "--port", str(port)]
            stack.enter_context(running(command, tmp_path / log, env=environment(name)))

        def is_healthy(name):
            command = map(local, compose[name]["healthcheck"]["test"][1:])
            return not subprocess.run(
                list(command), env=environment(name), capture_output=True
            ).returncode

        start("web", "web")
        wait_for(lambda: is_healthy("web"), 60)
        assert not is_healthy("worker") and not is_healthy("beat")
        start("worker", "worker 1")
        start("worker", "worker 2")
        api = stack.enter_context(
            api_client(environment("web"), f"http://127.0.0.1:{port}", "tester")
        )
        created(api, "projects", name="Travels")
        work = add_work(api, 1, en=DEMO["en"].encode(), fr=DEMO["fr"].encode())
        assert {job["state"] for job in finished_jobs(api, 1)} == {"done"}
        assert f"Synset={RIVER_BANK}" in api.get(f"works/{work}/export/conllu/").text

        # Even if someone scales the scheduler too, a schedule fires once.
        make_a_schedule_due(api, environment("web"))
        start("beat", "beat 1")
        start("beat", "beat 2")
        wait_for(lambda: api.get("projects/1/models/").json()["count"], 60)
        finished_jobs(api, 1)
        assert api.get("projects/1/schedules/").json()["results"][0]["firings"] == 1
        assert api.get("projects/1/models/").json()["count"] == 1
        assert is_healthy("worker") and is_healthy("beat")

        # One worker takes two long jobs at a time.
        big = created(api, "projects", name="Big")
        add_work(api, big, **{code: (text * 400).encode() for code, text in DEMO.items()})
        wait_for(lambda: [job["state"] for job in jobs_of(api, big)].count("running") == 4)
        small = created(api, "projects", name="Small")
        add_work(api, small, de=DEMO["en"].encode())
        assert [job["state"] for job in finished_jobs(api, small)] == ["done"] * 2
        assert "queued" in [job["state"] for job in jobs_of(api, big)]
    assert not (tmp_path / "data/carmel.sqlite3").exists()
    assert not list((tmp_path / "data/queue").iterdir())
