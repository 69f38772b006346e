"""The paper's loop, through the API: tag, correct, train again. PADT's gold does the correcting."""

import gzip
from pathlib import Path
from statistics import fmean
from typing import Any

from django.core.files.base import ContentFile

from benchmarks.site import Site, new_site, run_jobs
from corpora.formats import conllu

POOL = 1500  # sentences
FIRST, ROUNDS = 500, (1000, 1500, 2000, 3000, 4000, 6000, 8000, 11_000, 14_000)  # words in all


def _blocks(text: str) -> list[conllu.Block]:
    return list(conllu.read_blocks(text, "PADT"))


def _untagged(blocks: list[conllu.Block]) -> list[Any]:
    """Its words are given, so that they match the gold's."""
    lines = (
        "".join(f"{n}\t{row[conllu.FORM]}" + "\t_" * 8 + "\n" for n, row in enumerate(own.words, 1))
        for own in blocks
    )
    return [ContentFile("\n".join(lines).encode(), "padt.conllu")]


def _tags(blocks: list[conllu.Block]) -> list[str]:
    return [row[conllu.UPOS] for block in blocks for row in block.words]


def _correct(site: Site, project: str, gold: list[str], words: int, **queue: Any) -> int:
    """Reviews that many words, or a few more to end a sentence."""
    size = words if queue.get("by_word") else words // 5
    pk = site.post(f"{project}/queues", name="q", layer="tags", size=size, checks=False, **queue)[
        "id"
    ]
    done = 0
    while done < words and (item := site.post(f"queues/{pk}/next")):
        shown = [w for w in item["words"] if not item["is_one_word"] or w["id"] == item["word"]]
        rows = [
            {"word": w["id"], "value": {"tag": gold[w["id"] - 1], "lemma": w["form"]}}
            for w in shown
        ]
        sentence = {"id": item["sentence"], "version": item["version"], "words": rows}
        site.post(f"{project}/decisions", layer="tags", task=item["task"], sentences=[sentence])
        done += len(rows)
    site.call("delete", f"queues/{pk}")
    return done


def _train(site: Site, project: str) -> None:
    site.post(f"{project}/models", layer="tags", scope="ar", method="perceptron-scratch")
    run_jobs()
    newest = max(site.get(f"{project}/models")["results"], key=lambda model: model["id"])
    site.post(f"models/{newest['id']}", active=True)
    run_jobs()


def report(data: Path) -> None:
    pool, test = (
        _blocks(gzip.decompress((data / f"treebanks/ar/{name}.conllu.gz").read_bytes()).decode())
        for name in ("train-padt", "test-padt")
    )
    gold = _tags(pool[:POOL])
    orders: dict[str, dict[str, Any]] = {
        "random sentences": {"order": "random"},
        "least confident sentences": {"order": "doubt"},
        "least confident words": {"order": "doubt", "by_word": True},
    }
    with new_site() as site:
        for name, order in orders.items():
            project = site.new_project()
            work = site.upload(project, "Pool", ar=_untagged(pool[:POOL]))
            tested = site.upload(project, "Test", ar=_untagged(test))
            run_jobs()
            # No suggestion of the bundled model counts: the first round is random.
            done = _correct(site, project, gold, FIRST, work=[work], order="random")
            print(name, end=":")
            for goal in (*ROUNDS, 0):
                _train(site, project)
                found = _tags(_blocks(b"".join(site.export(f"works/{tested}")).decode()))
                accuracy = fmean(a == b for a, b in zip(found, _tags(test), strict=True))
                print(f" {done} words {accuracy:.1%};", end="", flush=True)
                if not goal or accuracy >= 0.93:
                    break
                done += _correct(site, project, gold, goal - done, work=[work], seed=goal, **order)
            print()
