"""A trained tagger's report, as its page and the API show it."""

from collections import Counter
from typing import Any, NamedTuple

from corpora.jobs.models import TrainedModel
from corpora.texts.outputs import XPOS
from tagging.methods import HMM, HMM_PATTERNS
from tagging.tag_sets import current_tags

MOST_DRAWN = 60
CELL, MARGIN = 24, 90


class Accuracy(NamedTuple):
    words: int
    unknown_words: int
    overall: float
    known: float | None
    unknown: float | None

    @property
    def error(self) -> float:
        return 1 - self.overall


def _accuracy(known: int, known_right: int, unknown: int, unknown_right: int) -> Accuracy:
    return Accuracy(
        known + unknown,
        unknown,
        (known_right + unknown_right) / (known + unknown),
        known_right / known if known else None,
        unknown_right / unknown if unknown else None,
    )


class Report(NamedTuple):
    accuracy: Accuracy
    paper: dict[str, Accuracy]
    errors_cut: float | None
    confusions: list[tuple[str, str, int]]
    curve: list[tuple[int, float]]


def report_of(model: TrainedModel) -> Report | None:
    found = model.about["assessment"]
    if not found:
        return None
    tags = current_tags(model.project_id, model.scope) if model.layer == XPOS else {}
    confusions = Counter[tuple[str, str]]()
    for *pair, count in found["confusions"]:
        gold, guess = (tags[int(each)].code if tags else each for each in pair)
        confusions[gold, guess] += count
    paper = {name: _accuracy(**found["tallies"][name]) for name in (HMM, HMM_PATTERNS)}
    return Report(
        _accuracy(**found["tallies"]["model"]),
        paper,
        1 - paper[HMM_PATTERNS].error / paper[HMM].error if paper[HMM].error else None,
        [(*pair, count) for pair, count in confusions.most_common()],
        found["curve"],
    )


def matrix(confusions: list[tuple[str, str, int]]) -> dict[str, Any]:
    """The picture: a row for each right tag, shaded by the share that each guess got of it."""
    totals = Counter[str]()
    for gold, guess, count in confusions:
        totals.update({guess: 0} | {gold: count})
    places = {tag: MARGIN + CELL * at for at, (tag, _) in enumerate(totals.most_common(MOST_DRAWN))}
    cells = [
        {
            **{"x": places[guess], "y": places[gold], "gold": gold, "guess": guess, "count": count},
            # The root keeps a rare confusion visible.
            "shade": round(0.06 + 0.5 * (count / totals[gold]) ** 0.5, 2),
        }
        for gold, guess, count in confusions
        if gold in places and guess in places
    ]
    inner = CELL * len(places)
    return {"places": places, "cells": cells, "inner": inner, "size": MARGIN + inner + 1}
