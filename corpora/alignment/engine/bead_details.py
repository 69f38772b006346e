"""A closer look at the few beads that the linear model leaves in doubt.

These features need each word's place in the bead, and would cost too much for the whole band.
"""

from typing import NamedTuple

import numpy as np

from corpora.alignment.engine.arrays import Floats, Integers, Rows, Singles
from corpora.alignment.engine.vocabulary import Numbered
from corpora.language.kernels import kernel

DETAIL_COUNT = 22
EDGE_WORDS = 6
# A translation is expected within about this share of the bead from a word's own place.
SPREAD = 0.2
WORD, COMMA, PAUSE, QUOTE = range(4)
SIGN_KINDS = {",": COMMA, **dict.fromkeys(".;:!?—…()", PAUSE), **dict.fromkeys("\"'«»“”", QUOTE)}


class Lexis(NamedTuple):
    """One text's words, and their translations in the other. The arrays are by stem."""

    text: Numbered
    table: Rows
    trust: Floats  # the chance that the word's translation is in a bead that translates it
    by_chance: Floats  # the table weight that a random word of the other text gives it
    kinds: Integers


@kernel
def bead_details(own: Lexis, other: Lexis, spans: Integers) -> Singles:
    """(beads, DETAIL_COUNT), of one side. spans: (beads, 4), first and end of each side."""
    details = np.zeros((len(spans), DETAIL_COUNT), np.float32)
    last_at = np.full(len(other.kinds), -1, np.int64)
    for bead in range(len(spans)):
        first, end, other_first, other_end = spans[bead]
        start, other_start = own.text.offsets[first], other.text.offsets[other_first]
        words = own.text.words[start : own.text.offsets[end]]
        others = other.text.words[other_start : other.text.offsets[other_end]]
        out = details[bead]
        out[0], out[1], out[2] = end - first, end - first > 1, np.log1p(len(words))
        for word in words:
            if own.kinds[word] != WORD:
                out[2 + own.kinds[word]] += 1
        for k in range(3, 6):
            out[k] = np.log1p(out[k])
        if len(words) and len(others):
            evidence, places = word_evidence(own, words, others, last_at)
            bounds = own.text.offsets[first : end + 1] - start
            other_bounds = other.text.offsets[other_first : other_end + 1] - other_start
            _sum_up(out, evidence, places, bounds, other_bounds)
            _match_stops(out, bounds, other.kinds, others)
    return details


@kernel
def word_evidence(
    own: Lexis, words: Integers, others: Integers, last_at: Integers
) -> tuple[Floats, Integers]:
    """Each word's log likelihood ratio, by IBM model 2, and the place of its best translation.

    last_at: scratch space, by the other's stems; -1 before and after.
    """
    n, m = len(words), len(others)
    earlier = np.empty(m, np.int64)
    for j in range(m):
        earlier[j], last_at[others[j]] = last_at[others[j]], j
    evidence, places = np.zeros(n), np.full(n, -1, np.int64)
    spread = SPREAD + 1 / m
    for i in range(n):
        word, here = words[i], (i + 0.5) / n
        if own.trust[word] == 0:
            continue
        total, best = 0.0, 0.0
        for entry in range(own.table.offsets[word], own.table.offsets[word + 1]):
            j = last_at[own.table.columns[entry]]
            while j >= 0:
                weight = own.table.values[entry] / (1 + (((j + 0.5) / m - here) / spread) ** 2)
                total += weight
                if weight > best:
                    best, places[i] = weight, j
                j = earlier[j]
        lift = 0.0
        if total:
            lift = total / (
                m * spread * (np.arctan(here / spread) + np.arctan((1 - here) / spread))
            )
        evidence[i] = np.log(1 - own.trust[word] + own.trust[word] * lift / own.by_chance[word])
    for j in range(m):
        last_at[others[j]] = -1
    return evidence, places


@kernel
def _sum_up(
    out: Singles, evidence: Floats, places: Integers, bounds: Integers, other_bounds: Integers
) -> None:
    n, m = len(evidence), other_bounds[-1]
    total = evidence.sum()
    out[6], out[7], out[8] = total / 10, total / np.sqrt(n), total / n
    out[9], out[10] = evidence[:EDGE_WORDS].sum() / 3, evidence[max(n - EDGE_WORDS, 0) :].sum() / 3
    worst = np.inf
    for k in range(len(bounds) - 1):
        part = evidence[bounds[k] : bounds[k + 1]].sum() / np.sqrt(bounds[k + 1] - bounds[k] + 1)
        worst = min(worst, part)
        out[11] = part if k == 0 else out[11]
        out[12] = part
    out[13] = worst
    # A sentence too many at one end leaves a run of unmatched words there, and shifts the rest.
    first, last, shift, weight, crossing = n, -1, 0.0, 0.0, 0.0
    for i in range(n):
        if evidence[i] > 1:
            first, last = min(first, i), i
            shift += evidence[i] * ((places[i] + 0.5) / m - (i + 0.5) / n)
            weight += evidence[i]
            if len(bounds) > 2 and len(other_bounds) > 2:
                crossing += evidence[i] * ((i < bounds[1]) != (places[i] < other_bounds[1]))
    out[14], out[15] = np.log1p(first), np.log1p(n - 1 - last)
    out[16], out[17] = 5 * abs(shift) / (weight + 2), np.log1p(crossing)


@kernel
def _match_stops(out: Singles, bounds: Integers, other_kinds: Integers, others: Integers) -> None:
    """Where a sentence ends inside the bead, a translator who joined them left a pause."""
    m = len(others)
    for k in range(1, len(bounds) - 1):
        expected, pause, comma = bounds[k] * m / bounds[-1], 0.0, 0.0
        for j in range(1, m - 2):
            near = 1 / (1 + ((j + 1 - expected) / (1.5 + 0.08 * m)) ** 2)
            if other_kinds[others[j]] == PAUSE:
                pause = max(pause, near)
            elif other_kinds[others[j]] == COMMA:
                comma = max(comma, near)
        out[18] += pause
        out[19] += comma
        out[20] += 1 - max(pause, comma)
        out[21] = max(out[21], 1 - pause)
