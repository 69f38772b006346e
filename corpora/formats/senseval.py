"""Senseval's lexical samples: contexts of one word, each labelled with its sense.

The published files are not well-formed XML, so they are read by pattern.
"""

import html
from typing import Any, NamedTuple

import regex

from corpora.formats.books import AS_UPLOADED, GIVEN, Book, tagged_entry
from corpora.language.errors import InputError, gettext_noop
from corpora.language.tokens import token_spans
from corpora.language.values import TaggedToken, TaggedWord

_PARTS = regex.compile(
    r'(?s)<lexelt\b[^>]*item="([^"]*)"|<instance\b([^>]*)>(.*?)(?:</instance>|\Z)'
)
_CONTEXT = regex.compile(r"(?s)<context>(.*?)<head\b[^>]*>(.*?)</head>(.*?)</context>")
_ITEM = regex.compile(r"(.+)[.-]([nvar])")
_TAGS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
_SENSE = regex.compile(r'senseid="([^"]+)"')
_MARKUP = regex.compile(r'</?\p{L}\w*(?:\s+\w+="(?:"|[^"]*)")*\s*/?>')


class Instance(NamedTuple):
    item: str  # as "line-n"
    id: str
    senses: list[str]
    forms: list[str]
    head: int


def is_lexical_sample(text: str) -> bool:
    return "<lexelt" in text[:5000]


def _tokens(marked: str) -> list[str]:
    text = " ".join(html.unescape(_MARKUP.sub(" ", marked)).split())
    return text.split() if "<wf" in marked else [text[a:b] for a, b in token_spans(text, "")]


def as_book(text: str, name: str) -> Book:
    stated = regex.search(r'<corpus\b[^>]*lang="([^"]*)"', text[:5000])
    book, senses = (
        Book("Senseval", language=stated[1] if stated else ""),
        dict[tuple[str, str], Any](),
    )
    for item, label, own, forms, head in read_lexical_sample(text, name):
        lemma, part = found.groups() if (found := _ITEM.fullmatch(item)) else (item, "n")
        keys = [
            regex.sub(r"[^\w.%:]+", "_", f"{lemma}.{key}" if key.isdigit() else key) + f"-{part}"
            for key in own
        ]
        senses |= dict.fromkeys((lemma, key) for key in keys)
        entry = tagged_entry(
            [TaggedToken(form, (TaggedWord(form, ""),)) for form in forms],
            label="_".join(label.split()),
        )
        given = {"tags": [[head, [_TAGS[part], lemma or None], GIVEN]]}
        given |= {"senses": [[head, ",".join(keys), AS_UPLOADED]]} if keys else {}
        book.entries.append(
            entry._replace(starts_paragraph=True, given=given, kept={"newdoc": True})
        )
    book.senses = list(senses)
    return book


def read_lexical_sample(text: str, name: str) -> list[Instance]:
    found, item = [], ""
    for part in _PARTS.finditer(text):
        if part[1] is not None:
            item = part[1]
            continue
        context = _CONTEXT.search(part[3])
        pieces = context.groups() if context else ("",) * 3
        before, head, after = (_tokens(own) for own in pieces)
        if not head:
            message = gettext_noop("%(name)s, line %(line)d: this instance has no <head> word.")
            raise InputError(message, name=name, line=text.count("\n", 0, part.start()) + 1)
        label = regex.search(r'\bid="([^"]*)"', part[2])
        forms = [*before, " ".join(head), *after]
        found.append(
            Instance(item, label[1] if label else "", _SENSE.findall(part[3]), forms, len(before))
        )
    return found
