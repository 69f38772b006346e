"""Reads a document's sentences a batch at a time, so that memory does not grow with the book."""

from collections.abc import Iterator

from corpora.texts.models import Document, Sentence

# Also the size of a job's transactions: a save that meets one waits some milliseconds.
BATCH = 500


def sentences_between(document: Document, start: int, end: int) -> list[Sentence]:
    if not document.ready:
        return []
    return list(document.sentences.filter(position__gte=start, position__lt=end))


def batches(document: Document) -> Iterator[list[Sentence]]:
    for start in range(0, document.length, BATCH):
        yield sentences_between(document, start, start + BATCH)
