"""Text that comes aligned: link files, line-parallel files, spreadsheets and word links."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from pathlib import PurePosixPath
from typing import NamedTuple

from lxml import etree

from corpora.formats import pharaoh
from corpora.formats.books import (
    AS_UPLOADED,
    BLANK_IDS,
    GIVEN,
    ORIGINS,
    Book,
    Entry,
    in_unit,
    tagged_entry,
)
from corpora.formats.decoding import lines_of
from corpora.formats.tables import find_table
from corpora.language.codes import named_language
from corpora.language.errors import InputError, gettext_noop
from corpora.language.folding import one_line
from corpora.language.values import Passage, TaggedToken, TaggedWord


def _book(kind: str, texts: Iterable[str], origins: Sequence[str] = (), **more: str) -> Book:
    entries = [
        in_unit(Entry(Passage(text)), number, origins[number] if origins else AS_UPLOADED)
        for number, text in enumerate(texts)
        if text
    ]
    return Book(kind, entries=entries, language=more.get("language", ""), name=more.get("name", ""))


def read_lines(files: Sequence[tuple[str, str]]) -> list[Book]:
    """From each file's name and text."""
    columns = [lines_of(text.rstrip("\n") + "\n") for _, text in files]
    whole = [lines_of(text) for _, text in files]
    if len({len(own) for own in columns}) > 1 and len({len(own) for own in whole}) > 1:
        counts = ", ".join(
            f"{name}: {len(own)}" for (name, _), own in zip(files, columns, strict=True)
        )
        raise InputError(
            gettext_noop("These files differ in their number of lines: %(counts)s."), counts=counts
        )
    return [
        _book("lines", map(one_line, own), name=name)
        for (name, _), own in zip(files, columns, strict=True)
    ]


class _LanguageColumns:
    def places_in(self, header: Sequence[str]) -> dict[str, int] | None:
        found = {
            f"{code} {at}": at for at, cell in enumerate(header) if (code := named_language(cell))
        }
        origin = {"origin": header.index("origin")} if "origin" in header else {}
        return found | origin if len(found) > 1 else None


def read_spreadsheet(content: bytes, name: str) -> list[Book] | None:
    """None unless its header names two languages."""
    rows = find_table(content, name, _LanguageColumns())
    if rows is None:
        return None
    origins = [
        own if (own := row.cells.get("origin", "")) in ORIGINS else AS_UPLOADED for row in rows
    ]
    columns = [key for key in rows[0].cells if key != "origin"] if rows else []
    return [
        _book("spreadsheet", (row.cells[key] for row in rows), origins, language=key.split()[0])
        for key in columns
    ] or [Book("spreadsheet")]


def read_linked(
    sides: Sequence[Sequence[Sequence[str]]], links: pharaoh.LinkFile, name: str
) -> list[Book]:
    """Tokenised sentence pairs with their word links. Those that are only possible are left out."""
    if links.lines != len(sides[0]):
        message = gettext_noop(
            "%(name)s has %(lines)d lines of links, for %(pairs)d sentence pairs."
        )
        raise InputError(message, name=name, lines=links.lines, pairs=len(sides[0]))
    by_line: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    firsts = [1, *(total + 1 for total in accumulate(map(len, sides[1])))]
    for line, i, j in sorted(links.sure):
        if i >= len(sides[0][line]) or j >= len(sides[1][line]):
            message = gettext_noop(
                "%(name)s, line %(line)d: the link %(text)s is past the last word. "
                "Words count from 0."
            )
            raise InputError(message, name=name, line=line + 1, text=f"{i}-{j}")
        by_line[line][i].append(firsts[line] + j)
    books = [Book("Pharaoh"), Book("Pharaoh")]
    for book, side in zip(books, sides, strict=True):
        for line, forms in enumerate(side):
            if forms:
                entry = tagged_entry([TaggedToken(form, (TaggedWord(form, ""),)) for form in forms])
                if book is books[0] and line in by_line:
                    entry = entry._replace(
                        given={
                            "links": [[i, by_line[line][i], AS_UPLOADED] for i in range(len(forms))]
                        }
                    )
                book.entries.append(in_unit(entry, line))
    return books


class Link(NamedTuple):
    sides: list[list[str]]  # the sentences' ids, as the file orders them
    origin: str
    line: int


class LinkFile(NamedTuple):
    name: str
    documents: tuple[str, str]  # the first and the second in each link
    links: list[Link]
    is_reversed: bool  # whether the original is the second


def stem_of(name: str) -> str:
    return PurePosixPath(name.replace("\\", "/")).name.removesuffix(".gz").removesuffix(".xml")


def read_link_file(root: etree._Element, name: str) -> LinkFile:
    """XCES lists the original's ids first. InterText, whose root is <linkGrp>, lists them last."""
    groups = list(root.iter("linkGrp"))
    named = [each for each in (*groups, *root.iter("cesAlign")) if each.get("fromDoc")]
    if len({(each.get("fromDoc"), each.get("toDoc")) for each in named}) > 1:
        raise InputError(
            gettext_noop("%(name)s links several pairs of texts. Upload one pair at a time."),
            name=name,
        )
    documents = [named[0].get(key, "") if named else "" for key in ("fromDoc", "toDoc")]
    links, is_reversed = [], root.tag == "linkGrp"
    for link in root.iter("link"):
        sides = [side.split() for side in link.get("xtargets", "").split(";")]
        if len(sides) != 2:
            message = gettext_noop(
                "%(name)s, line %(line)d: xtargets needs two lists of ids, split by “;”."
            )
            raise InputError(message, name=name, line=link.sourceline)
        links.append(
            Link(
                sides, AS_UPLOADED if link.get("status", "man") == "man" else GIVEN, link.sourceline
            )
        )
    first, second = documents[:: -1 if is_reversed else 1]
    return LinkFile(name, (first, second), links, is_reversed)


def units_in(
    file: LinkFile, side: int, labels: Sequence[str], blank: Iterable[str] = ()
) -> list[tuple[int, str] | None]:
    """For each sentence of one side, its link's number and origin. One in no link stands alone."""
    units, known = {}, {*labels, *blank}
    for number, link in enumerate(file.links):
        for label in link.sides[side]:
            if label not in known:
                message = gettext_noop(
                    "%(name)s, line %(line)d: no sentence has the id “%(text)s”."
                )
                raise InputError(message, name=file.name, line=link.line, text=label[:40])
            units[label] = number, link.origin
    lone = len(file.links) + side
    return [
        units.get(own, (lone + 2 * at, GIVEN)) if own else None for at, own in enumerate(labels)
    ]


def linked_books(file: LinkFile, books: Mapping[str, Book]) -> list[Book]:
    """`books` are by `stem_of` their names."""
    found = []
    for side, name in enumerate(file.documents):
        book = books.get(stem_of(name))
        if not book:
            message = gettext_noop(
                "%(name)s needs “%(text)s”. Upload the link file with both texts."
            )
            raise InputError(message, name=file.name, text=name[:100])
        book.entries = list(book.whole_entries())
        labels = [entry.label for entry in book.entries]
        units = units_in(file, side, labels, book.kept.get(BLANK_IDS, ()))
        book.entries = [
            in_unit(e, *unit) if unit else e for e, unit in zip(book.entries, units, strict=True)
        ]
        found.append(book)
    return found[:: -1 if file.is_reversed else 1]
