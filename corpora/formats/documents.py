"""Books with markup: HTML, EPUB, DOCX and TEI. All become blocks, as plain text does."""

import io
import posixpath
from collections.abc import Iterable
from urllib.parse import unquote
from xml.parsers import expat
from zipfile import ZipFile

import regex
from lxml import etree, html

from corpora.formats import plain_text
from corpora.formats.books import (
    Book,
)
from corpora.formats.containers import DAMAGE, damaged, read_member
from corpora.formats.decoding import decode
from corpora.formats.markup import language_of, parse_xml, text_in
from corpora.formats.plain_text.blocks import Block, split_blocks
from corpora.formats.plain_text.inline import CLOSE, OPEN
from corpora.language.errors import InputError, TooLarge, gettext_noop
from corpora.language.folding import normalise, one_line
from corpora.language.values import Aside

DEEPEST = 200
_BLOCK_NAMES = """
    p div section article aside nav header footer blockquote ul ol li dl dt dd table tr figure
    figcaption caption center hr body ab lg list item row trailer opener closer sp speaker
    epigraph argument byline dateline signed salute titlePart titlePage docAuthor docImprint
    front back div1 div2 div3 div4
"""
_BLOCKS = set(_BLOCK_NAMES.split())
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "head"}
_BREAKS = {"br", "lb", "l", "td", "th", "cell"}
_EMPHASES = {"i", "em", "cite", "hi", "emph", "foreign", "title"}
# Also the readings of a TEI <choice> that are not the book's own text.
_SKIPPED = {
    "script",
    "style",
    "template",
    "noscript",
    "svg",
    "rt",
    "teiHeader",
    "standOff",
    "del",
    "sic",
    "reg",
    "expan",
}
# By a tag, a class, a type or a role.
_ASIDES = {
    word: kind
    for kind, words in {
        Aside.NOTE: "note footnote footnotes endnote endnotes rearnote rearnotes sidenote notes",
        Aside.CONTENTS: "nav toc contents loi landmarks indice",
        Aside.ILLUSTRATION: "figure figcaption figcenter figleft figright caption illustration",
        Aside.PAGE: "pagenum pagebreak pageno pb fw",
        Aside.LICENCE: "pg-boilerplate copyright-page",
        Aside.CREDITS: "colophon imprint transnote tnote",
    }.items()
    for word in words.split()
}
_CALLS = {"noteref", "fnanchor"}
_CALL_TEXT = regex.compile(r"[\[(]?(\d{1,3}[a-z]?|\*+)[\])]?")
_SPACE = regex.compile(r"\s+")


class _Walker:
    def __init__(self, name: str) -> None:
        self.blocks: list[Block] = []
        self._name, self._text, self._inserted = name, "", list[Block]()

    def close(self, aside: str = "", heading: bool = False) -> None:
        text = (
            _SPACE.sub(" ", self._text)
            .replace(f"{OPEN} ", f" {OPEN}")
            .replace(f" {CLOSE}", f"{CLOSE} ")
        )
        text, self._text = _SPACE.sub(" ", text.replace(OPEN + CLOSE, "")).strip(), ""
        plain = text.replace(OPEN, "").replace(CLOSE, "").strip()
        if plain:
            own = plain if aside or heading else text
            self.blocks.append(Block(own, plain, 0, 3 if heading else 1, heading, aside))
        self.blocks += self._inserted
        self._inserted = []

    def _add(self, text: str | None) -> None:
        self._text += normalise(text or "").replace("\u2060", "")

    def walk(self, element: etree._Element, depth: int = 0, aside: str = "") -> None:
        if depth > DEEPEST:
            message = gettext_noop("%(name)s nests its elements more than %(limit)d deep.")
            raise TooLarge(message, name=self._name, limit=DEEPEST)
        tag = element.tag if isinstance(element.tag, str) else "script"
        named = " ".join(element.get(key, "") for key in ("class", "epub:type", "type", "role"))
        words = [tag, *named.lower().replace("doc-", "").split()]
        kind = aside or next(filter(None, map(_ASIDES.get, words)), "")
        if regex.match(r"(?:foot|end)note-\d", element.get("id", "")) and tag == "li":
            kind = Aside.NOTE
        if tag in _SKIPPED and (
            tag not in ("sic", "reg", "expan") or element.getparent().tag == "choice"
        ):
            return
        is_call = _CALLS.intersection(words) or (tag == "a" and "#" in element.get("href", ""))
        if (
            is_call
            and not aside
            and self._text.strip()
            and (call := _CALL_TEXT.fullmatch(text_in(element)))
        ):
            self._text += f"[{call[1]}]"
        elif kind != aside and tag not in _BLOCKS:
            if text := text_in(element):
                self._inserted.append(Block(text, text, 0, 1, False, kind))
        elif tag == "pre":
            self.close(aside)
            self.blocks += split_blocks(normalise("".join(element.itertext())))
        else:
            self._enter(element, tag, depth, aside, kind)

    def _enter(self, element: etree._Element, tag: str, depth: int, outer: str, aside: str) -> None:
        is_block, is_heading = tag in _BLOCKS or tag in _HEADINGS, tag in _HEADINGS and not aside
        is_stressed = tag in _EMPHASES and self._text.count(OPEN) == self._text.count(CLOSE)
        if is_block:
            self.close(outer)
        self._text += OPEN * is_stressed + " " * (tag in _BREAKS and element.get("break") != "no")
        self._add(element.text)
        for child in element:
            is_subtitle = child.tag in ("span", "small") and self._text.rstrip().endswith(".")
            if is_heading and (is_subtitle or child.tag in ("br", "lb")) and self._text.strip():
                self.close(heading=True)
                is_heading = False
            self.walk(child, depth + 1, aside)
            self._add(child.tail)
        self._text += CLOSE * (is_stressed and self._text.count(OPEN) > self._text.count(CLOSE))
        if is_block:
            self.close(aside, is_heading)


def book_of(kind: str, roots: Iterable[etree._Element], name: str) -> Book:
    walker = _Walker(name)
    for root in roots:
        walker.walk(root)
        walker.close()
    return Book(kind, plain_text.read_blocks(walker.blocks))


def _parse_html(content: bytes, name: str, language: str) -> etree._Element:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, no_network=True)
    root = etree.fromstring(decode(content, name, language).encode(), parser)
    if any("depth" in each.message for each in parser.error_log):
        message = gettext_noop("%(name)s nests its elements more than %(limit)d deep.")
        raise TooLarge(message, name=name, limit=DEEPEST)
    if root is None:
        return html.Element("html")
    # With no <body> tag, libxml2 leaves HTML5's elements, such as <article>, in the head.
    if strays := [each for each in root.iterfind("head/*") if each.tag in _BLOCKS | {"main"}]:
        root.insert(1, body := html.Element("body"))
        body.extend(strays)
    return root


def read_html(content: bytes, name: str, language: str) -> Book:
    root = _parse_html(content, name, language)
    book = book_of("HTML", root.iter("body"), name)
    author = root.xpath("string(//meta[@name='author' or @name='dc.creator']/@content)")
    book.language, book.details = (
        language_of(root),
        {"title": text_in(root.find("head/title")), "author": one_line(author)},
    )
    book.details |= plain_text.details_in("".join(root.xpath("(//pre)[1]//text()"))[:5000])
    book.language = book.details.pop("language", book.language)
    return book


def read_epub(archive: ZipFile, name: str) -> Book:
    container = parse_xml(read_member(archive, "META-INF/container.xml", name), name)
    path = container.xpath("string(//rootfile/@full-path)")
    package = parse_xml(read_member(archive, path, name), name)
    files = {
        item.get("id"): unquote(item.get("href", ""))
        for item in package.iter("item")
        if "html" in item.get("media-type", "")
    }
    ids = dict.fromkeys(each.get("idref") for each in package.iter("itemref"))
    members = [
        posixpath.normpath(posixpath.join(posixpath.dirname(path), files[key]))
        for key in ids
        if key in files
    ]
    if "META-INF/encryption.xml" in archive.namelist():
        locked = read_member(archive, "META-INF/encryption.xml", name).decode("utf-8", "ignore")
        if any(member in locked for member in members):
            raise InputError(
                gettext_noop("%(name)s is locked (DRM). Get a copy that is not."), name=name
            )
    pages = (_parse_html(read_member(archive, member, name), name, "") for member in members)
    book = book_of("EPUB", (body for page in pages for body in page.iter("body")), name)
    book.language = text_in(package.find(".//language"))
    book.details = {
        "title": text_in(package.find(".//title")),
        "author": text_in(package.find(".//creator")),
    }
    return book


def read_docx(archive: ZipFile, content: bytes, name: str) -> Book:
    import mammoth

    try:
        page = mammoth.convert_to_html(io.BytesIO(content), convert_image=lambda _: []).value
    except (*DAMAGE, SyntaxError, TypeError, AttributeError, expat.ExpatError) as error:
        raise damaged(name) from error
    book = book_of(
        "DOCX", _parse_html(f"<body>{page}</body>".encode("utf-8-sig"), name, "").iter("body"), name
    )
    if "docProps/core.xml" in archive.namelist():
        about = parse_xml(read_member(archive, "docProps/core.xml", name), name)
        book.details = {
            "title": text_in(about.find("title")),
            "author": text_in(about.find("creator")),
        }
    return book
