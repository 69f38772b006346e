"""Reviewers at work on a real server, over loopback, while it processes books."""

import os
import random
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import httpx

from benchmarks.review import confirmed
from benchmarks.site import spread
from scripts.services import running_services
from scripts.serving import (
    ACCOUNTS,
    add_work,
    address_in,
    carmel,
    client_for,
    created,
    finished_jobs,
    jobs_of,
    serving,
)

SECONDS = int(os.environ.get("LOAD_SECONDS", 300))
THINKING = 5.0, 15.0  # seconds on each item
CORRECTED = 0.1  # of the sentences in the queue of tags
READS = 0.1  # how often an item is followed by a page of the reader, or by a search
LAYERS = ("tags", "senses", "links")
WORDS = ("road", "mule", "cathedral", "street", "window", "horse", "night", "king")


class Tally:
    def __init__(self) -> None:
        self.times: dict[str, list[float]] = defaultdict(list)
        self.statuses: list[int] = []
        self.acknowledged: list[tuple[int, int]] = []  # batch and size

    def timed(self, name: str, api: httpx.Client, method: str, path: str, **more: Any) -> Any:
        start = time.perf_counter()
        response = api.request(method, path, **more)
        self.times[name].append(1000 * (time.perf_counter() - start))
        self.statuses.append(response.status_code)
        return response.json() if response.status_code in (200, 201) else None


def _review(api: httpx.Client, queue: int, seed: int, until: float, tally: Tally) -> None:
    chance = random.Random(seed)
    time.sleep(chance.uniform(0, THINKING[1]))
    while time.monotonic() < until:
        item = tally.timed("next", api, "POST", f"queues/{queue}/next/")
        time.sleep(chance.uniform(*THINKING))
        if not item:
            continue
        sentence = confirmed(item)
        if item["layer"] == "tags" and chance.random() < CORRECTED:
            chance.choice(sentence["words"])["value"]["lemma"] += "x"
        body = {name: item.get(name) for name in ("layer", "task", "other_document")}
        body["sentences"] = [sentence]
        if batch := tally.timed("save", api, "POST", "projects/1/decisions/", json=body):
            tally.acknowledged.append((batch["id"], batch["size"]))
        if (luck := chance.random()) < READS / 2:
            query = {"sentence": item["sentence"]}
            tally.timed("read", api, "GET", f"works/{item['work']}/passage/", params=query)
        elif luck < READS:
            query = {"q": chance.choice(WORDS)}
            tally.timed("search", api, "GET", "projects/1/search/", params=query)


def _texts(folder: Path, *languages: str) -> dict[str, bytes]:
    return {code: min(folder.glob(f"{code}*.txt")).read_bytes() for code in languages}


def _keep_the_worker_busy(api: httpx.Client, data: Path, until: float) -> int:
    """A new book goes up whenever the last one is done."""
    books, work = 0, 0
    while time.monotonic() < until:
        own = [job["state"] for job in jobs_of(api, 1) if job["work"] == work]
        if not {"queued", "running"} & set(own):
            work = add_work(api, 1, **_texts(data / "books" / "verne_80days", "fr", "it"))
            books += 1
        time.sleep(2)
    return books


def _stored(api: httpx.Client) -> set[tuple[int, int]]:
    found, url = set(), "projects/1/history/?page_size=1000"
    while url:
        page = api.get(url).json()
        found |= {(each["batch"]["id"], each["batch"]["size"]) for each in page["results"]}
        url = page["next"]
    return found


def _run(data: Path, reviewers: int, settings: Mapping[str, str]) -> None:
    with tempfile.TemporaryDirectory() as home:
        env = {**os.environ, **settings, "CARMEL_HOME": home}
        carmel(env, "install", "wordnets", "--from", data / "nltk_data").check_returncode()
        with serving(env, log := Path(home, "log")):
            address, script = address_in(log), ACCOUNTS.format(count=reviewers)
            tokens = carmel(env, "shell", "-v0", "-c", script).stdout.split()
            owner, *_ = clients = [client_for(address, token) for token in tokens]
            created(owner, "projects", name="Load")
            for number in range(1, reviewers):
                created(owner, "projects/1/members", username=f"reviewer{number}", role="annotator")
            add_work(owner, 1, **_texts(data / "books" / "gautier_espagne", "fr", "en"))
            finished_jobs(owner, 1)
            queues = [
                created(owner, "projects/1/queues", name=n, layer=n, size=3000) for n in LAYERS
            ]
            tally, until = Tally(), time.monotonic() + SECONDS
            with ThreadPoolExecutor(reviewers) as pool:
                working = [
                    pool.submit(_review, api, queues[seed % len(queues)], seed, until, tally)
                    for seed, api in enumerate(clients)
                ]
                books = _keep_the_worker_busy(client_for(address, tokens[0]), data, until)
            for each in working:
                each.result()
            lost = set(tally.acknowledged) - _stored(owner)
            ended = Counter(job["state"] for job in finished_jobs(owner, 1, 600))
    print(f"  statuses: {dict(Counter(tally.statuses))}; books: {books}; jobs: {dict(ended)}")
    print(f"  {len(tally.acknowledged)} saves acknowledged, {len(lost)} lost")
    everything = [each for own in tally.times.values() for each in own]
    for name, times in (*sorted(tally.times.items()), ("all", everything)):
        print(f"  {name}: {spread(times)}", flush=True)


def report(data: Path) -> None:
    print("50 reviewers, PostgreSQL and Redis")
    with running_services() as services:
        _run(data, 50, services.for_a_site())
    print("10 reviewers, SQLite")
    _run(data, 10, {})
