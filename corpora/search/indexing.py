"""Each document's words as integer columns: a cache, mended from the database when it is stale."""

from collections.abc import Sequence
from functools import cached_property
from itertools import compress, count, filterfalse
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings

from corpora.formats.books import xpos_in
from corpora.jobs.runner import Run
from corpora.review.layers import layer_named
from corpora.review.resolution import Annotation, resolve
from corpora.search.engine.columns import Arrays, read_columns, write_columns
from corpora.search.engine.matching import Integers
from corpora.texts.models import Document, Sentence
from corpora.texts.outputs import LINKS, SENSES, TAGS, XPOS
from corpora.texts.reading import BATCH
from wsd.layer import themes_of, word_layers

FORMAT = 2
VALUES = ("word", "token", "lemma", "tag", "xpos", "root", "pattern", "sense")
LAYERS = (TAGS, XPOS, SENSES)
# A word's doubt in a layer: none if it has no value there, then from sure to unsure.
UNANNOTATED, REVIEWED, NO_RIVAL, SURE, UNSURE = 0, 1, 2, 3, 255
_WORD_COLUMNS = (*VALUES, "id", "continues", *(f"doubt {name}" for name in LAYERS))
_SENTENCE_COLUMNS = ("pk", "revision", "version", "size", "theme")
_LINK_COLUMNS = ("link sentence", "link word", "link document", "link other", "link doubt")
_FEW_WORDS, _FEW_SENTENCES = 2000, 50
_BLANK = Annotation(0, ("",) * 4, 0, None)


class Index:
    """Of the sentences that are not set aside."""

    def __init__(self, about: dict[str, Any], arrays: Arrays) -> None:
        self.stamp, self.vocabularies, self.columns = about["stamp"], about["vocabularies"], arrays

    def __len__(self) -> int:
        return len(self.columns["id"])

    @cached_property
    def starts(self) -> Integers:
        """(sentences + 1,)"""
        return np.append(0, self.columns["size"].cumsum(dtype=np.int64))

    def sentences_of(self, words: Integers) -> Integers:
        return self.starts.searchsorted(words, "right") - 1

    def places_of(self, ids: Integers) -> Integers:
        """Of the words that have these ids, or -1."""
        places = np.full(int(max(self.columns["id"].max(initial=0), ids.max(initial=0))) + 1, -1)
        places[self.columns["id"]] = np.arange(len(self))
        return places[ids]


def _doubt(found: Annotation | None) -> int:
    if found is None:
        return UNANNOTATED
    if found.by_people:
        return REVIEWED
    if found.evidence == "" and found.confidence > 0.99:
        return NO_RIVAL
    # The root spreads out the many words that are nearly sure.
    return SURE + int((UNSURE - SURE) * (1 - found.confidence) ** 0.5)


class _Reader:
    def __init__(self, document: Document, vocabularies: dict[str, list[str]]) -> None:
        self._document, self._code_of = document, layer_named(XPOS).presenter(document)
        self._others = list(document.work.documents.filter(pk__gt=document.pk))
        self.vocabularies = vocabularies
        self._numbers: dict[str, dict[str, int]] = {}

    def _numbered(self, name: str, values: list[str]) -> list[int]:
        """New values join the vocabulary. For a few, one pass over it beats a table of it."""
        known = self.vocabularies[name]
        if name not in self._numbers and len(values) > _FEW_WORDS:
            self._numbers[name] = dict(zip(known, count()))
        wanted = dict.fromkeys(values)
        numbers = self._numbers.get(name) or dict(
            compress(zip(known, count()), map(wanted.__contains__, known))
        )
        for value in filterfalse(numbers.__contains__, wanted):
            numbers[value] = len(known)
            known.append(value)
        return list(map(numbers.__getitem__, values))

    def read(self, sentences: Sequence[Sentence]) -> Arrays:
        layers, themes = word_layers(sentences, None), themes_of(sentences)
        words = [(s, word) for s in sentences for word in s.packed_words]
        ids = [word[0] for _, word in words]
        tags, own_tags, senses = (list(map(layers[name].get, ids)) for name in LAYERS)
        analyses = [(own or _BLANK).value for own in tags]
        raw = {
            int(word): xpos_in(row)
            for s in sentences
            for word, row in (s.kept or {}).get("columns", {}).items()
        }
        values: dict[str, list[str]] = {
            "word": [word[3] for _, word in words],
            "token": [s.text[word[1] : word[2]] for s, word in words],
            "tag": [own[0] for own in analyses],
            "lemma": [own[1] for own in analyses],
            "root": [own[2] if own[2:] else "" for own in analyses],
            "pattern": [own[3] if own[3:] else "" for own in analyses],
            "xpos": [
                self._code_of(own.value) if own else raw.get(word, "")
                for word, own in zip(ids, own_tags, strict=True)
            ],
            "sense": [own.value if own else "" for own in senses],
        }
        columns: dict[str, Any] = {name: self._numbered(name, own) for name, own in values.items()}
        tokens = [(s.pk, word[1]) for s, word in words]
        columns |= {
            "id": ids,
            "continues": list(map(tuple.__eq__, tokens, [(), *tokens])),
            **{
                f"doubt {n}": list(map(_doubt, own))
                for n, own in zip(LAYERS, (tags, own_tags, senses), strict=True)
            },
            "pk": [s.pk for s in sentences],
            "revision": [s.revision for s in sentences],
            "version": [s.version for s in sentences],
            "size": [len(s.packed_words) for s in sentences],
            "theme": [themes.get(s.pk, 0) for s in sentences],
        }
        homes = {word[0]: s.pk for s, word in words}
        # A word that people left unlinked has a row with no other word.
        links = [
            (homes[word], word, other.pk, linked, _doubt(found))
            for other in self._others
            for word, found in resolve(sentences, LINKS, other=other).items()
            if word in homes
            for linked in found.value or [0]
        ]
        columns |= zip(_LINK_COLUMNS, np.array(links, np.int64).reshape(-1, 5).T, strict=True)
        return {name: np.array(own, np.int64) for name, own in columns.items()}


def _places(known: Integers, wanted: Integers) -> Integers:
    """Each wanted id's last place among the known, or -1."""
    order = np.argsort(known, kind="stable")
    at = known[order].astype(np.int64).searchsorted(wanted, "right") - 1
    return np.where(np.append(known[order], 0)[at] == wanted, np.append(order, -1)[at], -1)


def _joined(parts: list[Integers]) -> Integers:
    kind = np.min_scalar_type(max(own.max(initial=0) for own in parts))
    return np.concatenate(parts, dtype=kind, casting="unsafe")


def _built(
    document: Document, old: Index | None, may_lag: bool
) -> tuple[dict[str, list[str]], Arrays, bool]:
    """Only the sentences that were written to since the old one are read. Says if all were."""
    rows = document.sentences.filter(aside="").values_list(
        "pk", "revision", "version", "position", "number"
    )
    pks, revisions, versions, positions, numbers = np.array(list(rows), np.int64).reshape(-1, 5).T
    reader = _Reader(document, old.vocabularies if old else {name: [""] for name in VALUES})
    is_stale, lags = np.ones(len(pks), bool), False
    if old and len(old.columns["pk"]):
        at = _places(old.columns["pk"], pks)
        is_stale = (at < 0) | (old.columns["revision"][at] != revisions)
        if lags := bool(may_lag and is_stale.sum() > _FEW_SENTENCES):
            is_stale = (at < 0) | (old.columns["version"][at] != versions)
    stale = pks[is_stale].tolist()
    parts = [
        reader.read(
            list(
                document.sentences.filter(pk__among=stale[start : start + BATCH]).defer(
                    "shelved_words"
                )
            )
        )
        for start in range(0, len(stale) or 1, BATCH)
    ]
    if old:
        is_kept = np.isin(old.columns["link sentence"], pks[~is_stale])
        parts.insert(0, old.columns | {name: old.columns[name][is_kept] for name in _LINK_COLUMNS})
    whole = {name: _joined([own[name] for own in parts]) for name in parts[-1]}
    order = _places(whole["pk"], pks)
    is_there = order >= 0  # unless merged meanwhile
    order = order[is_there]
    whole["size"] = whole["size"].astype(np.int64)
    sizes, ends = whole["size"][order], whole["size"].cumsum()[order]
    words = np.arange(sizes.sum()) + (ends - sizes.cumsum()).repeat(sizes)
    whole |= {name: whole[name][words] for name in _WORD_COLUMNS}
    whole |= {name: whole[name][order] for name in _SENTENCE_COLUMNS}
    whole |= {"position": positions[is_there], "number": numbers[is_there]}
    return reader.vocabularies, whole, not lags


def folder() -> Path:
    return Path(settings.CARMEL_HOME) / "cache" / "search"


def _path(document: Document) -> Path:
    return folder() / f"{document.pk}.columns"


def is_indexed(document: Document) -> bool:
    return _path(document).exists()


def index_of(document: Document, origin: str, may_lag: bool = False) -> Index:
    """`origin` tells this database's document from another's with the same id.

    If it `may_lag`, it has all that people did, but leaves large changes by machines to the job.
    """
    path, stamp = _path(document), [FORMAT, origin, document.revision]
    stored = read_columns(path)
    old = Index(*stored) if stored and stored[0]["stamp"][:2] == stamp[:2] else None
    if old and old.stamp == stamp:
        return old
    vocabularies, arrays, is_whole = _built(document, old, may_lag)
    about = {"stamp": stamp if is_whole else [], "vocabularies": vocabularies}
    if is_whole:
        write_columns(path, about, arrays)
        # Mapped, processes share it. Another may have replaced the file since, with an older one.
        if (stored := read_columns(path)) and stored[0]["stamp"] == stamp:
            return Index(*stored)
    for each in arrays.values():
        each.flags.writeable = False  # as the kernels were compiled for
    return Index(about, arrays)


def index_work(run: Run, work_id: int) -> None:
    """The step, which spares the first search the wait."""
    origin = run.job.project.created.isoformat()
    for document in Document.objects.filter(work=work_id, ready=True):
        index_of(document, origin)
        run.report(0.5)
    if folder().exists():
        alive = set(map(str, Document.objects.values_list("pk", flat=True)))
        for path in folder().glob("*.columns"):
            if path.stem not in alive:
                path.unlink(missing_ok=True)
