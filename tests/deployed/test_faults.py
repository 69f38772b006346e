"""Real processes are killed and real services crash, while a book is processed and reviewed."""

import json
import os
import re
import signal
import socket
import subprocess
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
import pytest

from carmel_site.pipeline import STEPS
from scripts.services import free_port, running_services
from scripts.serving import (
    ACCOUNTS,
    CARMEL,
    add_work,
    address_in,
    api_client,
    carmel,
    client_for,
    created,
    descendants,
    finished_jobs,
    jobs_of,
    serving,
    wait_for,
)
from tests.site.server import embedded
from tests.support import DEMO

BOOK = {code: (DEMO[code] * 25).encode() for code in ("en", "fr")}
BOTH = ["embedded", "team"]


class Lab:
    """A server with a short text that people review, and one clean run of the book."""

    def __init__(self, env, logs, stack):
        self.env, self._logs, self._stack, self.port = (
            env | {"CARMEL_LEASE": "4"},
            logs,
            stack,
            free_port(),
        )
        self.api = stack.enter_context(api_client(env, self.start(), "tester"))
        created(self.api, "projects", name="Reviewed")
        add_work(self.api, 1, en=DEMO["en"].encode())
        finished_jobs(self.api, 1)
        self.clean = self.outcome(*self.upload())

    def start(self):
        log = self._logs / f"{len(list(self._logs.iterdir()))}.log"
        self.server = self._stack.enter_context(serving(self.env, log, "--port", str(self.port)))
        return address_in(log)

    def upload(self):
        project = created(self.api, "projects", name="Processed")
        return project, add_work(self.api, project, **BOOK)

    def outcome(self, project, work):
        wait_for(self.is_up)
        assert {job["state"] for job in finished_jobs(self.api, project)} == {"done"}
        return self.api.get(f"works/{work}/export/words-csv/").raise_for_status().text

    def is_up(self):
        with suppress(httpx.TransportError):
            return self.api.get("projects/").is_success

    def kill(self, word, whole):
        """The processes that have this word in their command, with or without their leader."""
        for pid, command in descendants(self.server.pid).items():
            with suppress(ProcessLookupError):
                if word in command and (whole or pid != os.getpgid(pid)):
                    os.kill(pid, signal.SIGKILL)

    def decide(self, lemma):
        first = self.api.get("documents/1/sentences/?page_size=1")
        if not first.is_success:
            return first
        sentence = first.json()["results"][0]
        body = {"version": sentence["version"], "layer": "tags", "word": sentence["words"][0]["id"]}
        value = {"tag": "NOUN", "lemma": lemma}
        return self.api.post(f"sentences/{sentence['id']}/decisions/", json=body | {"value": value})

    def history(self):
        entries = self.api.get("projects/1/history/?page_size=1000").json()["results"]
        assert all(len(each["changes"]) == each["batch"]["size"] for each in entries)
        return {each["batch"]["id"]: each["changes"][0]["after"]["lemma"] for each in entries}

    @contextmanager
    def at_work(self):
        """The fault comes inside this. Nothing may be the worse for it afterwards."""
        acknowledged, statuses, stop = {}, set(), threading.Event()

        def review():
            while not stop.wait(0.2):
                with suppress(httpx.TransportError):
                    response = self.decide(lemma := f"lemma{len(acknowledged)}")
                    statuses.add(response.status_code)
                    if response.is_success:
                        acknowledged[response.json()["batch"]] = lemma

        (reviewer := threading.Thread(target=review)).start()
        try:
            wait_for(lambda: acknowledged)
            project, work = self.upload()
            wait_for(lambda: any(job["state"] == "running" for job in jobs_of(self.api, project)))
            yield project
            before = len(acknowledged)
            wait_for(lambda: len(acknowledged) > before)
        finally:
            stop.set()
            reviewer.join()
        assert self.outcome(project, work) == self.clean
        assert acknowledged.items() <= self.history().items()
        assert statuses <= {201, 503}


@pytest.fixture(scope="module")
def lab(request, tmp_path_factory, nltk_data):
    team = request.getfixturevalue("services").for_a_site() if request.param == "team" else {}
    with ExitStack() as stack:
        env = embedded(tmp_path_factory.mktemp("home"), NLTK_DATA=nltk_data, **team)
        yield Lab(env, tmp_path_factory.mktemp("logs"), stack)


def on(*kinds):
    own = [pytest.param(kind, marks=pytest.mark.xdist_group(kind)) for kind in kinds]
    return pytest.mark.parametrize("lab", own, indirect=True, scope="module")


@on(*BOTH)
@pytest.mark.parametrize("victim", [" worker ", "gunicorn"])
@pytest.mark.parametrize("whole", [False, True], ids=["its children", "all of it"])
def test_a_service_is_killed(lab, victim, whole):
    with lab.at_work():
        lab.kill(victim, whole)


@on(*BOTH)
def test_a_workers_idle_processes_are_killed(lab):
    lab.kill(" worker ", whole=False)
    assert lab.outcome(*lab.upload()) == lab.clean


@on(*BOTH)
def test_carmel_serve_is_killed_and_leaves_nothing_running(lab):
    with lab.at_work():
        family = descendants(lab.server.pid)
        lab.server.kill()
        wait_for(lambda: not any(map(descendants, family)), 5)
        lab.start()


@on(*BOTH)
def test_ctrl_c_puts_running_jobs_back(lab):
    with lab.at_work():
        lab.server.send_signal(signal.SIGINT)
        assert lab.server.wait(30) == 0
        lab.start()


@on(*BOTH)
def test_messages_come_many_times(lab):
    script = "from corpora.jobs.queue import wake_worker\nfor _ in range(50): wake_worker()"
    with lab.at_work() as project:
        carmel(lab.env, "shell", "-c", script).check_returncode()
    script = f"print(set(Job.objects.filter(project={project}).values_list('attempts', flat=True)))"
    assert carmel(lab.env, "shell", "-c", script).stdout.splitlines()[-1] == "{1}"


@on(*BOTH)
def test_a_backup_is_made_while_people_work(lab, tmp_path):
    with lab.at_work():
        carmel(lab.env, "backup", tmp_path / "backup.zip").check_returncode()
    carmel(embedded(tmp_path / "other"), "restore", tmp_path / "backup.zip").check_returncode()


@on(*BOTH)
def test_downloads_that_are_cut_short_hold_nothing_up(lab):
    """An export holds a transaction, in which a later save on that connection would be lost."""
    head = f"Host: localhost\r\nAuthorization: {lab.api.headers['Authorization']}"
    with lab.at_work():
        for _ in range(15):  # more than the server has threads
            with socket.create_connection(("127.0.0.1", lab.port)) as client:
                client.sendall(
                    f"GET /api/v1/works/2/export/jsonl/ HTTP/1.1\r\n{head}\r\n\r\n".encode()
                )
                assert client.recv(12) == b"HTTP/1.1 200"


@on(*BOTH)
def test_people_who_ask_at_once_get_different_sentences(lab):
    script = (
        ACCOUNTS.format(count=8)
        + "    Member.objects.create(project_id=1, user=user, role='annotator')"
    )
    tokens = carmel(lab.env, "shell", "-v0", "-c", script).stdout.split()
    people = [client_for(f"http://127.0.0.1:{lab.port}", token) for token in tokens]
    queue = created(lab.api, "projects/1/queues", name="Q", layer="senses")

    def take(api, skip):
        return api.post(f"queues/{queue}/next/", json={"skip": skip and skip["task"]}).json()

    items = [None] * len(people)
    with ThreadPoolExecutor(len(people)) as pool:
        for _ in range(5):
            items = list(pool.map(take, people, items))
            assert len({item["sentence"] for item in items}) == 8


@on("team")
@pytest.mark.parametrize("name", ["redis", "postgresql"])
def test_a_service_crashes_and_comes_back(lab, services, name):
    with lab.at_work():
        (service := getattr(services, name)).crash()
        try:
            answer = lab.api.post("projects/", json={"name": "Meanwhile"})
            page = lab.api.get(f"http://127.0.0.1:{lab.port}/setup/key/")
        finally:
            service.start()
    assert answer.status_code == {"redis": 201, "postgresql": 503}[name]
    if name == "postgresql":
        assert "database is not answering" in answer.json()["detail"]
        assert (page.status_code, "database is not answering" in page.text) == (503, True)


@pytest.fixture
def small_disk():
    folder = Path(tempfile.mkdtemp())  # where PostgreSQL's user can reach it
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=80m", "tmpfs", folder]).returncode:
        pytest.skip("needs the right to mount a small disk")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)
    folder.rmdir()


@pytest.mark.parametrize("kind", BOTH)
def test_the_disk_fills_up(kind, small_disk, tmp_path_factory, nltk_data):
    with ExitStack() as stack:
        env = embedded(small_disk / "home", NLTK_DATA=nltk_data)
        if kind == "team":
            services = stack.enter_context(running_services())
            services.postgresql.keep_tables_in(small_disk / "tables")
            env |= services.for_a_site()
        lab = Lab(env, tmp_path_factory.mktemp("logs"), stack)
        with lab.at_work() as project:
            with suppress(OSError), (small_disk / "filler").open("wb", buffering=0) as filler:
                while filler.write(bytes(4096)):
                    pass

            def refused():
                files = {"data": {"language": "de"}, "files": {"file": b"Ein Satz. " * 900_000}}
                return lab.api.post("works/1/documents/", **files)

            answer, backup = refused(), carmel(lab.env, "backup", small_disk / "backup.zip")
            assert (answer.status_code, "disk is full" in answer.json()["detail"]) == (503, True)
            assert (backup.returncode, len(backup.stderr.splitlines())) == (1, 1)
            assert not list(small_disk.glob("*backup.zip*"))
            assert lab.api.get("works/1/documents/").json()["count"] == 1
            (small_disk / "filler").unlink()
            for job in finished_jobs(lab.api, project):
                if job["state"] == "failed":
                    assert re.search("disk", job["message"])
                    lab.api.post(f"jobs/{job['id']}/retry/").raise_for_status()


@pytest.mark.parametrize("kind", BOTH)
def test_a_worker_is_killed_in_every_transaction_of_every_step(kind, request, tmp_path, nltk_data):
    team = request.getfixturevalue("services").for_a_site() if kind == "team" else {}
    env = embedded(tmp_path, NLTK_DATA=nltk_data, PYTHONPATH=Path(__file__).parents[2], **team)
    command = [CARMEL, "shell", "-v0", "-c", "from tests.deployed.dying_worker import main; main()"]
    report = json.loads(subprocess.check_output(command, env=env))
    assert report["killed"] == report["clean"]
    assert (report["faults"], report["clean"]["states"]) == ([], ["done"])
    assert set(report["kills"]) == STEPS.keys() - {"encoder"}
    assert report["crashing"][0] == "failed"
    assert "cut off 3 times" in report["crashing"][1]
