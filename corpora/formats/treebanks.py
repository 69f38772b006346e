"""Reads a CoNLL-U file as books, keeping all that Carmel does not use."""

from typing import Any

import regex

from corpora.formats import conllu
from corpora.formats.books import AS_UPLOADED, GENERATOR, MACHINE, ORIGINS, Book, Entry, placed
from corpora.formats.conllu import FORM, ID, LEMMA, MISC, UPOS, XPOS
from corpora.language.errors import gettext_noop
from corpora.language.values import UPOS_CODES, Passage, TaggedToken, TaggedWord

DETAILS = ("translator", "year", "edition", "source", "licence")
HEADER = ("title", "author", "work_year", "language", *DETAILS, "generator", "models", "unfinished")
ORIGIN_KEYS = {"tags": "TagOrigin", "xpos": "XposOrigin", "senses": "SenseOrigin"}
OWN_MISC = frozenset({"Synset", "Root", "Pattern", "SpaceAfter", *ORIGIN_KEYS.values()})
_OWN_COMMENTS = {"sent_id", "text", "starts_chapter", "reviewed", "origin", "end_of_export"}
_OWN_ID = regex.compile(r"d\d+-s\d+")
_KEYS = regex.compile(r"[^\s,|]+-[nvars](?:,[^\s,|]+-[nvars])*")
_UPOS = frozenset(UPOS_CODES)
_BLANK = ["_"] * (MISC - XPOS)


def read_treebank(text: str, name: str) -> list[Book]:
    """A new book starts where a document of Carmel's own export does."""
    books = [Book("CoNLL-U")]
    for block in conllu.read_blocks(text, name):
        pairs = [line[1:].partition("=") for line in block.comments]
        comments = {key.strip(): value.strip() for key, _, value in pairs}
        if books[-1].entries and comments.get("generator") == GENERATOR:
            books.append(Book("CoNLL-U"))
        book, own = books[-1], _OWN_COMMENTS
        if not book.entries:
            own = own | {"newdoc id", "newdoc", *HEADER}
            header = {key: comments[key] for key in HEADER if comments.get(key)}
            book.language = header.get("language", "")
            book.details = {
                key: header[key] for key in ("title", "author", *DETAILS) if key in header
            }
            book.kept = {"id": comments.get("newdoc id", ""), "header": header}
        others = [
            line
            for line, (key, _, _) in zip(block.comments, pairs, strict=True)
            if key.strip() not in own and line.strip() != "# newpar"
        ]
        is_own = book.kept["header"].get("generator") == GENERATOR or _OWN_ID.fullmatch(
            comments.get("sent_id", "")
        )
        book.entries.append(
            _entry(block, comments, others, MACHINE if is_own else AS_UPLOADED, name)
        )
    return books


def _entry(
    block: conllu.Block, comments: dict[str, str], others: list[str], usual: str, name: str
) -> Entry:
    stated = dict(item.partition(":")[::2] for item in comments.get("origin", "").split())
    origins = {
        layer: stated[layer] if stated.get(layer) in ORIGINS else usual for layer in ORIGIN_KEYS
    }
    given: dict[str, list[list[Any]]] = {layer: [] for layer in ORIGIN_KEYS}
    kept: dict[str, Any] = {"comments": others, "columns": {}, "ranges": {}, "nodes": {}}
    tokens, spaces, count, inside = list[TaggedToken](), list[bool](), 0, 0
    for line, row in enumerate(block.rows, block.line):
        if "." in row[ID]:
            kept["nodes"].setdefault(str(count), []).append("\t".join(row))
            continue
        misc = conllu.misc_of(row) if row[MISC] != "_" else {}
        is_range, word = "-" in row[ID], TaggedWord(row[FORM].strip(), "")
        if count < inside:
            tokens[-1] = TaggedToken(tokens[-1].written, (*tokens[-1].words, word))
        else:
            tokens.append(TaggedToken(word.form, () if is_range else (word,)))
            spaces.append(misc.get("SpaceAfter") != "No")
        if is_range:
            inside = int(row[ID].partition("-")[2])
            if row[MISC] not in ("_", "SpaceAfter=No"):
                kept["ranges"][count] = row[MISC]
            continue
        if row[UPOS] != "_" and row[UPOS] not in _UPOS:
            if row[XPOS] not in ("_", row[UPOS]):
                message = gettext_noop("%(name)s, line %(line)d: “%(tag)s” is not a universal tag.")
                raise conllu.refusal(name, line, message, tag=row[UPOS][:40])
            row[UPOS], row[XPOS] = "_", row[UPOS]
        if misc.get("Synset") and not _KEYS.fullmatch(misc["Synset"]):
            message = gettext_noop("%(name)s, line %(line)d: a Synset is like 09213565-n.")
            raise conllu.refusal(name, line, message)
        _add_given(given, count, row, misc, origins)
        if row[XPOS:MISC] != _BLANK or (misc and not OWN_MISC.issuperset(misc)):
            kept["columns"][count] = row[XPOS:]
        count += 1
    text, words = placed(tokens, comments.get("text", ""), spaces)
    opens = any(key.startswith("newpar") for key in comments)
    kept["newdoc"] = any(key.startswith("newdoc") for key in comments)
    return Entry(
        Passage(text, heading=comments.get("starts_chapter") == "yes"),
        opens,
        comments.get("sent_id", ""),
        words,
        {layer: rows for layer, rows in given.items() if rows},
        {key: value for key, value in kept.items() if value} or None,
    )


def _add_given(
    given: dict[str, list[list[Any]]],
    number: int,
    row: list[str],
    misc: dict[str, str],
    origins: dict[str, str],
) -> None:
    if misc:
        origins = origins | {
            layer: misc[key] for layer, key in ORIGIN_KEYS.items() if misc.get(key) in ORIGINS
        }
    if row[UPOS] != "_" or row[LEMMA] != "_":
        has_lemma = row[LEMMA] != "_" or row[FORM] == "_"
        value = [row[UPOS] if row[UPOS] != "_" else None, row[LEMMA] if has_lemma else None]
        if "Root" in misc or "Pattern" in misc:
            value += [misc.get("Root", ""), misc.get("Pattern", "")]
        given["tags"].append([number, value, origins["tags"]])
    if row[XPOS] != "_":
        given["xpos"].append([number, row[XPOS], origins["xpos"]])
    if misc.get("Synset") or "SenseOrigin" in misc:
        given["senses"].append(
            [number, regex.sub(r"-s(?=,|$)", "-a", misc.get("Synset", "")), origins["senses"]]
        )
