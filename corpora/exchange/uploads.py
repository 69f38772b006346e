"""Takes in documents: checked while the user waits, then split and stored by a job."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from hashlib import sha256
from itertools import count, islice
from typing import Any, NamedTuple

from django.core.files import File as DjangoFile
from django.utils.translation import gettext

from corpora.alignment.engine.rungs import Rungs, ladder_of_units
from corpora.alignment.fixing import alignment_between, store_ladder
from corpora.alignment.models import LETTERS
from corpora.formats import catalogue, parallel
from corpora.formats.books import CHECKED, GIVEN, MACHINE, Book, Entry
from corpora.formats.catalogue import File
from corpora.formats.decoding import check_size
from corpora.jobs.runner import Run
from corpora.jobs.steps import plan
from corpora.language.codes import language_code
from corpora.language.errors import Conflict, InputError, gettext_noop
from corpora.language.values import Passage
from corpora.projects.locking import writing
from corpora.projects.models import Project, User
from corpora.projects.permissions import Permission, require
from corpora.review.resolution import Origin
from corpora.texts.catalogue import create_document
from corpora.texts.models import (
    DOCUMENT_DETAILS,
    Document,
    Sentence,
    SourceFile,
    Work,
    language_name,
)
from corpora.texts.outputs import LINKS, TAGS, XPOS
from corpora.texts.words import first_words, import_sentences
from tagging.tag_sets import live_tags
from wsd import inventories
from wsd.engine.inventory import Sense
from wsd.engine.inventory_files import Entries
from wsd.models import OwnInventory

SHOWN_SENTENCES, SHOWN_CHAPTERS, SHOWN_LENGTH = 5, 200, 300

Uploaded = Sequence["DjangoFile[Any]"]


def _files(uploaded: Uploaded) -> list[File]:
    check_size(sum(each.size for each in uploaded))
    return [File(str(each.name), each.read()) for each in uploaded]


def _read(files: Sequence[File], options: dict[str, Any]) -> list[Book]:
    books = catalogue.read_files(files, options.get("language", ""), options.get("lines", False))
    for book, code in zip(books, options.get("languages", ()), strict=False):
        book.language = code or book.language
    kinds = options.get("keep", ())

    def kept(passage: Passage) -> Passage:
        return Passage(" ".join(passage.text.split())) if passage.aside in kinds else passage

    for book in books if kinds else ():
        book.paragraphs = list(map(kept, book.paragraphs))
        book.entries = [entry._replace(passage=kept(entry.passage)) for entry in book.entries]
    return books


def _options(
    language: str, languages: Sequence[str] = (), keep: Collection[str] = (), **flags: bool
) -> dict[str, Any]:
    named = {
        "language": language and language_code(language),
        "languages": [c and language_code(c) for c in languages],
    }
    return {
        name: value for name, value in (named | {"keep": sorted(keep)} | flags).items() if value
    }


def _warnings(project_id: int, files: Sequence[File], books: Sequence[Book]) -> list[str]:
    found = []
    for book in books:
        if (guess := catalogue.guess_for(book)) and book.language and guess != book.language:
            message = gettext("%(name)s looks like %(guess)s, not %(language)s.")
            found.append(
                message
                % {
                    "name": book.name,
                    "guess": language_name(guess),
                    "language": language_name(book.language),
                }
            )
    for file in files:
        twins = SourceFile.objects.filter(
            document__work__project=project_id, digest=sha256(file.content).hexdigest()
        )
        if title := twins.values_list("document__work__title", flat=True).first():
            found.append(
                gettext("%(name)s was uploaded before, to “%(title)s”.")
                % {"name": file.name, "title": title}
            )
    return found


def preview(
    user: User, project: Project, file: Uploaded, language: str = "", **options: Any
) -> dict[str, Any]:
    """What an upload would make. Nothing is stored."""
    require(user, Permission.MANAGE_TEXTS, project.pk)
    files = _files(file)
    if len(files) == 1 and catalogue.link_file_in(files[0]):
        return {"documents": [], "warnings": []}
    books = _read(files, _options(language, **options))
    return {
        "documents": list(map(_summary, books)),
        "warnings": _warnings(project.pk, files, books),
    }


def _summary(book: Book) -> dict[str, Any]:
    passages, shown = (
        list(book.passages()),
        (e.passage for e in book.sentences() if not e.passage.aside),
    )
    counts = Counter(passage.aside for passage in passages if passage.aside)
    return {
        **{key: book.details.get(key, "") for key in ("title", "author", "translator", "licence")},
        "name": book.name,
        "format": book.format,
        "language": book.language,
        "words": sum(passage.text.count(" ") + 1 for passage in passages if not passage.aside),
        "is_annotated": any(
            entry.given or (entry.kept and "unit" in entry.kept) for entry in book.entries
        ),
        "sentences": [passage.text[:SHOWN_LENGTH] for passage in islice(shown, SHOWN_SENTENCES)],
        "chapters": [passage.text[:SHOWN_LENGTH] for passage in passages if passage.heading][
            :SHOWN_CHAPTERS
        ],
        "asides": [
            {
                "kind": kind,
                "count": number,
                "examples": [p.text[:SHOWN_LENGTH] for p in passages if p.aside == kind][:3],
            }
            for kind, number in counts.items()
        ],
    }


class Upload(NamedTuple):
    documents: list[Document]
    warnings: list[str]


def upload(
    user: User | None,
    work: Work,
    file: Uploaded,
    language: str = "",
    original: bool | None = None,
    **fields: Any,
) -> Upload:
    """`file` holds volumes in order, or aligned texts. If one is refused, none is stored."""
    require(user, Permission.MANAGE_TEXTS, work.project_id)
    details = {name: value for name in DOCUMENT_DETAILS if (value := fields.pop(name, None))}
    files, options = _files(file), _options(language, **fields)
    if len(files) == 1 and (links := catalogue.link_file_in(files[0])):
        return Upload([_link(work, links, CHECKED if options.get("checked") else GIVEN)], [])
    books = _read(files, options)
    if unknown := next((book for book in books if not book.language), None):
        raise InputError(
            gettext_noop("%(name)s does not name its language. Choose it."), name=unknown.name
        )
    found = Upload([], _warnings(work.project_id, files, books))
    is_aligned = any(entry.kept and "unit" in entry.kept for entry in books[0].entries[:100])
    with writing(work.project_id):
        if is_aligned and books[1:] and work.documents.exists() and not original:
            raise Conflict(
                gettext_noop("Aligned texts bring their own original. Upload them to a new work.")
            )
        for part, book in enumerate(books):
            own = {
                name: value
                for name in DOCUMENT_DETAILS
                if (value := book.details.get(name)) and _fits(name, value)
            }
            first = (
                Project.objects.values_list("last_document_number", flat=True).get(
                    pk=work.project_id
                )
                + 1
                - part
            )
            placed = options | {"part": part} | ({"bundle": first} if is_aligned else {})
            about = own | details | {"language": book.language, "options": placed}
            found.documents.append(
                create_document(work, files, False if part else original, **about)
            )
            if book.senses:
                senses = [Sense(book.language, lemma, key, 1.0) for lemma, key in book.senses]
                inventory = OwnInventory(
                    project=work.project, work=work, name=book.name[-255:], replaces=True
                )
                inventories.store(inventory, Entries(senses, {}))
    return found


def _fits(name: str, value: str) -> bool:
    return (
        value.isdecimal() and len(value) < 5 and int(value) <= 3000
        if name == "year"
        else len(value) <= 200
    )


def _link(work: Work, file: parallel.LinkFile, origin: str) -> Document:
    """A link file by itself, for two documents whose files it names. Beads that people set stay."""
    with writing(work.project_id):
        sources = SourceFile.objects.filter(document__work=work, document__ready=True).values_list(
            "name", "document"
        )
        named = {parallel.stem_of(name): pk for name, pk in sources}
        pair = [
            work.documents.filter(pk=named.get(parallel.stem_of(name), 0)).first()
            for name in file.documents
        ]
        documents = [each for each in pair if each]
        if len(set(documents)) < 2 or (original := work.documents.all()[0]) not in documents:
            message = gettext_noop(
                "%(name)s needs “%(text)s”. Upload the link file with both texts."
            )
            raise InputError(message, name=file.name, text=" + ".join(file.documents)[:200])
        sides = [
            [
                unit and (unit[0], LETTERS[Origin(unit[1] or origin)])
                for unit in parallel.units_in(file, k, labels)
            ]
            for k, document in enumerate(documents)
            for labels in [
                [
                    "" if aside else own
                    for own, aside in document.sentences.values_list("label", "aside")
                ]
            ]
        ]
        step = 1 if documents[0] == original else -1
        (source, target), ladder = documents[::step], ladder_of_units(*sides[::step])
        earlier = alignment_between(source.pk, target.pk)
        for (start, end), letter in (
            earlier.ladder.beads() if earlier and earlier.source == source else ()
        ):
            if letter in (LETTERS[Origin.PERSON], LETTERS[Origin.ADJUDICATED]):
                ladder = ladder.with_stretch(Rungs([list(start), list(end)], [1.0], letter))
        store_ladder(
            source,
            target,
            ladder,
            is_translation=True,
            version=earlier.version + 1 if earlier else 1,
        )
        work.project.jobs.filter(work_id=work.pk, kind="beads").update(inputs="", memo="")
        plan(work.pk)
    return target


def read_document(run: Run, document_id: int) -> None:
    """The step."""
    document = Document.objects.get(pk=document_id)
    if not document.ready:
        files = [File(file.name, bytes(file.content)) for file in document.files.all()]
        book = _read(files, document.options)[document.options.get("part", 0)]
        book.language, document.kept = document.language, book.kept
        import_sentences(run, document, _sentences(run, document, book))


def _sentences(run: Run, document: Document, book: Book) -> Iterator[Sentence]:
    ids, done, total = count(1), 0, sum(len(passage.text) + 1 for passage in book.passages())
    usual = CHECKED if document.options.get("checked") else GIVEN
    codes = {tag.code: tag.number for tag in live_tags(document.work.project_id, document.language)}
    for entry in book.sentences():
        text, marks, heading, aside = entry.passage
        sentence = Sentence(
            text=text,
            packed_marks=marks,
            starts_paragraph=entry.starts_paragraph,
            starts_chapter=heading,
            aside=aside,
            label=entry.label,
            kept=entry.kept and dict(entry.kept),
        )
        if entry.words is None:
            sentence.packed_words = [] if aside else first_words(text, document.language, ids)
        else:
            sentence.packed_words = [
                (next(ids), start, end, form) for _, start, end, form in entry.words
            ]
            _add_given(sentence, entry, document, usual, codes)
        if sentence.kept and "unit" in sentence.kept:
            sentence.kept["unit"] = [sentence.kept["unit"][0], sentence.kept["unit"][1] or usual]
        done += len(text)
        run.report(done / total)
        yield sentence


def _add_given(
    sentence: Sentence, entry: Entry, document: Document, usual: str, codes: dict[str, int]
) -> None:
    """Words' numbers become their ids. XPOS is a layer only where the tag set has the code."""
    first, sentence.given = sentence.packed_words[0][0], {}
    layers, columns = dict(entry.given or {}), (entry.kept or {}).get("columns", {})
    if codes and XPOS not in layers:
        layers[XPOS] = [[number, row[0], ""] for number, row in columns.items()]
    for layer, rows in layers.items():
        own = [[first + number, value, origin or usual] for number, value, origin in rows]
        if layer == XPOS:
            own = [[word, codes[code], origin] for word, code, origin in own if code in codes]
        for row in own if layer == TAGS else ():
            if document.language == "ar" and len(row[1]) == 2:
                row[1] = [*row[1], *([None] * 2 if row[2] in (GIVEN, CHECKED) else [""] * 2)]
            if row[1][0] is None and row[2] != MACHINE:
                row[2] = GIVEN  # nobody has checked the tag that the machine adds
        if own:
            sentence.given[f"{LINKS}:{document.number + 1}" if layer == LINKS else layer] = own
        if any(row[2] not in (GIVEN, MACHINE) for row in own):
            document.kept["has_checked"] = True
    if sentence.kept:
        for name in ("columns", "ranges"):
            if name in sentence.kept:
                sentence.kept[name] = {
                    first + number: own for number, own in sentence.kept[name].items()
                }
        sentence.kept["span"] = [first, len(sentence.packed_words)]
