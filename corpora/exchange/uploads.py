"""Takes in documents: checked while the user waits, then split and stored by a job."""

from collections import Counter
from collections.abc import Collection, Sequence
from hashlib import sha256
from itertools import islice
from typing import Any, NamedTuple

from django.core.files import File as DjangoFile
from django.utils.translation import gettext

from corpora.alignment.engine.rungs import Rungs, ladder_of_units
from corpora.alignment.fixing import alignment_between, store_ladder
from corpora.alignment.models import LETTERS
from corpora.exchange.importing import read_books
from corpora.formats import catalogue, parallel
from corpora.formats.books import BLANK_IDS, CHECKED, GIVEN, Book
from corpora.formats.catalogue import File
from corpora.formats.decoding import check_size
from corpora.jobs.steps import plan
from corpora.language.codes import language_code
from corpora.language.errors import Conflict, InputError, gettext_noop
from corpora.language.folding import one_line
from corpora.projects.locking import writing
from corpora.projects.models import Project, User
from corpora.projects.permissions import Permission, require
from corpora.review.resolution import Origin
from corpora.texts.catalogue import create_document
from corpora.texts.models import (
    DOCUMENT_DETAILS,
    Document,
    SourceFile,
    Work,
    language_name,
)
from wsd import inventories
from wsd.engine.inventory import Sense
from wsd.engine.inventory_files import Entries
from wsd.models import OwnInventory

SHOWN_SENTENCES, SHOWN_CHAPTERS, SHOWN_LENGTH = 5, 200, 300

Uploaded = Sequence["DjangoFile[Any]"]


def _files(uploaded: Uploaded) -> list[File]:
    check_size(sum(each.size for each in uploaded))
    return [File(str(each.name), each.read()) for each in uploaded]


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
    books = read_books(files, _options(language, **options))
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
            entry.given or (entry.kept and "unit" in entry.kept) for entry in book.whole_entries()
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
    books = read_books(files, options)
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
            placed = (
                options
                | {"part": part, "file": one_line(book.name)}
                | ({"bundle": first} if is_aligned else {})
            )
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
        named = {
            parallel.stem_of(each.options.get("file", "")): each
            for each in work.documents.filter(ready=True)
        }
        documents = [named[s] for name in file.documents if (s := parallel.stem_of(name)) in named]
        if len(set(documents)) < 2 or (original := work.documents.all()[0]) not in documents:
            message = gettext_noop(
                "%(name)s needs “%(text)s”. Upload the link file with both texts."
            )
            raise InputError(message, name=file.name, text=" + ".join(file.documents)[:200])
        sides = [_units(file, side, document, origin) for side, document in enumerate(documents)]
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


def _units(
    file: parallel.LinkFile, side: int, document: Document, origin: str
) -> list[tuple[int, str] | None]:
    rows = document.sentences.values_list("label", "aside")
    labels = ["" if aside else label for label, aside in rows]
    units = parallel.units_in(file, side, labels, document.kept.get(BLANK_IDS, ()))
    return [unit and (unit[0], LETTERS[Origin(unit[1] or origin)]) for unit in units]
