"""A new Carmel inside this process: its API, and its jobs. It uses DATABASE_URL if that is set."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import django
from django.core.files.base import ContentFile
from django.core.management import call_command


class Site:
    def __init__(self, user: Any = None) -> None:
        from rest_framework.test import APIClient

        from corpora.projects.models import User

        self.client = APIClient(SERVER_NAME="localhost")
        self.client.force_login(user or User.objects.create_superuser(f"reviewer{time.time_ns()}"))

    def call(self, method: str, path: str, body: Any = None, kind: str = "json") -> Any:
        response = getattr(self.client, method)(f"/api/v1/{path}/", body, format=kind)
        assert response.status_code < 300, response.content[:500]
        return response.json() if response.content else None

    def get(self, path: str, **query: Any) -> Any:
        return self.call("get", path, query)

    def post(self, path: str, **body: Any) -> Any:
        return self.call("post", path, body)

    def new_project(self) -> str:
        return f"projects/{self.post('projects', name=str(time.time_ns()))['id']}"

    def upload(self, project: str, title: str, **files: list[Any]) -> int:
        work: int = self.post(f"{project}/works", title=title)["id"]
        for language, own in files.items():
            body = {"language": language, "file": own}
            self.call("post", f"works/{work}/documents", body, "multipart")
        return work

    def export(self, path: str) -> Iterator[bytes]:
        response: Any = self.client.get(f"/api/v1/{path}/export/conllu/")
        yield from response.streaming_content


def files(*paths: Path) -> list[Any]:
    return [ContentFile(path.read_bytes(), path.name) for path in sorted(paths)]


def run_jobs(most: int = 10_000) -> None:
    from corpora.jobs import runner

    for _ in range(most):
        if not runner.run_next():
            return


@contextmanager
def new_site(wordnets: Path | None = None) -> Iterator[Site]:
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"CARMEL_HOME": home, "DJANGO_SETTINGS_MODULE": "carmel_site.settings"}
        django.setup()
        call_command("migrate", verbosity=0)
        if wordnets:
            from benchmarks.running import measure
            from scripts.serving import CARMEL

            measure(CARMEL, "install", "wordnets", "--from", wordnets)
        yield Site()


def milliseconds(action: Callable[..., object], *arguments: Any, **more: Any) -> float:
    start = time.perf_counter()
    action(*arguments, **more)
    return 1000 * (time.perf_counter() - start)


def spread(times: list[float]) -> str:
    high = quantiles(times, n=20, method="inclusive")[-1]
    return f"median {median(times):.0f} ms, 95th percentile {high:.0f} ms"
