"""Tables about a search's matches, and about a whole project."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from django.utils.translation import gettext

from corpora.language.errors import InputError, gettext_noop
from corpora.review.layers import layers
from corpora.search.corpus import Corpus, Text
from corpora.search.engine.matching import Integers
from corpora.search.engine.query import quoted
from corpora.search.indexing import LAYERS, REVIEWED, UNANNOTATED
from corpora.search.searching import Search, words_of
from wsd.inventories import inventory_of

WINDOW = 5  # words on each side of a match, for collocates
FEWEST_TOGETHER = 2
BINS = 100
# Added to both frequencies per million, so that a rare word is not a keyword by chance.
KEYWORD_SMOOTHING = 10


class Table(NamedTuple):
    header: list[str]
    rows: list[list[Any]]
    queries: Sequence[str] = ()  # that find each row's words


def _totals(size: int, parts: Iterable[tuple[Integers, Any]]) -> Integers:
    """From pairs of numbers and their weights."""
    totals = np.zeros(size, np.int64)
    for numbers, weights in parts:
        totals += np.bincount(numbers, weights, size).astype(np.int64)
    return totals


def _commonest(totals: Any, most: int, values: Sequence[str] | None = None) -> list[int]:
    """With `values`, only of those that have a letter or a digit."""
    used = np.flatnonzero(totals > 0)
    ordered = used[np.argsort(-totals[used], kind="stable")].tolist()
    return [n for n in ordered[: 2 * most + 200] if not values or any(map(str.isalnum, values[n]))][
        :most
    ]


def translations(search: Search, most: int) -> Table:
    """A match counts once in each translation, under all the lemmas that it is linked to."""
    lemmas, counts, matches = (
        search.corpus.terms["lemma"].values,
        Counter[tuple[str, str]](),
        Counter[str](),
    )
    for text, starts, ends in search.found:
        for own in search.corpus.pairings(text) if len(starts) else ():
            language, (a, b) = own.other.document.language, own.words.searchsorted([starts, ends])
            matches[language] += len(starts)
            single = own.other.values("lemma", own.other_words[a[b - a == 1]])
            for number, count in zip(*np.unique(single, return_counts=True), strict=True):
                counts[language, lemmas[number]] += int(count)
            counts[language, ""] += int((a == b).sum())
            linked, places = own.other.values("lemma", slice(None)), own.other_words
            for start, end in zip(a[b - a > 1].tolist(), b[b - a > 1].tolist(), strict=True):
                counts[
                    language,
                    " ".join(lemmas[linked[at]] for at in sorted(set(places[start:end].tolist()))),
                ] += 1
    rows = [
        [language, words or "—", count, round(100 * count / matches[language], 1)]
        for (language, words), count in counts.most_common(most)
        if count
    ]
    return Table(
        [gettext("Language"), gettext("Translation"), gettext("Matches"), "%"],
        sorted(rows, key=lambda row: row[0]),
    )


def senses(search: Search, most: int) -> Table:
    keys, inventory = search.corpus.terms["sense"].values, inventory_of(search.corpus.project)
    totals = _totals(
        len(keys), ((own.text.values("sense", words_of(own)), None) for own in search.found)
    )
    totals[0] = 0
    rows = [
        [keys[n], concept.gloss if (concept := inventory.concept(keys[n])) else "", int(totals[n])]
        for n in _commonest(totals, most)
    ]
    return Table(
        [gettext("Sense"), gettext("Gloss"), gettext("Words")],
        rows,
        [f"[sense={quoted(str(row[0]))}]" for row in rows],
    )


def works(search: Search, most: int) -> Table:
    rows = [
        [
            own.document.work.title,
            str(own.document),
            len(starts),
            round(1e6 * len(starts) / max(len(own.index), 1), 1),
        ]
        for own, starts, _ in search.found
    ]
    header = [
        gettext("Work"),
        gettext("Document"),
        gettext("Matches"),
        gettext("Per million words"),
    ]
    return Table(header, sorted(rows, key=lambda row: -float(row[3])))


def collocates(search: Search, most: int) -> Table:
    """logDice, by lemma, in the same sentence."""
    lemmas, near = search.corpus.terms["lemma"].values, []
    for found in search.found:
        text, starts, ends = found
        sentences, is_near = text.index.sentences_of(starts), np.zeros(len(text.index), bool)
        low, high = text.index.starts[sentences], text.index.starts[sentences + 1]
        for step in range(WINDOW):
            is_near[(starts - 1 - step)[starts - step > low]] = True
            is_near[(ends + step)[ends + step < high]] = True
        is_near[words_of(found)] = False
        near.append((text.values("lemma", is_near), None))
    together = _totals(len(lemmas), near)
    languages = {own.text.document.language for own in search.found if len(own.starts)}
    alone = _frequencies(
        search.corpus,
        [f.text for f in search.found if f.text.document.language in languages],
        "lemma",
    )
    dice = (
        2
        * together
        * (together >= FEWEST_TOGETHER)
        / (alone[: len(together)] + max(search.count, 1))
    )
    rows = [
        [lemmas[n], int(together[n]), int(alone[n]), round(14 + float(np.log2(dice[n])), 2)]
        for n in _commonest(dice, most, lemmas)
    ]
    header = [gettext("Lemma"), gettext("Together"), gettext("In all"), "logDice"]
    return Table(header, rows, [f"[lemma={quoted(str(row[0]))}]" for row in rows])


def dispersion(search: Search, most: int) -> Table:
    """The matches in each hundredth of each document."""
    rows = [
        [
            own.document.work.title,
            str(own.document),
            *np.bincount(starts * BINS // len(own.index), minlength=BINS).tolist(),
        ]
        for own, starts, _ in search.found
        if len(starts)
    ]
    return Table([gettext("Work"), gettext("Document"), *map(str, range(1, BINS + 1))], rows)


OF_MATCHES: dict[str, Callable[[Search, int], Table]] = {
    each.__name__: each for each in (translations, senses, works, collocates, dispersion)
}


def _frequencies(corpus: Corpus, texts: Sequence[Text], attribute: str, tag: str = "") -> Integers:
    size = len(corpus.terms[attribute].values)
    if not tag:
        return _totals(size, ((own.numbers[attribute], own.counts(attribute)) for own in texts))
    wanted = corpus.terms["tag"].among([tag])
    return _totals(
        size,
        (
            (own.values(attribute, wanted[own.numbers["tag"]][own.columns["tag"]]), None)
            for own in texts
        ),
    )


def _queries(attribute: str, rows: list[list[Any]]) -> list[str]:
    return [f"[{attribute}={quoted(row[0])}]" for row in rows]


def word_list(corpus: Corpus, texts: Sequence[Text], attribute: str, tag: str, most: int) -> Table:
    values, totals = corpus.terms[attribute].values, _frequencies(corpus, texts, attribute, tag)
    size = max(sum(len(each.index) for each in texts), 1)
    rows = [
        [values[n], int(totals[n]), round(1e6 * int(totals[n]) / size, 1)]
        for n in _commonest(totals, most, values)
    ]
    return Table(
        [attribute, gettext("Words"), gettext("Per million words")], rows, _queries(attribute, rows)
    )


def keywords(corpus: Corpus, texts: Sequence[Text], attribute: str, tag: str, most: int) -> Table:
    """Of these texts, against the project's others in their languages: Kilgarriff's ratio."""
    languages = {each.document.language for each in texts}
    rest = [each for code in languages for each in corpus.chosen(code) if each not in texts]
    if not rest:
        raise InputError(gettext_noop("Choose a work, to compare with the others in its language."))
    values, sizes = (
        corpus.terms[attribute].values,
        [sum(len(t.index) for t in own) for own in (texts, rest)],
    )
    own, other = (_frequencies(corpus, each, attribute, tag) for each in (texts, rest))
    ratios = (1e6 * own / sizes[0] + KEYWORD_SMOOTHING) / (
        1e6 * other[: len(own)] / sizes[1] + KEYWORD_SMOOTHING
    )
    best = _commonest(ratios * (ratios > 1), most, values)
    rows = [[values[n], int(own[n]), int(other[n]), round(float(ratios[n]), 1)] for n in best]
    return Table(
        [attribute, gettext("Here"), gettext("Elsewhere"), gettext("Ratio")],
        rows,
        _queries(attribute, rows),
    )


def coverage(corpus: Corpus, texts: Sequence[Text], *_: object) -> Table:
    """For each layer, the words that have a value, and those that people have reviewed."""
    header, rows = (
        [gettext("Work"), gettext("Document"), gettext("Sentences"), gettext("Words")],
        [],
    )
    for name in (*LAYERS, "links"):
        header += [str(layers()[name].label), gettext("reviewed")]
    for text in texts:
        columns = text.columns
        row = [text.document.work.title, str(text.document), len(columns["pk"]), len(text.index)]
        for doubts in (columns[f"doubt {name}"] for name in LAYERS):
            row += [
                int(np.count_nonzero(doubts != UNANNOTATED)),
                int(np.count_nonzero(doubts == REVIEWED)),
            ]
        is_linked = np.zeros(len(text.index), bool)
        for own in corpus.pairings(text):
            is_linked[own.words] = True
        reviewed = np.unique(columns["link word"][columns["link doubt"] == REVIEWED])
        rows.append([*row, int(is_linked.sum()), len(reviewed)])
    return Table(header, rows)


OF_TEXTS: dict[str, Callable[[Corpus, Sequence[Text], str, str, int], Table]] = {
    "coverage": coverage,
    "words": word_list,
    "keywords": keywords,
}
