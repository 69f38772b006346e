"""Chooses what goes into a queue."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from corpora.alignment.models import LETTERS, Alignment
from corpora.language.errors import InputError, gettext_noop
from corpora.projects.models import Project, User
from corpora.projects.permissions import Permission, require
from corpora.review import sample
from corpora.review.layers import layer_named
from corpora.review.models import Order, Queue
from corpora.review.queues import Place, create_queue
from corpora.review.resolution import Origin
from corpora.review.retraining import FEWEST_CHECKED
from corpora.search.corpus import Corpus, Text
from corpora.search.engine.matching import Flags, Integers
from corpora.search.engine.query import quoted
from corpora.search.indexing import REVIEWED, SURE, UNANNOTATED, UNSURE
from corpora.search.searching import Search, words_of
from corpora.texts.outputs import BEADS, LINKS, SENSES

# Until the check sample is this large, every fifth task of a least-confident queue is for it.
ENOUGH_CHECKED, CHECK_EVERY = 2 * FEWEST_CHECKED, 5


class _Pool(NamedTuple):
    """Columns for the items of one document, or of one pair."""

    sentences: Integers  # their ids
    words: Integers  # 0 for a whole sentence
    others: Integers  # the other document's id, or 0
    doubts: Any
    kinds: Integers  # items that are alike share a number; -1 for none
    is_check: Flags


def _pool(
    text: Text, sentences: Integers, doubts: Any, words: Any = 0, other: int = 0, kinds: Any = -1
) -> _Pool:
    columns, same = text.columns, np.ones(len(sentences), np.int64)
    is_check = sample.is_checked(
        text.document.number, columns["number"][sentences].astype(np.int64)
    )
    return _Pool(
        columns["pk"][sentences].astype(np.int64),
        words * same,
        other * same,
        doubts,
        kinds * same,
        is_check,
    )


def _word_pool(text: Text, layer: str, is_wanted: Flags, by_word: bool) -> _Pool:
    doubts = text.columns[f"doubt {layer}"].astype(float)
    is_open = doubts >= SURE if layer == SENSES else doubts != REVIEWED
    doubts[doubts == UNANNOTATED] = UNSURE
    words = np.flatnonzero(is_open & is_wanted)
    if by_word:
        kinds = text.values("lemma" if layer == SENSES else "word", words)
        return _pool(
            text,
            text.index.sentences_of(words),
            doubts[words],
            text.columns["id"][words].astype(np.int64),
            0,
            kinds,
        )
    sentences = np.unique(text.index.sentences_of(words))
    # The errors that can be expected for each word that has to be read.
    errors = np.add.reduceat(np.append(doubts**2 * is_open, 0), text.index.starts[:-1])
    return _pool(text, sentences, errors[sentences] / (text.columns["size"][sentences] + 5.0))


def _pair_pools(
    corpus: Corpus, text: Text, layer: str, is_wanted: Flags, other: str
) -> Iterator[_Pool]:
    wanted, columns = np.unique(text.index.sentences_of(np.flatnonzero(is_wanted))), text.columns
    for pairing in corpus.pairings(text):
        partner = pairing.other
        if other not in ("", partner.document.language):
            continue
        if layer == LINKS:
            # Links are decided from the older document, at the sentences in the same rows.
            first, second = sorted((text, partner), key=lambda each: each.document.pk)
            own = (
                wanted
                if first is text
                else np.flatnonzero(np.isin(pairing.other_rows, pairing.rows[wanted]))
            )
            rows = (first.columns["link document"] == second.document.pk) & (
                first.columns["link doubt"] > REVIEWED
            )
            homes = first.index.sentences_of(
                first.index.places_of(first.columns["link word"][rows].astype(np.int64))
            )
            errors = np.bincount(
                homes.clip(0), first.columns["link doubt"][rows] ** 2.0, len(first.columns["pk"])
            )
            own = own[errors[own] > 0]
            yield _pool(
                first, own, errors[own] / (first.columns["size"][own] + 5.0), 0, second.document.pk
            )
        elif alignment := Alignment.objects.filter(
            source__in=(pair := [text.document, partner.document]), target__in=pair
        ).first():
            sides = [text, partner][:: 1 if alignment.source_id == text.document.pk else -1]
            cuts, side = np.array(alignment.cuts), sides.index(text)
            beads = np.unique(cuts[:, side].searchsorted(columns["position"][wanted], "right") - 1)
            if is_wanted.all():
                beads = np.arange(len(cuts) - 1)
            unchecked = [LETTERS[Origin.MACHINE], LETTERS[Origin.GIVEN], "m"]
            beads = beads[np.isin(np.array(list(alignment.origins))[beads], unchecked)]
            for k, one_side in enumerate(sides):
                mine = beads[(cuts[beads + 1, 0] > cuts[beads, 0]) != k]
                firsts = (
                    one_side.columns["position"]
                    .searchsorted(cuts[mine, k])
                    .clip(max=len(one_side.columns["pk"]) - 1)
                )
                yield _pool(
                    one_side,
                    firsts,
                    1 - np.array(alignment.confidence)[mine],
                    0,
                    sides[1 - k].document.pk,
                )


def _wanted(
    corpus: Corpus, texts: list[Text], query: str, chapter: int | None
) -> Iterator[tuple[Text, Flags]]:
    found = Search(corpus, texts, query).found if query else [None] * len(texts)
    for text, matches in zip(texts, found, strict=True):
        is_wanted = np.full(len(text.index), matches is None)
        if matches:
            is_wanted[words_of(matches)] = True
        if chapter:
            starts = list(
                text.document.sentences.filter(starts_chapter=True).values_list(
                    "position", flat=True
                )
            )
            is_wanted &= (
                np.searchsorted(starts, text.columns["position"], "right") == chapter
            ).repeat(text.columns["size"])
        yield text, is_wanted


def _ranked(pool: _Pool, order: str, seed: int) -> Integers:
    if order == Order.TEXT:
        return np.arange(len(pool.doubts))
    shuffled = np.random.default_rng(seed).permutation(len(pool.doubts))
    if order == Order.RANDOM:
        return shuffled
    ranked = shuffled[np.argsort(-pool.doubts[shuffled], kind="stable")]
    # One answer teaches the model about all the words like it, so the rest of those come last.
    is_first = pool.kinds[ranked] < 0
    is_first[np.unique(pool.kinds[ranked], return_index=True)[1]] = True
    return np.concatenate([ranked[is_first], ranked[~is_first]])


def _places(pool: _Pool, ranked: Integers, is_check: bool = False) -> Iterator[Place]:
    seen = set()
    for at in ranked:
        sentence, word, other = (int(column[at]) for column in pool[:3])
        place = Place(sentence, (word or None), other or None, is_check)
        if place not in seen:
            seen.add(place)
            yield place


def _with_checks(places: list[Place], checks: Iterator[Place]) -> Iterator[Place]:
    for number, place in enumerate(places, 1):
        yield place
        if number % (CHECK_EVERY - 1) == 0:
            yield from islice(checks, 1)


def make_queue(
    user: User,
    project: Project,
    *,
    layer: str,
    size: int,
    order: str = Order.DOUBT,
    seed: int = 0,
    by_word: bool = False,
    checks: bool = True,
    lemma: str = "",
    q: str = "",
    chapter: int | None = None,
    other_language: str = "",
    filters: dict[str, Any],
    **fields: Any,
) -> Queue:
    require(user, Permission.MANAGE_REVIEW, project.pk)
    rules, corpus = layer_named(layer), Corpus(project)
    if not (rules.is_by_word or layer == BEADS):
        raise InputError(gettext_noop("This layer has nothing to review."))
    texts = corpus.chosen(**filters)
    if not rules.has_other_document:
        texts = [each for each in texts if each.document.language in rules.scopes(project.pk)]
    wanted = list(_wanted(corpus, texts, q or (lemma and f"[lemma={quoted(lemma)}%c]"), chapter))

    def pool(by_word: bool) -> _Pool:
        if rules.has_other_document:
            parts = [
                own
                for text, flags in wanted
                for own in _pair_pools(corpus, text, layer, flags, other_language)
            ]
        else:
            parts = [
                _word_pool(text, layer, flags, by_word or layer == SENSES) for text, flags in wanted
            ]
        if not parts:
            raise InputError(gettext_noop("Nothing there is left to review."))
        return _Pool(*map(np.concatenate, zip(*parts, strict=True)))

    found = pool(by_word)
    ranked, extra = _ranked(found, order, seed), iter(list[Place]())
    # What a model doubts would be an unfair test of it, so the check sample comes in at random.
    if order == Order.DOUBT and rules.methods and not (q or lemma) and not found.is_check.all():
        ranked, whole = ranked[~found.is_check[ranked]], pool(False) if by_word else found
        done = project.queues.filter(
            layer=layer, tasks__is_check=True, tasks__is_open=False
        ).count()
        mixed = _ranked(whole, Order.RANDOM, seed)
        needed = (
            max(ENOUGH_CHECKED - done, size // sample.ONE_IN // (10 if by_word else 1)) * checks
        )
        extra = islice(_places(whole, mixed[whole.is_check[mixed]], True), needed)
    places = islice(_with_checks(list(islice(_places(found, ranked), size)), extra), size)
    return create_queue(user, project, places, layer=layer, order=order, seed=seed, **fields)
