"""Every page, endpoint, export, import and command: on the demo, a book, and that book ten times.

The book is Verne in French and English. Lines are printed slowest first.
"""

import csv
import os
import tempfile
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from django.core.files.base import ContentFile

from benchmarks.pipeline import DEMO
from benchmarks.review import confirmed
from benchmarks.running import measure
from benchmarks.site import Site, milliseconds, new_site, run_jobs
from scripts.serving import CARMEL
from scripts.walking import QUERY, address, routes

SIZES = "demo", "book", "ten books"
IMPORTED = {
    "conllu": "conllu",
    "tmx": "tmx",
    "tei": "xml",
    "csv": "csv",
    "xlsx": "xlsx",
    "moses": "zip",
}
_NOT_TIMED = ("<key>", "<token>", "people/#", "users/#", "bin/projects", "bin/works", "export/<")

Timer = Callable[[str, Callable[[], object]], None]


def _texts(data: Path, size: str) -> dict[str, bytes]:
    if size == "demo":
        return {code: (DEMO / f"{code}.txt").read_bytes() for code in ("fr", "en")}
    from corpora.formats.catalogue import File, read_files

    found = {}
    for code in ("fr", "en"):
        (book,) = read_files(
            [File("", min(data.glob(f"books/verne_80days/{code}*.txt")).read_bytes())], code
        )
        text = "".join(f"{each.text}\n\n" for each in book.passages() if not each.aside)
        found[code] = text.encode() * (1 if size == "book" else 10)
    return found


def _jobs(timed: Timer, prefix: str = "job") -> None:
    from corpora.jobs.runner import runnable

    while job := runnable().first():
        timed(f"{prefix} {job.kind} {job.subject}", partial(run_jobs, 1))


def _objects(site: Site, project: int, work: int, timed: Timer) -> dict[str, int]:
    """One of each kind, made by a timed request."""
    ids = dict.fromkeys(
        ("members", "tokens", "jobs", "invitations", "inventories", "training_files"), 0
    )
    ids |= {"projects": project, "works": work}
    first, ids["documents"] = (
        each["id"] for each in site.get(f"works/{work}/documents")["results"]
    )
    ids["sentences"] = site.get(f"documents/{first}/sentences")["results"][20]["id"]
    item = site.get(f"sentences/{ids['sentences']}/items/tags")
    (sentence := confirmed(item))["words"][0]["value"]["lemma"] += "x"
    ids["words"] = item["words"][0]["id"]

    def make(kind: str, path: str, **body: Any) -> None:
        timed(
            f"POST {path} {body.get('layer', '')}",
            lambda: ids.update(
                {kind: (site.post(address(path, ids)[1:-1], **body) or {}).get("id", 0)}
            ),
        )

    make("batches", "projects/#/decisions/", layer="tags", sentences=[sentence])
    _jobs(timed, "after a correction:")
    make("comments", "sentences/#/comments/", text="Hm")
    for layer in ("beads", "links", "senses", "tags"):
        make("queues", "projects/#/queues/", name=layer, layer=layer)
    ids["tasks"] = site.post(f"queues/{ids['queues']}/next")["task"]
    make("repairs", "sentences/#/repairs/", version=item["version"] + 1, action="merge")
    _jobs(timed, "after a merge:")
    make("saved_queries", "projects/#/saved_queries/", name="S", parameters="q=sea")
    make("themes", "projects/#/themes/", name="sea")
    make("experiments", "projects/#/experiments/", source="fr", target="en")
    make("snapshots", "projects/#/snapshots/", name="S", format="tmx")
    make("models", "projects/#/models/", layer="tags", scope="fr")
    _jobs(timed)
    ids["models"] = site.get(f"projects/{project}/models")["results"][0]["id"]
    make("tagsets", "projects/#/tagsets/", name="Own", language="it")
    make("tags", "tagsets/#/tags/", code="N")
    return defaultdict(int, ids)


def _download(site: Site, url: str, path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(site.client.get(url))


def _site(site: Site, texts: dict[str, bytes], folder: Path, timed: Timer) -> None:
    from corpora.exchange.exports import FORMATS
    from corpora.jobs.models import Job

    project = int(site.new_project().split("/")[1])
    files = {code: [ContentFile(text, f"{code}.txt")] for code, text in texts.items()}
    timed("upload text", lambda: site.upload(f"projects/{project}", "Book", **files))
    _jobs(timed)
    ids = _objects(site, project, site.get(f"projects/{project}/works")["results"][0]["id"], timed)
    for route in routes():
        url = address(route, ids) + QUERY if not any(own in route for own in _NOT_TIMED) else ""
        if url and ("archive" in route or site.client.get(url).status_code == 200):
            timed(f"GET {route}", partial(_download, site, url, folder / "page"))
    for name in FORMATS:
        url = f"/api/v1/works/{ids['works']}/export/{name}/"
        timed(
            f"export {name}",
            partial(_download, site, url, folder / f"{name}.{IMPORTED.get(name, 'txt')}"),
        )

    def read(path: Path) -> None:
        work = site.post(f"{(other := site.new_project())}/works", title="Imported")["id"]
        body = {"file": ContentFile(path.read_bytes(), path.name)}
        answer = site.client.post(f"/api/v1/works/{work}/documents/", body)
        assert answer.status_code in (201, 413), answer.content
        run_jobs(2 * (answer.status_code == 201))
        site.call("delete", other)
        Job.objects.filter(work_id=work).delete()

    for name, extension in IMPORTED.items():
        path = folder / f"{name}.{extension}"
        if path.stat().st_size < 50_000_000:
            timed(f"import {name}", partial(read, path))


def _commands(texts: dict[str, bytes], folder: Path, timed: Timer) -> None:
    for code, text in texts.items():
        (folder / f"{code}.txt").write_bytes(text)
    sides = _pairs_file(folder)
    commands = {
        "read": "fr.txt",
        "tag": "fr.txt --language fr",
        "align_sentences": "fr.txt en.txt --languages fr en",
        "align_words": f"{sides} --languages fr en",
        "evaluate": "links align_words.out align_words.out",
        "train_tagger": "tagged.txt --language fr -o model",
        "backup": "backup.zip",
    }
    with chdir(folder):
        for name, rest in commands.items():
            timed(
                f"carmel {name}",
                partial(measure, CARMEL, name, *rest.split(), output=Path(f"{name}.out")),
            )


def _pairs_file(folder: Path) -> Path:
    with (folder / "csv.csv").open(encoding="utf-8-sig") as file:
        rows = [row for row in list(csv.reader(file))[1:] if len(row[0] + row[1]) < 4000]
    (path := folder / "pairs.tsv").write_text("".join(f"{row[0]}\t{row[1]}\n" for row in rows))
    return path


def _one_size(data: Path, size: str) -> dict[str, float]:
    times: dict[str, float] = defaultdict(float)

    def timed(name: str, action: Callable[[], object]) -> None:
        times[name.strip()] += milliseconds(action)

    with new_site(data / "nltk_data") as site, tempfile.TemporaryDirectory() as folder:
        from carmel_site import preparation

        preparation.preload_for_web()
        preparation.preload_for_jobs()
        texts = _texts(data, size)
        _site(site, texts, Path(folder), timed)
        _commands(texts, Path(folder), timed)
    return dict(times)


def report(data: Path) -> None:
    columns, sizes = [], os.environ.get("SIZES", ",".join(SIZES)).split(",")
    for size in sizes:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            columns.append(process.submit(_one_size, data.resolve(), size).result())
    print("ms:", *sizes, sep="\t")
    for name in sorted(columns[-2:][0], key=lambda name: -columns[-1].get(name, 0)):
        print(
            *(f"{own[name]:7.0f}" if name in own else "      –" for own in columns), name, sep="\t"
        )
