"""Reads TEI, with its sentences and words if it marks them."""

from collections.abc import Iterable
from typing import NamedTuple

from lxml import etree

from corpora.formats.books import (
    AS_UPLOADED,
    BLANK_IDS,
    MACHINE,
    ORIGINS,
    Book,
    Entry,
    tagged_entry,
)
from corpora.formats.documents import book_of
from corpora.formats.markup import id_of, language_of, text_in
from corpora.language.folding import one_line
from corpora.language.values import Aside, Passage, TaggedToken, TaggedWord

_TOKENS = "w", "pc", "c"


def read_tei(root: etree._Element, name: str) -> list[Book]:
    """Also any XML that marks its sentences with <s>, as XCES and InterText do."""
    books = []
    for own in root.xpath("TEI[text]") or [root]:
        texts = own.findall("text") or [own]
        if any(text.find(".//s") is not None for text in texts):
            book = Book(
                "TEI" if own.tag == "TEI" else "XML",
                entries=[e for t in texts for e in _sentences(t)],
            )
        else:
            book = book_of("TEI", texts, name)
        if blank := [id_of(s) for s in own.iter("s") if not text_in(s, "note")]:
            book.kept[BLANK_IDS] = blank
        stated = own.xpath("string(teiHeader//language/@ident)")
        book.language = language_of(texts[0]) or stated or language_of(own)
        about = {
            key: text_in(own.find(f"teiHeader//titleStmt/{key}")) for key in ("title", "author")
        }
        book.details = about | {"licence": own.xpath("string(teiHeader//licence/@target)")}
        books.append(book)
    return books


def _sentences(text: etree._Element) -> Iterable[Entry]:
    parent = None
    for element in text.iter("s", "note", "head", "p"):
        if next(element.iterancestors("note", "s"), None) is not None:
            continue
        written = text_in(element, "note")
        if not written or (element.tag in ("head", "p") and element.find(".//s") is not None):
            continue
        is_heading = "head" in (element.tag, element.getparent().tag)
        passage = Passage(
            written, heading=is_heading, aside=Aside.NOTE if element.tag == "note" else ""
        )
        opens, parent = element.getparent() is not parent, element.getparent()
        label = "_".join((element.get("n", "") if text.get("resp") else id_of(element)).split())
        entry = Entry(passage, opens, label)
        if element.tag == "s" and next(element.iter(*_TOKENS), None) is not None:
            usual = MACHINE if text.get("resp") == "#carmel" else AS_UPLOADED
            entry = entry._replace(deferred=_Sentence(element, entry, usual))
        yield entry


class _Sentence(NamedTuple):
    element: etree._Element
    outline: Entry
    usual: str  # the origin of annotations that state none

    def checked_length(self) -> int:
        return 2 * len(text_in(self.element))  # each token may get a space after it

    def whole(self) -> Entry:
        tokens = [
            w
            for w in self.element.iter(*_TOKENS)
            if w.getparent().tag != "w" and text_in(w) and (w.tag != "c" or not len(w))
        ]
        if not tokens:
            return self.outline
        words = [word for own in tokens for word in (len(own) and own.findall("w")) or [own]]
        origins = [own if (own := w.get("resp", "")[1:]) in ORIGINS else self.usual for w in words]
        passage, opens, label = self.outline[:3]
        found = tagged_entry(list(map(_token, tokens)), passage.text, origins)
        return found._replace(
            passage=found.passage._replace(heading=passage.heading),
            starts_paragraph=opens,
            label=label,
        )


def _token(element: etree._Element) -> TaggedToken:
    parts = element.findall("w") if len(element) else []
    words = (
        TaggedWord(
            (one_line(w.get("norm", "")) if parts else "") or text_in(w) or text_in(element),
            "_".join(w.get("pos", "").split()),
            one_line(w.get("lemma") or w.get("lem") or ""),
        )
        for w in parts or [element]
    )
    return TaggedToken(text_in(element), tuple(words))
