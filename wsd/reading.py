"""Turns a work's rows into what the sense engines read."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from corpora.alignment import encoder
from corpora.alignment.engine.vectors import TextVectors
from corpora.alignment.lexicon import all_links
from corpora.alignment.parallel import Parallel, Row, column, groups_of, links_in
from corpora.language.encoder import SENSE_LAYERS
from corpora.review.resolution import resolve, reviewed_sentences
from corpora.texts.models import Document, Sentence, Work
from corpora.texts.outputs import SENSES, TAGS
from corpora.texts.reading import BATCH
from wsd.engine.dice import Dice
from wsd.engine.passage import Line, Passage, Text


class Stretch(NamedTuple):
    documents: Sequence[Document]
    sentences: list[list[Sentence]]  # of each document
    passage: Passage
    places: list[tuple[Sentence, int]]  # each word's sentence and id


def _text(document: Document, cells: Sequence[list[Sentence]], with_vectors: bool) -> Text:
    known, lines, chapter = resolve([s for cell in cells for s in cell], TAGS), [], 0
    for row, cell in enumerate(cells):
        for sentence in cell:
            chapter += sentence.starts_chapter or bool(
                sentence.kept and sentence.kept.get("newdoc")
            )
            words = sentence.packed_words
            values = [known[w[0]].value if w[0] in known else ("", w[3]) for w in words]
            forms, lemmas, tags = (
                [w[3] for w in words],
                [v[1] for v in values],
                [v[0] for v in values],
            )
            lines.append(Line(forms, lemmas, tags, row, chapter))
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
    numbers = {(s.document_id, word): number for number, (s, word) in enumerate(places)}
    links = [
        (numbers[one], numbers[other])
        for one, others in links_in(documents, rows).items()
        for other in others
        if one < other
    ]
    settled = {
        numbers[document.pk, word]: found.value
        for document, own in zip(documents, sentences, strict=True)
        for word, found in resolve(own, SENSES, with_machine=False).items()
        if found.by_people and (document.pk, word) in numbers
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
