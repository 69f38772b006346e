"""A project's indexes, as a web process holds them between searches."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from django.conf import settings

from corpora.alignment.parallel import Parallel, aligned_documents
from corpora.jobs.models import ACTIVE
from corpora.language.codes import language_code
from corpora.projects.models import Project
from corpora.search.engine.matching import Integers
from corpora.search.engine.terms import Terms
from corpora.search.indexing import VALUES, Index, index_of, is_indexed
from corpora.texts.models import Document, documents_of

_INDEXED_AT_ONCE = 10_000  # words
_PROJECTS_IN_MEMORY = 8


class Text:
    """A document and its index, with its values numbered as they are in the whole project."""

    def __init__(self, document: Document, index: Index, terms: Mapping[str, Terms]) -> None:
        self.document, self.index, self.columns = document, index, index.columns
        self.numbers = {name: terms[name].numbers_of(index.vocabularies[name]) for name in VALUES}
        index.vocabularies = None
        self._counts: dict[str, Integers] = {}

    def values(self, name: str, words: Any) -> Integers:
        found: Integers = self.numbers[name][self.columns[name][words]]
        return found

    def counts(self, name: str) -> Integers:
        """For each of `numbers[name]`."""
        if name not in self._counts:
            self._counts[name] = np.bincount(self.columns[name], minlength=len(self.numbers[name]))
        return self._counts[name]


class Pairing(NamedTuple):
    """One text, as seen beside a translation or its original."""

    other: Text
    rows: Integers  # of each of its own sentences
    other_rows: Integers
    words: Integers  # of each link, in order
    other_words: Integers


def _pairings(first: Text, second: Text) -> tuple[Pairing, Pairing]:
    both, cuts = (first, second), Parallel([first.document, second.document]).cuts
    rows = [
        cuts[:, k].searchsorted(own.columns["position"], "right") - 1 for k, own in enumerate(both)
    ]
    links = first.columns["link document"] == second.document.pk
    ids = (first.columns[name][links].astype(np.int64) for name in ("link word", "link other"))
    places = np.array([own.index.places_of(next(ids)) for own in both])
    places = places[:, (places >= 0).all(axis=0)]
    a, b = (rows[k][own.index.sentences_of(places[k])] for k, own in enumerate(both))
    places = places[:, a == b]
    ordered = [places[:, np.argsort(places[k], kind="stable")].astype(np.int32) for k in range(2)]
    return Pairing(second, *rows, *ordered[0]), Pairing(first, *rows[::-1], *ordered[1][::-1])


class _Held:
    def __init__(self) -> None:
        self.terms: dict[str, Terms] = defaultdict(Terms)
        self.texts: dict[int, Text] = {}
        self.pairings: dict[int, tuple[list[Text], dict[int, list[Pairing]]]] = {}  # by work
        self.locks: dict[int, Lock] = defaultdict(Lock)


@lru_cache(_PROJECTS_IN_MEMORY)
def _held(*key: object) -> _Held:
    return _Held()


class Corpus:
    """As the project stands now. Texts are indexed as they are asked for."""

    def __init__(self, project: Project, waits: bool = True) -> None:
        """Unless it `waits`, it does not do the indexing that jobs are about to do."""
        self.project, documents = project, list(documents_of(project.pk))
        busy = project.jobs.filter(state__in=ACTIVE).values_list("work_id", flat=True)
        self._busy = set() if waits else set(busy)
        self.preparing = [
            each
            for each in documents
            if each.work_id in self._busy
            and each.word_count > _INDEXED_AT_ONCE
            and not is_indexed(each)
        ]
        self.documents = [each for each in documents if each not in self.preparing]
        self._origin = project.created.isoformat()
        self._held = _held(settings.CARMEL_HOME, project.pk, self._origin)
        self.terms, self._texts = self._held.terms, dict[int, Text]()
        for pk in self._held.texts.keys() - {each.pk for each in self.documents}:
            self._held.texts.pop(pk, None)

    def text(self, document: Document) -> Text:
        if document.pk not in self._texts:
            self._texts[document.pk] = self._refreshed(document)
        return self._texts[document.pk]

    def _refreshed(self, document: Document) -> Text:
        with self._held.locks[document.pk]:
            known = self._held.texts.get(document.pk)
            if not known or known.index.stamp[2:] != [document.revision]:
                index = index_of(document, self._origin, document.work_id in self._busy)
                known = Text(document, index, self.terms)
                self._held.texts[document.pk] = known
        return known

    def pairings(self, text: Text) -> list[Pairing]:
        work = text.document.work
        texts = [self.text(each) for each in self.documents if each.work_id == work.pk]
        known = self._held.pairings.get(work.pk)
        if not known or known[0] != texts:
            aligned = set(aligned_documents(work)) if texts[1:] else set()
            own = sorted((t for t in texts if t.document in aligned), key=lambda t: t.document.pk)
            found = defaultdict(list)
            for place, first in enumerate(own):
                for second in own[place + 1 :]:
                    for each, pairing in zip(
                        (first, second), _pairings(first, second), strict=True
                    ):
                        found[each.document.pk].append(pairing)
            known = self._held.pairings[work.pk] = texts, found
        return known[1].get(text.document.pk, [])

    def chosen(
        self,
        language: str = "",
        works: Iterable[int] = (),
        document: int | None = None,
        author: str = "",
        year_from: int | None = None,
        year_to: int | None = None,
    ) -> list[Text]:
        """A document's year is its work's, or failing that its own."""
        code, ids = language and language_code(language), set(works)

        def is_wanted(own: Document) -> bool:
            year = own.year if own.work.year is None else own.work.year
            return (
                code in ("", own.language)
                and (not ids or own.work_id in ids)
                and document in (None, own.pk)
                and author.casefold() in own.work.author.casefold()
                and (year_from is None or (year is not None and year >= year_from))
                and (year_to is None or (year is not None and year <= year_to))
            )

        return [self.text(each) for each in self.documents if is_wanted(each)]
