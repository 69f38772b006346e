"""The step that splits an upload into sentences, and stores them with what its files gave."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from corpora.formats import catalogue
from corpora.formats.books import CHECKED, GIVEN, MACHINE, Book, Entry, xpos_in
from corpora.formats.catalogue import File
from corpora.jobs.runner import Run
from corpora.language.values import Passage
from corpora.texts.models import Document
from corpora.texts.outputs import LINKS, TAGS, XPOS
from corpora.texts.words import first_words, import_sentences
from tagging.tag_sets import live_tags


def read_books(files: Sequence[File], options: dict[str, Any], check: bool = True) -> list[Book]:
    books = catalogue.read_files(
        files, options.get("language", ""), options.get("lines", False), check
    )
    for book, code in zip(books, options.get("languages", ()), strict=False):
        book.language = code or book.language
    kinds = options.get("keep", ())

    def kept(passage: Passage) -> Passage:
        return Passage(" ".join(passage.text.split())) if passage.aside in kinds else passage

    for book in books if kinds else ():
        book.paragraphs = list(map(kept, book.paragraphs))
        book.entries = [entry._replace(passage=kept(entry.passage)) for entry in book.entries]
    return books


def read_document(run: Run, document_id: int) -> None:
    document = Document.objects.get(pk=document_id)
    if not document.ready:
        files = [File(file.name, bytes(file.content)) for file in document.files.all()]
        book = read_books(files, document.options, check=False)[document.options.get("part", 0)]
        book.language, document.kept = document.language, book.kept
        import_sentences(run, document, _sentences(run, document, book))


def _sentences(run: Run, document: Document, book: Book) -> Iterator[dict[str, Any]]:
    ids, done, total = count(1), 0, sum(len(passage.text) + 1 for passage in book.passages())
    usual = CHECKED if document.options.get("checked") else GIVEN
    codes = {tag.code: tag.number for tag in live_tags(document.work.project_id, document.language)}
    for entry in book.sentences():
        text, marks, heading, aside = entry.passage
        given, kept = None, dict(entry.kept or {})
        if entry.words is None:
            words = [] if aside else first_words(text, document.language, ids)
        else:
            words = [(next(ids), start, end, form) for start, end, form in entry.words]
            first = words[0][0]
            given = _given(entry, first, document, usual, codes)
            for name in kept.keys() & {"columns", "ranges"}:
                kept[name] = {first + number: own for number, own in kept[name].items()}
            kept |= {"span": [first, len(words)]} if kept else {}
        if "unit" in kept:
            kept["unit"] = [kept["unit"][0], kept["unit"][1] or usual]
        done += len(text)
        run.report(min(done / total, 1))
        yield {
            "text": text,
            "packed_words": words,
            "packed_marks": marks,
            "starts_paragraph": entry.starts_paragraph,
            "starts_chapter": heading,
            "aside": str(aside),
            "label": entry.label,
            "given": given,
            "kept": kept or None,
        }


def _given(
    entry: Entry, first: int, document: Document, usual: str, codes: dict[str, int]
) -> dict[str, list[list[Any]]]:
    """Words' numbers become their ids. XPOS is a layer only where the tag set has the code."""
    layers, columns = dict(entry.given or {}), (entry.kept or {}).get("columns", {})
    is_arabic, found = document.language == "ar", {}
    if codes and XPOS not in layers:
        layers[XPOS] = [[number, xpos_in(row), ""] for number, row in columns.items()]
    for layer, rows in layers.items():
        own = [[first + number, value, origin or usual] for number, value, origin in rows]
        if layer == XPOS:
            own = [[word, codes[code], origin] for word, code, origin in own if code in codes]
        for row in own if layer == TAGS else ():
            if is_arabic and len(row[1]) == 2:
                row[1] = [*row[1], *([None] * 2 if row[2] in (GIVEN, CHECKED) else [""] * 2)]
            if row[1][0] is None and row[2] != MACHINE:
                row[2] = GIVEN  # nobody has checked the tag that the machine adds
        if own:
            found[f"{LINKS}:{document.number + 1}" if layer == LINKS else layer] = own
        if {row[2] for row in own} - {GIVEN, MACHINE}:
            document.kept["has_checked"] = True
    return found
