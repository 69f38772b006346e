"""TMX 1.4, the format of translation memories."""

from collections.abc import Iterable, Iterator, Mapping
from importlib.metadata import version
from typing import NamedTuple

from lxml import etree

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


class Variant(NamedTuple):
    language: str
    text: str
    properties: Mapping[str, str]


class Unit(NamedTuple):
    source_language: str
    variants: list[Variant]


def write(
    units: Iterable[Unit], source_language: str | None, notes: Iterable[str]
) -> Iterator[str]:
    """The file, a unit at a time. `source_language` is None where it differs between units."""
    header = etree.Element(
        "header",
        {
            "creationtool": "Carmel",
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
        for variant in unit.variants:
            child = etree.SubElement(element, "tuv", {_LANGUAGE: variant.language})
            for name, value in variant.properties.items():
                etree.SubElement(child, "prop", type=f"x-{name}").text = value
            etree.SubElement(child, "seg").text = variant.text
        yield _xml(element)
    yield "</body>\n</tmx>\n"


def _xml(element: etree._Element) -> str:
    return str(etree.tostring(element, encoding="unicode", pretty_print=True))
