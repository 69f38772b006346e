"""Chooses what the reader shows: which documents, and which of their rows."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q

from corpora.alignment.parallel import Parallel, Row, aligned_documents
from corpora.language.errors import Conflict, InputError, gettext_noop
from corpora.texts.models import Document, Work

MOST_COLUMNS = 5
ROWS_PER_PAGE = 30
LONGEST_TITLE = 200


@dataclass
class Chapter:
    number: int
    sentence: int  # the id of its heading
    heading: str
    title: str
    row: int


@dataclass
class Page:
    documents: Sequence[Document]
    rows: list[Row]
    start: int
    total: int
    chapters: list[Chapter]

    @property
    def end(self) -> int:
        return self.start + len(self.rows)

    @property
    def chapter(self) -> Chapter | None:
        return next((each for each in reversed(self.chapters) if each.row <= self.start), None)


def read_page(
    work: Work,
    documents: Sequence[int] = (),
    row: int = 0,
    chapter: int | None = None,
    sentence: int | None = None,
) -> Page:
    """The page that starts at a row, at a chapter of the first column, or at a sentence."""
    parallel = Parallel(_choose(work, documents))
    chapters = _chapters(parallel)
    if chapter is not None:
        if not 1 <= chapter <= len(chapters):
            raise InputError(gettext_noop("There is no chapter %(number)d."), number=chapter)
        row = chapters[chapter - 1].row
    elif sentence is not None:
        row = _row_of_sentence(work, parallel, sentence)
    row = min(row, len(parallel) - 1)
    return Page(
        parallel.documents, parallel.rows(row, row + ROWS_PER_PAGE), row, len(parallel), chapters
    )


def _choose(work: Work, ids: Sequence[int]) -> list[Document]:
    ready, aligned = list(work.documents.filter(ready=True)), aligned_documents(work)
    if not ready:
        raise Conflict(gettext_noop("There is nothing to show until a document has been read."))
    if not ids:
        return aligned[:MOST_COLUMNS] or ready[:1]
    ids = list(dict.fromkeys(ids))
    if len(ids) > MOST_COLUMNS:
        raise InputError(gettext_noop("Choose at most %(limit)d documents."), limit=MOST_COLUMNS)
    allowed = {document.pk: document for document in (aligned if len(ids) > 1 else ready)}
    if not allowed.keys() >= set(ids):
        raise Conflict(gettext_noop("One of these documents is not ready, or not in this work."))
    return [allowed[pk] for pk in ids]


def _row_of_sentence(work: Work, parallel: Parallel, pk: int) -> int:
    """Its row, also when its own document is not shown: the place is kept as columns change."""
    place = work.documents.filter(sentences=pk).values_list("pk", "sentences__position").first()
    own = next((each for each in aligned_documents(work) if place and each.pk == place[0]), None)
    first = parallel.documents[0]
    for document in parallel.documents:
        if place and document.pk == place[0]:
            return parallel.row_of(document, place[1])
    if not place or not own or first not in aligned_documents(work):
        return 0
    bridge = Parallel([own, first])
    return parallel.row_of(first, bridge.cuts[bridge.row_of(own, place[1]), 1])


def _chapters(parallel: Parallel) -> list[Chapter]:
    document = parallel.documents[0]
    headings = list(
        document.sentences.filter(starts_chapter=True).values_list("pk", "position", "text")
    )
    following = Q(position__in=[position + 1 for _, position, _ in headings], aside="")
    titles = dict(document.sentences.filter(following).values_list("position", "text"))
    return [
        Chapter(
            number,
            pk,
            text,
            titles.get(position + 1, "")[:LONGEST_TITLE],
            parallel.row_of(document, position),
        )
        for number, (pk, position, text) in enumerate(headings, 1)
    ]
