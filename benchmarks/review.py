"""How long a reviewer waits, in a project with Borrow and 200,000 decisions."""

from pathlib import Path
from typing import Any

from benchmarks.site import Site, files, milliseconds, new_site, run_jobs, spread

DECISIONS, SENTENCES_IN_A_BATCH, TASKS = 200_000, 25, 100


def add_borrow(site: Site, project: str, data: Path) -> int:
    folder = data / "books" / "borrow_bible_in_spain"
    volumes = {code: files(*folder.glob(f"{code}*.txt")) for code in ("en", "es")}
    work = site.upload(project, "The Bible in Spain", **volumes)
    run_jobs()
    return work


def confirmed(item: dict[str, Any]) -> dict[str, Any]:
    words = item["words"]
    if item["layer"] == "senses":
        words = [word for word in words if word["id"] == item["word"]]
    rows = [{"word": word["id"], "value": word["value"]} for word in words]
    return {"id": item["sentence"], "version": item["version"], "words": rows}


def _fill(site: Site, project: str, ids: list[int]) -> None:
    count = 0
    while count < DECISIONS:
        items = (site.get(f"sentences/{ids.pop()}/items/tags") for _ in range(SENTENCES_IN_A_BATCH))
        sentences = list(map(confirmed, items))
        count += site.post(f"{project}/decisions", layer="tags", sentences=sentences)["size"]


def _work_through(site: Site, project: str, layer: str) -> list[float]:
    made = site.post(f"{project}/queues", name=layer, layer=layer, size=TASKS + 1)
    shown = [site.post(f"queues/{made['id']}/next")]

    def save_and_show_next() -> None:
        item = shown[-1]
        about = {name: item.get(name) for name in ("layer", "task", "other_document")}
        site.post(f"{project}/decisions", sentences=[confirmed(item)], **about)
        shown.append(site.post(f"queues/{made['id']}/next"))

    return [milliseconds(save_and_show_next) for _ in range(TASKS)]


def report(data: Path) -> None:
    with new_site(data / "nltk_data") as site:
        from corpora.texts.models import Sentence

        project = site.new_project()
        work = add_borrow(site, project, data)
        sentences = Sentence.objects.filter(document__work=work, aside="").order_by("position")
        _fill(site, project, ids := list(sentences.values_list("pk", flat=True)))
        for layer in ("tags", "senses", "links"):
            print(f"save and next, {layer}:", spread(_work_through(site, project, layer)))
        pages = ["", "review/", "history/", "models/", "statistics/", "search/?q=horse"]
        pages += ["senses/?language=en&lemma=horse", "themes/", "experiments/", "tagging/"]
        others = f"works/{work}/", f"works/{work}/read/", f"works/{work}/read/?sentence={ids[-1]}"
        for page in (*(f"{project}/{own}" for own in pages), *others):
            times = [milliseconds(site.client.get, f"/{page}", follow=True) for _ in range(11)]
            print(f"{page}: first {times[0]:.0f} ms, then", spread(times[1:]), flush=True)
