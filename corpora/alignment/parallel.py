"""Documents side by side: the rows that the reader, the exports and later layers all use."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, pairwise

import numpy as np
from numpy.typing import NDArray

from corpora.alignment.engine.ladders import join_ladders
from corpora.alignment.models import Alignment
from corpora.projects.models import User
from corpora.review.resolution import Annotation, Origin, resolve
from corpora.texts.models import Document, Sentence, Work
from corpora.texts.outputs import LINKS
from corpora.texts.reading import BATCH, sentences_between

_LADDERS_IN_MEMORY = 64

WordKey = tuple[int, int]  # document id, word id
Row = list[list[Sentence]]  # one cell for each document


def aligned_documents(work: Work) -> list[Document]:
    """The original, once it is read, and the translations that are aligned with it."""
    documents = list(work.documents.all())
    if not documents or not documents[0].ready:
        return []
    ladders = Alignment.objects.filter(source=documents[0], is_translation=True)
    aligned = set(ladders.values_list("target", flat=True))
    return [documents[0], *(each for each in documents if each.pk in aligned)]


def link_order(first: Document, second: Document) -> tuple[Document, Document]:
    """Links are kept on the older document's sentences, whichever is the original."""
    return (first, second) if first.pk < second.pk else (second, first)


@lru_cache(_LADDERS_IN_MEMORY)
def _joined(ids: tuple[int, ...], *stamps: object) -> NDArray[np.int64]:
    cuts = dict(Alignment.objects.filter(pk__in=ids).values_list("pk", "cuts"))
    return join_ladders([np.array(cuts[pk]) for pk in ids])


class Parallel:
    """One document, or several from `aligned_documents`. Translations meet through the original."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        if len(documents) == 1:
            (only,) = documents
            starts = only.sentences.filter(aside="").values_list("position", flat=True)
            self.cuts = np.array([0, *starts[1:], only.length]).reshape(-1, 1)
            return
        original = documents[0].work.documents.all()[0]
        ladders = Alignment.objects.filter(source=original, target__in=documents)
        targets, *stamps = zip(*ladders.values_list("target", "pk", "revision"), strict=True)
        order = [original.pk, *targets]
        created = documents[0].work.project.created
        joined = _joined(*stamps, created)[:, [order.index(document.pk) for document in documents]]
        self.cuts = joined[np.append(True, np.diff(joined, axis=0).any(axis=1))]

    def __len__(self) -> int:
        return len(self.cuts) - 1

    def row_of(self, document: Document, position: int) -> int:
        column = self.cuts[:, self.documents.index(document)]
        return min(int(np.searchsorted(column, position, side="right")), len(self)) - 1

    def rows(self, start: int, end: int) -> list[Row]:
        cuts = self.cuts[start : end + 1].T.tolist()
        columns = []
        for document, own in zip(self.documents, cuts, strict=True):
            sentences = sentences_between(document, own[0], own[-1])
            columns.append([sentences[a - own[0] : b - own[0]] for a, b in pairwise(own)])
        return [list(row) for row in zip(*columns, strict=True)]

    def batches(self) -> Iterator[list[Row]]:
        for start in range(0, len(self), BATCH):
            yield self.rows(start, start + BATCH)


def column(rows: Sequence[Row], index: int) -> list[Sentence]:
    return [sentence for row in rows for sentence in row[index]]


def standing_links(
    documents: Sequence[Document],
    rows: Sequence[Row],
    viewer: User | None = None,
    only: Document | None = None,
) -> Iterator[tuple[Document, Document, list[tuple[int, int, Annotation]]]]:
    """For each pair, two word ids and the first's annotation, while the words share a row."""
    row_of = [
        {word[0]: n for n, row in enumerate(rows) for s in row[k] for word in s.packed_words}
        for k in range(len(documents))
    ]
    for pair in combinations(documents, 2):
        if not only or only in pair:
            first, second = link_order(*pair)
            here, there = (row_of[documents.index(each)] for each in (first, second))
            found = resolve(column(rows, documents.index(first)), LINKS, viewer, second)
            links = [
                (word, other, annotation)
                for word, annotation in found.items()
                for other in annotation.value
                if here.get(word, -1) == there.get(other)
            ]
            yield first, second, links


def links_in(
    documents: Sequence[Document],
    rows: Sequence[Row],
    viewer: User | None = None,
    only: Document | None = None,
) -> dict[WordKey, dict[WordKey, float]]:
    """Each word's linked words, with confidences."""
    links: dict[WordKey, dict[WordKey, float]] = defaultdict(dict)
    for first, second, own in standing_links(documents, rows, viewer, only):
        for word, other, found in own:
            is_guess = found.origin == Origin.MACHINE and found.evidence
            confidence = found.evidence[found.value.index(other)] if is_guess else 1.0
            links[first.pk, word][second.pk, other] = confidence
            links[second.pk, other][first.pk, word] = confidence
    return links


def groups_of(work: Work) -> list[list[Document]]:
    """The aligned documents together, and each other one alone."""
    aligned = aligned_documents(work)
    alone = [[each] for each in work.documents.filter(ready=True) if each not in aligned]
    return [aligned, *alone] if aligned else alone


def row_around(sentence: Sentence, documents: Sequence[Document]) -> Row:
    parallel = Parallel(documents)
    place = parallel.row_of(sentence.document, sentence.position)
    return parallel.rows(place, place + 1)[0]
