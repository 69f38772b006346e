"""Search and export, on Borrow and its translation copied up to ten million words."""

import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import django

from benchmarks.review import add_borrow
from benchmarks.site import Site, milliseconds, new_site, spread

QUERIES = [
    *("the", "horse", "Cadiz", "corazon", "of the", "in the middle of", "xylophone"),
    '[lemma="be"]',
    '[tag="NOUN"]',
    '[tag="ADJ"] [tag="NOUN"]',
    '[lemma="sea" & tag="NOUN"] []{0,3} [tag="ADJ"]',
    '[word=".*ing"] [tag="ADP"]',
    '[word="espan.*"%cd]',
    '[tag="ADJ"]{2,} [tag="NOUN"]',
    '[lemma="mule" | lemma="donkey"] []* [tag="VERB"] within s',
    '([lemma="go"] | [lemma="come"]) [word="to"] [tag="PROPN"]',
    '[tag="DET"] []{0,2} [tag="NOUN"] [tag!="PUNCT"]',
    '[sense="02374451-n"]',
    '[concept="00015388-n"]',
    '[lemma="horse" & link="caballo"]',
]


def _copy(work_id: int) -> None:
    """Row by row, which is quicker than annotating the same text again."""
    from corpora.alignment.models import Alignment
    from corpora.projects.models import Project
    from corpora.texts.models import Document, Output, Sentence, Work

    def copied(rows: Any, **new_ids: dict[int, int]) -> dict[int, int]:
        own = list(rows)
        before = [row.pk for row in own]
        for row in own:
            row.pk = None
            for name, ids in new_ids.items():
                setattr(row, name, ids.get(getattr(row, name)))
        return dict(zip(before, (r.pk for r in rows.model.objects.bulk_create(own)), strict=True))

    works = copied(Work.objects.filter(pk=work_id))
    project, documents = Project.objects.get(works=work_id), dict[int, int]()
    for row in Document.objects.filter(work=work_id).order_by("pk"):
        before, project.last_document_number = row.pk, project.last_document_number + 1
        row.pk, row.work_id, row.number = None, works[work_id], project.last_document_number
        row.save()
        documents[before] = row.pk
    project.revision += 1
    project.save()
    sentences = copied(Sentence.objects.filter(document__in=documents), document_id=documents)
    outputs = Output.objects.filter(sentence__document__in=documents)
    copied(outputs, sentence_id=sentences, other_document_id=documents)
    copied(Alignment.objects.filter(source__in=documents), source_id=documents, target_id=documents)


def _megabytes(kind: str = "RssAnon") -> int:
    """What the process holds now, without mapped files."""
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(kind)) // 1024


def report(data: Path) -> None:
    with new_site(data / "nltk_data") as site:
        from corpora.texts.models import Document

        project = site.new_project()
        work = add_borrow(site, project, data)
        documents = Document.objects.filter(work__project__works=work)
        for least in (1_000_000, 10_000_000):
            while (words := sum(documents.values_list("word_count", flat=True))) < least:
                _copy(work)
            indexing = milliseconds(site.get, f"{project}/search", q="a") / 1000
            print(f"{words:,} words; the first search indexes them in {indexing:.1f} s")
            held = _megabytes()
            for name in ("each query's first run", "again"):
                times = [milliseconds(site.get, f"{project}/search", q=own) for own in QUERIES]
                print(f"  {name}: {spread(times)};", *(f"{own:.0f}" for own in times))
            mapped = _megabytes("RssFile")
            print(f"  memory grew by {_megabytes() - held} MB; {mapped} MB of files are mapped")
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            print(process.submit(export, project).result())


def export(project: str) -> str:
    """For a new process, which has no freed memory to use again."""
    django.setup()
    from corpora.projects.models import User

    site, start = Site(User.objects.latest("pk")), time.process_time()
    most = max(_megabytes() for _ in site.export(project))
    return f"CoNLL-U export: {time.process_time() - start:.0f} CPU s, in a process of {most} MB"
