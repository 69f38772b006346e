"""Whole books: through a real server, from upload to senses, and through `carmel process`."""

import os
import re
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

from benchmarks.running import measure
from carmel_site.home import carmel_home
from corpora.language.encoder import FOLDER_NAME
from scripts.serving import (
    CARMEL,
    add_work,
    address_in,
    api_client,
    created,
    descendants,
    finished_jobs,
    jobs_of,
    serving,
)

DEMO = Path(__file__).parents[1] / "carmel_site" / "demo"


def _worker_megabytes(server: int) -> float:
    """Of all its processes, with shared pages counted once. Linux alone can tell."""
    total = 0
    for pid in (pid for pid, line in descendants(server).items() if " worker " in line):
        with suppress(OSError):  # it has just been replaced
            memory = Path(f"/proc/{pid}/smaps_rollup").read_text()
            total += sum(map(int, re.findall(r"\nPss: +(\d+)", memory)))
    return total / 1000


def _on_a_server(folder: Path, home: Path) -> None:
    """Three uploads in a row, each into a new project. The first also loads the models."""
    texts = {code: (folder / f"{code}.txt").read_bytes() for code in ("fr", "en")}
    with serving(os.environ, log := home / "log") as server:
        api = api_client(os.environ, address_in(log), "tester")
        for _ in range(3):
            project, start, most = created(api, "projects", name="Timed"), time.perf_counter(), 0.0
            add_work(api, project, **texts)
            while ("senses", "done") not in {
                (j["kind"], j["state"]) for j in jobs_of(api, project)
            }:
                most = max(most, _worker_megabytes(server.pid))
                time.sleep(0.25)
            seconds = time.perf_counter() - start
            print(f"Gautier, upload to senses: {seconds:.1f} s, worker {most:.0f} MB", flush=True)
            finished_jobs(api, project)


def report(data: Path) -> None:
    def texts(folder: Path, *languages: str) -> list[str]:
        volumes = (",".join(map(str, sorted(folder.glob(f"{code}*.txt")))) for code in languages)
        return [f"{code}={files}" for code, files in zip(languages, volumes, strict=True)]

    books, encoder = data / "books", carmel_home() / "resources" / FOLDER_NAME
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, CARMEL_HOME=home):
        print(
            "Install the wordnets:",
            measure(CARMEL, "install", "wordnets", "--from", data / "nltk_data"),
        )
        measure(CARMEL, "prepare")
        _on_a_server(books / "gautier_espagne", Path(home))
        for name, arguments in {
            "The demo, en fr": texts(DEMO, "en", "fr"),
            "Gautier, fr en": texts(books / "gautier_espagne", "fr", "en"),
            "Verne, fr en it": texts(books / "verne_80days", "fr", "en", "it"),
            "Borrow, en es": texts(books / "borrow_bible_in_spain", "en", "es"),
            "Ibn Battuta, ar": texts(books / "ibn_battuta", "ar"),
        }.items():
            print(f"{name}:", measure(CARMEL, "process", *arguments, "-o", home), flush=True)
        Path(home, "resources", FOLDER_NAME).symlink_to(encoder)
        arguments = [*texts(books / "gautier_espagne", "fr", "en"), "--profile", "best"]
        print("Gautier, best:", measure(CARMEL, "process", *arguments, "-o", home))
