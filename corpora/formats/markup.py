"""Parses XML with no external entity, no network and no expansion."""

import codecs
from collections.abc import Iterator
from html.entities import html5

import regex
from lxml import etree

from corpora.language.errors import InputError, gettext_noop
from corpora.language.folding import normalise, one_line

XML = "{http://www.w3.org/XML/1998/namespace}"
_HEAD = 5000
_FIRST_TAG = regex.compile(
    r"(?s)\s*(?:(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^[>]*(?:\[.*?\]\s*)?>)\s*)*+<(?:\w+:)?([\w-]+)",
    regex.IGNORECASE,
)


def head_of(content: bytes) -> str:
    """Its first characters, well enough to know its markup."""
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return normalise(content[: 4 * _HEAD].decode("utf-16" if is_wide else "utf-8-sig", "ignore"))


def first_tag(content: bytes) -> str:
    found = _FIRST_TAG.match(head_of(content))
    return found[1].lower() if found else ""


def is_xml(content: bytes) -> bool:
    return bool(first_tag(content))


def parse_xml(content: bytes, name: str) -> etree._Element:
    """Tags come without their namespaces."""
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(content.lstrip(b" \r\n\t"), parser)
    except etree.XMLSyntaxError as error:
        message = gettext_noop("%(name)s, line %(line)d: this is not well-formed XML (%(why)s).")
        raise InputError(
            message, name=name, line=error.lineno, why=one_line(error.msg.partition(", line")[0])
        ) from error
    for entity in list(root.iter(etree.Entity)):
        if f"{entity.name};" not in html5:
            message = gettext_noop(
                "%(name)s, line %(line)d: Carmel expands no entity, such as %(text)s."
            )
            raise InputError(
                message, name=name, line=entity.getparent().sourceline, text=entity.text
            )
        entity.tail = html5[f"{entity.name};"] + (entity.tail or "")
    etree.strip_elements(root, etree.Entity, with_tail=False)
    for element in root.iter("*"):
        if element.tag[0] == "{":
            element.tag = element.tag.rpartition("}")[2]
    return root


def _pieces(element: etree._Element, left_out: tuple[str, ...]) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if child.tag not in left_out:
            yield from _pieces(child, left_out)
        yield child.tail or ""


def text_in(element: etree._Element | None, *left_out: str) -> str:
    if element is None or not len(element):
        return "" if element is None else one_line(element.text or "")
    if left_out and next(element.iterdescendants(*left_out), None) is not None:
        return one_line("".join(_pieces(element, left_out)))
    return one_line(etree.tostring(element, method="text", encoding=str, with_tail=False))


def language_of(element: etree._Element) -> str:
    names = f"{XML}lang", "xml:lang", "lang", "language"
    return str(next(filter(None, map(element.get, names)), ""))


def id_of(element: etree._Element) -> str:
    return str(element.get(f"{XML}id") or element.get("id") or "")
