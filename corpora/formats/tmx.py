"""TMX 1.4, the format of translation memories."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.metadata import version
from typing import NamedTuple

from lxml import etree

from corpora.formats.books import AS_UPLOADED, GENERATOR, MACHINE, ORIGINS, Book, Entry, in_unit
from corpora.formats.markup import language_of, text_in
from corpora.language.codes import named_language
from corpora.language.folding import one_line
from corpora.language.values import Passage

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


class Variant(NamedTuple):
    language: str
    text: str
    properties: Mapping[str, str]


class Unit(NamedTuple):
    source_language: str
    variants: list[Variant]
    origin: str
    label: str = ""
    properties: Sequence[Sequence[str]] = ()  # that its file had


# What stands in these is the markup of the translated file, and not its text.
_CODES = ("bpt", "ept", "it", "ph", "ut")


def read(root: etree._Element) -> list[Book]:
    """A book for each language. Regional variants that share a unit get a book each."""
    books: dict[tuple[str, int], Book] = {}
    is_own = root.xpath("string(header/@creationtool)") == GENERATOR
    for number, unit in enumerate(root.iter("tu")):
        properties, seen = (
            [[own.get("type", ""), text_in(own)] for own in unit.findall("prop")],
            Counter[str](),
        )
        origin = next((text for kind, text in properties if kind == "x-origin"), None)
        about = {
            "tuid": one_line(unit.get("tuid", "")),
            "properties": [p for p in properties if p[0] != "x-origin"],
        }
        for variant in unit.iter("tuv"):
            code, text = (
                named_language(language_of(variant), any_code=True),
                text_in(variant.find("seg"), *_CODES),
            )
            own = {each.get("type"): text_in(each) for each in variant.findall("prop")}
            seen[code] += 1
            if text:
                place = own.get("x-document", "") if is_own else ""
                book = books.setdefault(
                    (code + place, seen[code] * (not place)),
                    Book("TMX", language=code, kept={"id": place}),
                )
                entry = Entry(Passage(text), label="+".join(own.get("x-sentences", "").split()))
                stated = origin if origin in ORIGINS else MACHINE if is_own else AS_UPLOADED
                book.entries.append(
                    in_unit(entry, number, stated, **{k: v for k, v in about.items() if v})
                )
    notes = {text_in(note).partition(":")[0]: text_in(note) for note in root.findall("header/note")}
    for book in books.values():
        book.kept["note"] = notes.get(book.kept["id"], "") if is_own else ""
    source = named_language(root.xpath("string(header/@srclang)"), any_code=True)
    order = list(notes)
    return sorted(
        books.values(),
        key=lambda book: (
            order.index(book.kept["id"]) if book.kept["note"] else book.language != source
        ),
    ) or [Book("TMX")]


def write(
    units: Iterable[Unit], source_language: str | None, notes: Iterable[str]
) -> Iterator[str]:
    """The file, a unit at a time. `source_language` is None where it differs between units."""
    header = etree.Element(
        "header",
        {
            "creationtool": GENERATOR,
            "creationtoolversion": version("carmel"),
            "segtype": "sentence",
            "o-tmf": "Carmel",
            "adminlang": "en",
            "srclang": source_language or "*all*",
            "datatype": "plaintext",
        },
    )
    for note in notes:
        etree.SubElement(header, "note").text = note
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n{_xml(header)}<body>\n'
    for unit in units:
        element = etree.Element("tu", srclang=unit.source_language)
        if unit.label:
            element.set("tuid", unit.label)
        for name, value in (("x-origin", unit.origin), *unit.properties):
            etree.SubElement(element, "prop", type=name).text = value
        for variant in unit.variants:
            child = etree.SubElement(element, "tuv", {_LANGUAGE: variant.language})
            for name, value in variant.properties.items():
                etree.SubElement(child, "prop", type=f"x-{name}").text = value
            etree.SubElement(child, "seg").text = variant.text
        yield _xml(element)
    yield "</body>\n</tmx>\n"


def _xml(element: etree._Element) -> str:
    return str(etree.tostring(element, encoding="unicode", pretty_print=True))
