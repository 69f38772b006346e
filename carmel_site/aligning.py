"""The alignment steps, given the sense inventories as their dictionary.

The alignment app comes before the senses and may not import them, so the two meet here.
"""

from carmel_site.pipeline import plan_all
from corpora.alignment import encoder
from corpora.alignment.beads import align_documents
from corpora.alignment.links import link_documents
from corpora.jobs.runner import Run
from corpora.texts.models import Document
from wsd.inventories import dictionary_of


def beads(run: Run, source: int, target: int) -> None:
    align_documents(
        run, Document.objects.get(pk=source), Document.objects.get(pk=target), dictionary_of
    )


def links(run: Run, one: int, other: int) -> None:
    link_documents(run, Document.objects.get(pk=one), Document.objects.get(pk=other), dictionary_of)


def install_encoder(run: Run) -> None:
    if not encoder.is_installed():
        encoder.install(report=run.report)
    plan_all()
