"""Reads a CoNLL-U file as books, keeping all that Carmel does not use."""

from typing import Any, NamedTuple

import regex

from corpora.formats import conllu
from corpora.formats.books import AS_UPLOADED, GENERATOR, MACHINE, ORIGINS, Book, Entry, placed
from corpora.formats.conllu import FORM, ID, MISC, UPOS, XPOS
from corpora.language.errors import gettext_noop
from corpora.language.values import UPOS_CODES, Passage

DETAILS = ("translator", "year", "edition", "source", "licence")
HEADER = ("title", "author", "work_year", "language", *DETAILS, "generator", "models", "unfinished")
ORIGIN_KEYS = {"tags": "TagOrigin", "xpos": "XposOrigin", "senses": "SenseOrigin"}
OWN_MISC = frozenset({"Synset", "Root", "Pattern", "SpaceAfter", *ORIGIN_KEYS.values()})
_OWN_COMMENTS = {"sent_id", "text", "starts_chapter", "reviewed", "origin", "end_of_export"}
_OWN_ID = regex.compile(r"d\d+-s\d+")
_KEYS = regex.compile(r"(?:[^\s,|]+-[nvars](?:,[^\s,|]+-[nvars])*)?")
_FORM = regex.compile(r"(?m)^\d+\t([^\t]*)")
_SATELLITE = regex.compile(r"-s(?=,|$)")
_UPOS = frozenset({*UPOS_CODES, "_"})
_PLAIN = "_", "SpaceAfter=No"
_BLANK = ["_"] * (MISC - XPOS)


def read_treebank(text: str, name: str) -> list[Book]:
    """A new book starts where a document of Carmel's own export does."""
    books = [Book("CoNLL-U")]
    for chunk in conllu.read_chunks(text):
        pairs = [line[1:].partition("=") for line in chunk.comments]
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
            for line, (key, _, _) in zip(chunk.comments, pairs, strict=True)
            if key.strip() not in own and line.strip() != "# newpar"
        ]
        is_own = book.kept["header"].get("generator") == GENERATOR or _OWN_ID.fullmatch(
            comments.get("sent_id", "")
        )
        outline = Passage(
            comments.get("text") or " ".join(_FORM.findall(chunk.rows)),
            heading=comments.get("starts_chapter") == "yes",
        )
        deferred = _Sentence(chunk, comments, others, MACHINE if is_own else AS_UPLOADED, name)
        book.entries.append(Entry(outline, deferred=deferred))
    return books


class _Sentence(NamedTuple):
    chunk: conllu.Chunk
    comments: dict[str, str]
    others: list[str]  # the comments that Carmel only passes on
    usual: str  # the origin of annotations that state none
    name: str

    def _block(self) -> conllu.Block:
        _check_values(block := self.chunk.block(self.name), self.name)
        return block

    def checked_length(self) -> int:
        forms = [row[FORM] for row in self._block().rows]
        return max(len(self.comments.get("text", "")), len(" ".join(forms)))

    def whole(self) -> Entry:
        return _entry(self._block(), self.comments, self.others, self.usual)


def _check_values(block: conllu.Block, name: str) -> None:
    """A tag that is not universal moves to XPOS, if that is free."""
    for line, row in enumerate(block.rows, block.line):
        if row[UPOS] not in _UPOS and row[ID].isdigit():
            if row[XPOS] not in ("_", row[UPOS]):
                message = gettext_noop("%(name)s, line %(line)d: “%(tag)s” is not a universal tag.")
                raise conllu.refusal(name, line, message, tag=row[UPOS][:40])
            row[UPOS], row[XPOS] = "_", row[UPOS]
        if "Synset" in row[MISC] and not _KEYS.fullmatch(conllu.misc_of(row).get("Synset", "")):
            message = gettext_noop("%(name)s, line %(line)d: a Synset is like 09213565-n.")
            raise conllu.refusal(name, line, message)


def _entry(block: conllu.Block, comments: dict[str, str], others: list[str], usual: str) -> Entry:
    stated = dict(item.partition(":")[::2] for item in comments.get("origin", "").split())
    origins = {
        layer: stated[layer] if stated.get(layer) in ORIGINS else usual for layer in ORIGIN_KEYS
    }
    kept: dict[str, Any] = {"comments": others, "ranges": {}, "nodes": {}}
    rows = block.words
    tokens, sizes = (rows, []) if len(rows) == len(block.rows) else _tokens(block, kept)
    spaces = ("SpaceAfter=No" not in row[MISC].split("|") for row in tokens)
    text, words = placed([row[FORM].strip() for row in tokens], comments.get("text", ""), spaces)
    if sizes:
        spans = (span for span, size in zip(words, sizes, strict=True) for _ in range(size))
        words = [(a, b, row[FORM].strip()) for (a, b, _), row in zip(spans, rows, strict=True)]
    miscs = {at: conllu.misc_of(row) for at, row in enumerate(rows) if row[MISC] not in _PLAIN}
    kept["columns"] = {
        at: "\t".join(row[XPOS:])
        for at, row in enumerate(rows)
        if row[XPOS:MISC] != _BLANK or not OWN_MISC.issuperset(miscs.get(at, ()))
    }
    kept["newdoc"] = any(key.startswith("newdoc") for key in comments)
    return Entry(
        Passage(text, heading=comments.get("starts_chapter") == "yes"),
        any(key.startswith("newpar") for key in comments),
        comments.get("sent_id", ""),
        words,
        _given(rows, miscs, origins),
        {key: value for key, value in kept.items() if value} or None,
    )


def _tokens(block: conllu.Block, kept: dict[str, Any]) -> tuple[list[list[str]], list[int]]:
    """Each token's row, and its number of words. The other rows go into `kept`."""
    tokens, sizes, count, inside = [], [], 0, 0
    for row in block.rows:
        if "." in row[ID]:
            kept["nodes"].setdefault(str(count), []).append("\t".join(row))
            continue
        if count >= inside:
            inside = int(row[ID].rpartition("-")[2])
            tokens.append(row)
            sizes.append(inside - count)
        if "-" not in row[ID]:
            count += 1
        elif row[MISC] not in _PLAIN:
            kept["ranges"][count] = row[MISC]
    return tokens, sizes


def _given(
    rows: list[list[str]], miscs: dict[int, dict[str, str]], origins: dict[str, str]
) -> dict[str, list[list[Any]]]:
    origin = origins["tags"]
    tags: dict[int, list[Any]] = {
        at: [at, [None if tag == "_" else tag, None if lemma == "_" != form else lemma], origin]
        for at, (_, form, lemma, tag, _, _, _, _, _, _) in enumerate(rows)
        if tag != "_" or lemma != "_"
    }
    # Where the file says nothing of their origin, the kept columns tell all.
    xpos: dict[int, list[Any]] = {}
    if origins["xpos"] or any(ORIGIN_KEYS["xpos"] in misc for misc in miscs.values()):
        xpos = {at: [at, r[XPOS], origins["xpos"]] for at, r in enumerate(rows) if r[XPOS] != "_"}
    senses = {
        at: [at, _SATELLITE.sub("-a", misc.get("Synset", "")), origins["senses"]]
        for at, misc in miscs.items()
        if misc.get("Synset") or ORIGIN_KEYS["senses"] in misc
    }
    layers = {"tags": tags, "xpos": xpos, "senses": senses}
    for at, misc in miscs.items():
        if at in tags and ("Root" in misc or "Pattern" in misc):
            tags[at][1] += [misc.get("Root", ""), misc.get("Pattern", "")]
        for layer, key in ORIGIN_KEYS.items():
            if misc.get(key) in ORIGINS and at in layers[layer]:
                layers[layer][at][2] = misc[key]
    return {layer: list(own.values()) for layer, own in layers.items() if own}
