"""Tells what some uploaded files are, and reads them as books."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

import regex

from corpora.formats import (
    conllu,
    containers,
    documents,
    markup,
    parallel,
    pharaoh,
    plain_text,
    senseval,
    tei,
    tmx,
)
from corpora.formats.books import GENERATOR, MACHINE, Book, tagged_entry
from corpora.formats.decoding import decode
from corpora.formats.tagged import is_tagged, read_tagged
from corpora.formats.treebanks import read_treebank
from corpora.language.codes import named_language
from corpora.language.errors import InputError, TooLarge, gettext_noop
from corpora.language.guessing import guess_language

DEEPEST = 2  # a zip in a zip
MOST_DOCUMENTS = 20
_SAMPLED_PASSAGES = 400
_UNSUPPORTED = {
    b"%PDF": "PDF",
    b"{\\rtf": "RTF",
    b"\xd0\xcf\x11\xe0": "Word 97 or Excel 97",
    b"AT&TFORM": "DjVu",
    b"Rar!": "RAR",
    b"7z\xbc\xaf": "7z",
}
_HTML_TAGS = {"html", "head", "body", "p", "div", "h1", "h2", "meta", "title", "pre"}
_PACKAGES = {
    "META-INF/container.xml": "epub",
    "word/document.xml": "docx",
    "xl/workbook.xml": "xlsx",
}
_IGNORED = regex.compile(
    r"(?i)(?:^|/)(?:\.[^./]|__MACOSX/|Thumbs\.db$|(?:README|LICEN[SC]E)[^/]*$)|/$|\.(?:dtd|css|jpe?g|png|gif)$"
)
_LINKS = regex.compile(r"[ \t]*(?:\d+[-?p]\d+[ \t]*)+")
_LETTER = regex.compile(r"\p{L}")


class File(NamedTuple):
    name: str
    content: bytes


def _package(content: bytes, name: str) -> str:
    members = containers.open_zip(content, name).namelist() if containers.is_zip(content) else []
    if "content.xml" in members and "mimetype" in members:
        raise _unsupported(name, "OpenDocument")
    return next((kind for member, kind in _PACKAGES.items() if member in members), "")


def _unsupported(name: str, kind: str) -> InputError:
    message = gettext_noop(
        "%(name)s is %(kind)s, which Carmel does not read. Save it as plain text, DOCX or XLSX."
    )
    return InputError(message, name=name, kind=kind)


def unpacked(
    files: Sequence[File], depth: int = 0, sizes: list[int] | None = None
) -> Iterator[File]:
    sizes = [] if sizes is None else sizes
    for name, packed in files:
        content = containers.unzipped(packed, name)
        sizes.append(len(content))
        containers.check_unpacked(sum(sizes), name, len(sizes))
        if not containers.is_zip(content) or _package(content, name):
            yield File(name.removesuffix(".gz"), content)
        elif depth == DEEPEST:
            raise TooLarge(gettext_noop("%(name)s has zips in zips. Unpack it first."), name=name)
        else:
            archive = containers.open_zip(content, name)
            members = sorted(
                (m for m in archive.namelist() if not _IGNORED.search(m)),
                key=containers.natural_order,
            )
            if not members:
                raise InputError(gettext_noop("%(name)s is empty."), name=name)
            for member in members:
                yield from unpacked(
                    [File(member, containers.read_member(archive, member, name))], depth + 1, sizes
                )


def _language_in_name(name: str) -> str:
    """As in en.txt, book.fr.txt, book_it.epub or corpus.es."""
    parts = regex.split(r"[._ ]", PurePosixPath(name).name)
    return next(
        filter(None, (named_language(part, only_common=True) for part in parts[:-3:-1])), ""
    )


def _read_text(file: File, language: str) -> list[Book]:
    text = decode(file.content, file.name, language)
    if conllu.is_conllu(text) or file.name.endswith((".conllu", ".conll")):
        return read_treebank(text, file.name)
    if senseval.is_lexical_sample(text):
        return [senseval.as_book(text, file.name)]
    rows = [line.split("\t") for line in text.split("\n", 20)[:20] if line.strip()]
    if all(len(row) > 1 for row in rows) and any(
        row[2:] and _LINKS.fullmatch(row[2]) for row in rows
    ):
        books = parallel.read_linked(
            pharaoh.read_pairs(text, file.name), pharaoh.read_links(text, file.name), file.name
        )
        pair = regex.search(r"\b([a-z]{2})-([a-z]{2})\b", file.name)
        for book, code in zip(books, pair.groups() if pair else (), strict=False):
            book.language = named_language(code)
        return books
    is_table = file.name.lower().endswith((".csv", ".tsv"))
    if (is_table or any(len(row) > 1 for row in rows[:3])) and (
        found := parallel.read_spreadsheet(file.content, file.name)
    ):
        return found
    if is_tagged(text) or file.name.endswith((".vrt", ".vert")):
        origins = [MACHINE] * (f'generator="{GENERATOR}"' in text[:1000])
        sentences = read_tagged(text, file.name).sentences
        return [
            Book(
                "tagged text",
                entries=[tagged_entry(own, "", origins * len(own)) for own in sentences],
            )
        ]
    if is_table:
        raise _no_header(file.name)
    return [plain_text.as_book(text)]


def _no_header(name: str) -> InputError:
    message = gettext_noop(
        "%(name)s has no header row that names two languages, such as en and French."
    )
    return InputError(message, name=name)


def _read_one(file: File, language: str) -> list[Book]:
    name, content = file
    if kind := next(
        (kind for start, kind in _UNSUPPORTED.items() if content.startswith(start)), ""
    ):
        raise _unsupported(name, kind)
    package, tag, head = _package(content, name), markup.first_tag(content), markup.head_of(content)
    if package == "xlsx":
        if found := parallel.read_spreadsheet(content, name):
            return found
        raise _no_header(name)
    if package:
        archive = containers.open_zip(content, name)
        return [
            documents.read_epub(archive, name)
            if package == "epub"
            else documents.read_docx(archive, content, name)
        ]
    if tag in _HTML_TAGS and not is_tagged(head):
        return [documents.read_html(content, name, language)]
    if not tag or senseval.is_lexical_sample(head) or is_tagged(head):
        if head.lstrip().startswith("<!") and not tag:
            raise _unsupported(name, "DTD")
        return _read_text(file, language)
    root = markup.parse_xml(content, name)
    if root.tag == "tmx":
        return tmx.read(root)
    if root.tag.startswith(("TEI", "tei")) or root.find(".//s") is not None:
        return tei.read_tei(root, name)
    raise _unsupported(name, f"XML of the kind <{root.tag[:40]}>")


def link_file_in(file: File) -> parallel.LinkFile | None:
    if markup.first_tag(file.content) not in (
        "linkgrp",
        "cesalign",
        "cesdoc",
    ) or "<link" not in markup.head_of(file.content):
        return None
    return parallel.read_link_file(markup.parse_xml(file.content, file.name), file.name)


def _read_named(file: File, language: str) -> list[Book]:
    books = _read_one(file, _language_in_name(file.name) or language)
    for book in books:
        book.name = file.name
        book.language = named_language(book.language, any_code=True) or (
            _language_in_name(file.name) if not books[1:] else ""
        )
    return books


def _as_lines(files: Sequence[File], language: str) -> list[Book]:
    texts = [
        (name, decode(content, name, _language_in_name(name) or language, True))
        for name, content in files
    ]
    links = [own for own in texts if _LINKS.fullmatch(own[1].strip().partition("\n")[0])]
    books = parallel.read_lines(texts := [own for own in texts if own not in links])
    if links and len(texts) == 2:
        sides = [
            [line.split() for line in text.removesuffix("\n").split("\n")] for _, text in texts
        ]
        books = parallel.read_linked(
            sides, pharaoh.read_links(links[0][1], links[0][0]), links[0][0]
        )
    for book, (name, _) in zip(books, texts, strict=True):
        book.name, book.language = name, _language_in_name(name)
    return books


def guess_for(book: Book) -> str:
    texts = [passage.text for passage in book.passages() if not passage.aside]
    return guess_language(
        " ".join(text[:500] for text in texts[:: len(texts) // _SAMPLED_PASSAGES + 1])
    )


def _as_volumes(books: list[Book]) -> Book:
    whole = books[0]
    if len({bool(book.entries) for book in books}) > 1:
        raise InputError(
            gettext_noop(
                "These files are of different kinds, and cannot be one document's volumes."
            )
        )
    for book in books[1:]:
        whole.paragraphs += book.paragraphs
        whole.entries += book.entries
        whole.senses += book.senses
    return whole


def read_files(
    files: Sequence[File], language: str = "", lines: bool = False, check: bool = True
) -> list[Book]:
    """One book for each document. `language` is the only one's, or picks the first of several.

    Files that were read before need no `check`.
    """
    files = list(unpacked(files))
    linking = {file.name: found for file in files if (found := link_file_in(file))}
    suffixes = [
        named_language(PurePosixPath(file.name).suffix[1:], only_common=True) for file in files
    ]
    if linking:
        named = {
            parallel.stem_of(f.name): _read_named(f, "")[0] for f in files if f.name not in linking
        }
        if len(linking) > 1:
            raise InputError(gettext_noop("Upload one link file at a time."))
        books = parallel.linked_books(next(iter(linking.values())), named)
    elif lines or len(set(suffixes) - {""}) > 1:
        books = _as_lines([file for file in files if not file.name.endswith(".meta")], language)
    else:
        books = _grouped([_read_named(file, language) for file in files], language)
    if len(books) > MOST_DOCUMENTS:
        raise TooLarge(
            gettext_noop("An upload makes %(limit)d documents at most."), limit=MOST_DOCUMENTS
        )
    for book in books:
        if check:
            book.check()
        if not any(
            _LETTER.search(passage.text) for passage in book.passages() if not passage.aside
        ):
            message = gettext_noop("%(name)s has no words, apart from any licence and notes.")
            if books[1:] and book.language:
                message = gettext_noop(
                    "%(name)s names the language %(code)s, but has no words in it."
                )
            raise InputError(message, name=book.name, code=book.language)
        book.language = (language if not books[1:] else "") or book.language or guess_for(book)
    if books[0].format == "Pharaoh":
        return books  # its links are kept on the first
    return sorted(books, key=lambda book: book.language != language)


def _grouped(by_file: list[list[Book]], language: str) -> list[Book]:
    """Files in one language are volumes."""
    if any(own[1:] for own in by_file):
        if by_file[1:]:
            name = next(own[0].name for own in by_file if own[1:])
            raise InputError(
                gettext_noop("%(name)s holds several documents. Upload it by itself."), name=name
            )
        return by_file[0]
    books, groups = [own[0] for own in by_file], dict[str, list[Book]]()
    for book in books:
        book.language = book.language or (guess_for(book) if books[1:] and not language else "")
    known = next((book.language for book in books if book.language), "")
    for book in books:
        groups.setdefault(book.language or language or known, []).append(book)
    for code, own in groups.items():
        own[0].language = code
    return list(map(_as_volumes, groups.values()))
