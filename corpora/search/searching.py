"""Runs a query over some of a project's texts."""

from collections.abc import Sequence
from functools import cache, cached_property, reduce
from typing import Any, NamedTuple

import numpy as np

from corpora.language.codes import language_code
from corpora.language.errors import InputError, gettext_noop
from corpora.language.folding import fold, one_line
from corpora.language.tokens import token_spans
from corpora.search.corpus import Corpus, Text
from corpora.search.engine import query as cql
from corpora.search.engine.matching import Flags, Integers, compile_pattern, find_matches, gather
from corpora.search.engine.query import (
    Condition,
    Logic,
    One,
    Pattern,
    Query,
    Repeated,
    Series,
    Test,
)
from corpora.search.engine.terms import Deadline, Terms
from corpora.search.indexing import LAYERS, REVIEWED, VALUES
from tagging import bundled
from wsd.engine.inventory import Inventory
from wsd.inventories import inventory_of

_CONTINUES = Test("continues", "")
_LOOSELY = "cdl"


class Found(NamedTuple):
    text: Text
    starts: Integers
    ends: Integers


def plain_query(text: str, language: str) -> Query:
    """Each token matches a word, a token as it is written, or the words into which it splits."""
    tokens = [text[start:end] for start, end in token_spans(text, language)]
    tagger, parts = bundled.tagger_if_any(language), []
    for token, forms in zip(
        tokens, tagger.split([tokens])[0] if tagger else [()] * len(tokens), strict=True
    ):
        whole = Logic("&", (Test("token", token, _LOOSELY), Logic("!", (_CONTINUES,))))
        ways: list[Pattern] = [
            One(Test("word", token, _LOOSELY)),
            Series(" ", (One(whole), Repeated(One(_CONTINUES), 0, None))),
        ]
        if len(forms) > 1:
            first, *rest = (Test("word", form, _LOOSELY) for form in forms)
            ways.append(
                Series(" ", (One(first), *(One(Logic("&", (t, _CONTINUES))) for t in rest)))
            )
        parts.append(Series("|", tuple(ways)))
    return Query(Series(" ", tuple(parts)), in_sentence=True)


class Search:
    def __init__(self, corpus: Corpus, texts: Sequence[Text], typed: str) -> None:
        self.corpus, typed = corpus, one_line(typed) if cql.is_plain(typed) else typed
        cql.check_length(typed)
        if not typed.strip():
            raise InputError(gettext_noop("Type a word, or a query."))
        parsed = None if cql.is_plain(typed) else cql.parse(typed)
        queries = {
            code: parsed or plain_query(typed, code)
            for code in {t.document.language for t in texts}
        }
        # Indexes are brought up to date first: that time is not the query's fault.
        for text in texts if "link" in typed or (parsed and parsed.beside) else ():
            corpus.pairings(text)
        self._deadline, self._table, self._compiled = (
            Deadline(),
            cache(self._table_of),
            cache(compile_pattern),
        )
        self.found = [self._run(text, queries[text.document.language]) for text in texts]
        self.count = sum(len(each.starts) for each in self.found)

    def _run(self, text: Text, query: Query) -> Found:
        starts, ends = self._matches(text, query.pattern, query.in_sentence)
        for language, pattern, is_wanted in query.beside:
            pairings = [
                p
                for p in self.corpus.pairings(text)
                if p.other.document.language == language_code(language)
            ]
            is_there = np.zeros(len(starts), bool)
            for pairing in pairings:
                theirs = pairing.other.index.sentences_of(
                    self._matches(pairing.other, pattern, True)[0]
                )
                is_there |= np.isin(
                    pairing.rows[text.index.sentences_of(starts)], pairing.other_rows[theirs]
                )
            is_kept = (is_there == is_wanted) & bool(pairings)
            starts, ends = starts[is_kept], ends[is_kept]
        return Found(text, starts, ends)

    def _matches(
        self, text: Text, pattern: Pattern, in_sentence: bool
    ) -> tuple[Integers, Integers]:
        automaton, conditions = self._compiled(pattern)
        bounds = text.index.starts if in_sentence else text.index.starts[-1:]
        return find_matches(automaton, [self._holds(text, each) for each in conditions], bounds)

    def _holds(self, text: Text, condition: Condition) -> Flags:
        self._deadline.check()
        if isinstance(condition, Test):
            return self._passes(text, condition)
        parts = (self._holds(text, part) for part in condition.parts)
        if not condition.parts:
            return np.ones(len(text.index), bool)
        if condition.operator == "!":
            return ~next(parts)
        return reduce(np.logical_and if condition.operator == "&" else np.logical_or, parts)

    def _passes(self, text: Text, test: Test) -> Flags:
        name, columns = test.attribute, text.columns
        if test == _CONTINUES:
            return np.asarray(columns["continues"] != 0)
        if name == "theme":
            return np.isin(columns["theme"], np.flatnonzero(self._table(test))).repeat(
                columns["size"]
            )
        if name == "reviewed":
            *wanted, any_layer, no_layer = self._table(test)[1:].tolist()
            done = [columns[f"doubt {layer}"] == REVIEWED for layer in LAYERS]
            some: Flags = reduce(np.logical_or, done)
            chosen = [own for own, is_wanted in zip(done, wanted, strict=True) if is_wanted]
            return np.asarray(
                reduce(np.logical_or, chosen, (some & any_layer) | (~some & no_layer))
            )
        if name.startswith("link"):
            found = np.zeros(len(text.index), bool)
            for own in self.corpus.pairings(text):
                if name in ("link", f"link_{own.other.document.language}"):
                    found[
                        own.words[
                            self._passes(own.other, test._replace(attribute="lemma"))[
                                own.other_words
                            ]
                        ]
                    ] = True
            return found
        column = "sense" if name == "concept" else name
        table = self._table(test)[text.numbers[column]]
        return gather(table, columns[column]) if table.any() else np.zeros(len(text.index), bool)

    def _table_of(self, test: Test) -> Flags:
        """For each value of the attribute, whether it passes."""
        name, pattern, flags = test
        if name in VALUES and name != "sense":
            return self.corpus.terms[name].matching(pattern, flags, self._deadline)
        if name == "reviewed":
            return self._passing([*LAYERS, "yes", "no"], test)
        if name == "theme":
            themes = list(self.corpus.project.themes.defer("concepts"))
            found = np.zeros(max((theme.number for theme in themes), default=0) + 1, bool)
            for label in (str, lambda theme: str(theme.number)):
                found[[t.number for t in themes]] |= self._passing(list(map(label, themes)), test)[
                    1:
                ]
            return found
        senses = self.corpus.terms["sense"]
        found = (
            senses.among(self._concepts(pattern))
            if name == "concept"
            else senses.matching(pattern, flags, self._deadline)
        )
        # A word may have several senses, and passes if one does.
        several = {
            at: value.split(",")
            for at, value in enumerate(senses.values[: len(found)])
            if "," in value
        }
        keys = list({key for own in several.values() for key in own})
        passing = (
            self._concepts(pattern)
            if name == "concept" and keys
            else {
                key
                for key, passes in zip(keys, self._passing(keys, test)[1:], strict=True)
                if passes
            }
        )
        found[[at for at, own in several.items() if not passing.isdisjoint(own)]] = True
        return found

    def _passing(self, values: list[str], test: Test) -> Flags:
        """For no value, and then for each of these."""
        terms = Terms()
        numbers = terms.numbers_of(["", *values])
        return terms.matching(test.pattern, test.flags, self._deadline)[numbers]

    @cached_property
    def _inventory(self) -> Inventory:
        return inventory_of(self.corpus.project)

    def _concepts(self, written: str) -> set[str]:
        """A concept, or a noun's or verb's commonest, with all that is below it."""
        languages = dict.fromkeys(["en", *(each.language for each in self.corpus.documents)])
        senses = (
            self._inventory.senses(code, written, tag)
            for tag in ("NOUN", "VERB")
            for code in languages
        )
        key = (
            written
            if self._inventory.concept(written)
            else next(iter(next(filter(None, senses), [""])))
        )
        if not key:
            message = gettext_noop(
                "No inventory has “%(text)s”. Give a noun, or a key like 00015388-n."
            )
            raise InputError(message, text=written[:40])
        return set(self._inventory.descendants(key))

    def page(
        self, start: int, size: int, sort: str = "", sample: int | None = None, seed: int = 0
    ) -> list[Found]:
        """One for each line. `sort` is left, match or right; `sample` is how many to keep."""
        firsts = np.cumsum([0, *(len(each.starts) for each in self.found)])
        chosen: Any = range(self.count)
        if sample is not None and sample < self.count:
            chosen = np.sort(np.random.default_rng(seed).choice(self.count, sample, replace=False))
        if sort and self.count:
            chosen = np.arange(self.count) if isinstance(chosen, range) else chosen
            chosen = chosen[np.argsort(self._sort_keys(sort)[chosen], kind="stable")]
        lines = []
        for number in chosen[start : start + size]:
            own = self.found[place := int(firsts.searchsorted(number, "right")) - 1]
            at = slice(number - firsts[place], number - firsts[place] + 1)
            lines.append(Found(own.text, own.starts[at], own.ends[at]))
        return lines

    def _sort_keys(self, sort: str) -> Integers:
        """From the two nearest words, in the order of their folded forms."""
        columns = []
        for step in range(2):
            parts = []
            for text, starts, ends in self.found:
                places = {"left": starts - 1 - step, "match": starts + step, "right": ends + step}[
                    sort
                ]
                is_inside = (places >= 0) & (places < len(text.index))
                parts.append(
                    text.values("word", places.clip(0, max(len(text.index) - 1, 0))) * is_inside
                )
            columns.append(np.concatenate(parts))
        values = self.corpus.terms["word"].values
        used = np.flatnonzero(np.bincount(np.concatenate(columns)))
        ranks = np.zeros(len(values), np.int64)
        ranks[used] = np.unique(
            [fold(values[number]) for number in used.tolist()], return_inverse=True
        )[1]
        keys: Integers = ranks[columns[0]] * len(ranks) + ranks[columns[1]]
        return keys


def words_of(found: Found) -> Integers:
    """All the places that its matches cover, in order."""
    sizes = found.ends - found.starts
    return np.unique(np.arange(sizes.sum()) + (found.ends - sizes.cumsum()).repeat(sizes))
