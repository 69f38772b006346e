"""Turns a work's rows into what the sense engines read."""

from collections.abc import Collection, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from corpora.alignment import encoder
from corpora.alignment.engine.vectors import TextVectors
from corpora.alignment.lexical import lemmatised
from corpora.alignment.lexicon import all_links
from corpora.alignment.parallel import Parallel, Row, column, groups_of, standing_links
from corpora.language.encoder import SENSE_LAYERS
from corpora.review.resolution import resolve, reviewed_sentences
from corpora.texts.models import Document, Sentence, Work
from corpora.texts.outputs import SENSES
from corpora.texts.reading import BATCH
from wsd.engine.dice import Dice
from wsd.engine.passage import Line, Passage, Text


class Stretch(NamedTuple):
    documents: Sequence[Document]
    sentences: list[list[Sentence]]  # of each document
    passage: Passage
    places: list[tuple[Sentence, int]]  # each word's sentence and id


def _text(document: Document, cells: Sequence[list[Sentence]], with_vectors: bool) -> Text:
    rows, lines, chapter = [row for row, cell in enumerate(cells) for _ in cell], [], 0
    for row, own in zip(rows, lemmatised([s for cell in cells for s in cell]), strict=True):
        chapter += own.sentence.starts_chapter or bool((own.sentence.kept or {}).get("newdoc"))
        lines.append(Line(own.forms, own.lemmas, own.tags, row, chapter))
    if not with_vectors:
        return Text(document.language, lines)
    vectors = TextVectors(
        encoder.load(SENSE_LAYERS), [own.forms for own in lines], encoder.vector_cache()
    )
    return Text(document.language, lines, vectors.whole())


def read_stretch(
    documents: Sequence[Document], rows: list[Row], with_vectors: bool = False
) -> Stretch:
    sentences = [column(rows, index) for index in range(len(documents))]
    places = [(s, word[0]) for own in sentences for s in own for word in s.packed_words]
    running = count()
    numbers = {
        document: {word[0]: next(running) for s in own for word in s.packed_words}
        for document, own in zip(documents, sentences, strict=True)
    }
    links = [
        (here[word], there[other])
        for first, second, own in standing_links(documents, rows)
        for here, there in [(numbers[first], numbers[second])]
        for word, other, _ in own
    ]
    settled = {
        numbers[document][word]: found.value
        for document, own in zip(documents, sentences, strict=True)
        for word, found in resolve(own, SENSES, with_machine=False).items()
        if found.by_people and word in numbers[document]
    }
    texts = [_text(d, [row[k] for row in rows], with_vectors) for k, d in enumerate(documents)]
    return Stretch(documents, sentences, Passage(texts, links, settled), places)


def stretches(
    project_id: int, languages: Collection[str], only_reviewed: bool, with_vectors: bool = False
) -> Iterator[Stretch]:
    """Of the works that have all these languages; if asked, only where people settled a sense."""
    for work in Work.objects.filter(project=project_id).order_by("id"):
        for documents in groups_of(work):
            if not {each.language for each in documents} >= set(languages):
                continue
            parallel = Parallel(documents)
            starts: Collection[int] = range(0, len(parallel), BATCH)
            if only_reviewed:
                starts = {
                    parallel.row_of(each, position) // BATCH * BATCH
                    for each in documents
                    if each.language in languages or not languages
                    for reviewed in [reviewed_sentences(each, SENSES)]
                    for pk, position in each.sentences.values_list("pk", "position")
                    if pk in reviewed
                }
            for start in sorted(starts):
                yield read_stretch(documents, parallel.rows(start, start + BATCH), with_vectors)


def dice_of(project_id: int) -> Dice | None:
    """None unless the project has three languages."""
    languages = Document.objects.filter(work__project=project_id).values("language").order_by()
    return Dice(all_links(project_id)) if languages.distinct().count() > 2 else None
