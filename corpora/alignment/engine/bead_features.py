"""What the sentence aligner knows about a possible bead: words, lengths and punctuation."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from corpora.alignment.engine.arrays import Floats, Integers, Singles
from corpora.alignment.engine.band import Band
from corpora.alignment.engine.bead_details import Lexis
from corpora.alignment.engine.lattice import LONGEST_SIDE, SHAPES, node_after
from corpora.alignment.engine.vocabulary import Numbered
from corpora.language.kernels import kernel

FEATURES = (
    "word evidence",
    "word evidence over root length",
    "word evidence per word",
    "word evidence of the worst sentence",
    "length mismatch",
    "length mismatch squared",
    "relative length difference",
    "same final punctuation",
    "question or exclamation on one side only",
    "opening quote or dash on one side only",
    "lower-case start inside",
    "unfinished sentence inside",
    "opening quote or dash inside",
    "lower-case start",
    "log length of an untranslated sentence",
    "log length of the shortest joined sentence",
    "lower-case start on both sides",
    "lower-case start inside on both sides",
    "paragraph starts on one side only",
    "chapter starts inside",
    "chapter starts on both sides",
)
FEATURE_COUNT = len(FEATURES)
LEARNT_FEATURES = FEATURES.index("paragraph starts on one side only")  # the rest are set

# The columns of a text's cues.
LENGTH, ENDING, OPENS_SPEECH, STARTS_LOWER, STARTS_PARAGRAPH, STARTS_CHAPTER, LOG_LENGTH = range(7)
UNFINISHED, STATEMENT, QUESTION, EXCLAMATION = range(4)
_ENDINGS = (
    dict.fromkeys(".…。", STATEMENT)
    | dict.fromkeys("?؟？", QUESTION)
    | dict.fromkeys("!！", EXCLAMATION)
)
_SPEECH = regex.compile(r"""["'‘“„«»—–\-<]""")
_CLOSERS = "\"'’”»«)]>\xa0 "

# Beyond this, a length mismatch says nothing more.
LARGEST_MISMATCH = 4.0
# A product of likelihood ratios goes into its logarithm before it can overflow.
_WORDS_PER_PRODUCT = 40


class SentenceToAlign(NamedTuple):
    text: str
    words: Sequence[str]  # lemmas, where there are any
    starts_paragraph: bool = False
    starts_chapter: bool = False


class Side(NamedTuple):
    """One text, with its evidence against the other.

    ratios[starts[i] + j - first[i], n - 1] is the log likelihood ratio of sentence i's words,
    given the n sentences of the other text that start at j.
    """

    cues: Floats
    sizes: Integers
    ratios: Singles
    first: Integers
    starts: Integers


def sentence_cues(sentences: Sequence[SentenceToAlign]) -> Floats:
    """(sentences, 7)"""
    rows = [
        (
            len(text) + 1,
            _ENDINGS.get(text.rstrip(_CLOSERS)[-1:], UNFINISHED),
            bool(_SPEECH.match(text)),
            text[:1].islower(),
            starts_paragraph,
            starts_chapter,
            math.log(len(text) + 1),
        )
        for text, _, starts_paragraph, starts_chapter in sentences
    ]
    return np.array(rows, float).reshape(-1, 7)


def weigh_side(cues: Floats, own: Lexis, other: Lexis, band: Band) -> Side:
    """band: as seen from this text."""
    # A bead that holds sentence i may have started some sentences earlier.
    first = band.low[np.maximum(np.arange(len(cues)) - LONGEST_SIDE + 1, 0)]
    starts = np.concatenate([[0], np.cumsum(band.high[:-1] - first + 1)])
    ratios = span_ratios(own, other.text, len(other.kinds), first, starts)
    return Side(cues, np.diff(own.text.offsets), ratios, first, starts)


@kernel
def span_ratios(
    own: Lexis, other: Numbered, other_stems: int, first: Integers, starts: Integers
) -> Singles:
    """`Side.ratios`, under IBM model 1: a word is a translation, with chance `trust`, or random."""
    text, table, trust, by_chance, _ = own
    ratios = np.zeros((starts[-1], LONGEST_SIDE), np.float32)
    head, chained = np.full(other_stems, -1, np.int64), np.empty((256, 3), np.int64)
    sentences = len(other.offsets) - 1
    for i in range(len(first)):
        words = text.words[text.offsets[i] : text.offsets[i + 1]]
        words = words[trust[words] > 0]
        spans = starts[i + 1] - starts[i]
        reach = min(spans + LONGEST_SIDE - 1, sentences - first[i])
        found = np.zeros((reach + 1, len(words)))  # running sums over the other's sentences
        # Chain this sentence's table entries by the other's stem, so each of its words is one look.
        count = 0
        for w, word in enumerate(words):
            for entry in range(table.offsets[word], table.offsets[word + 1]):
                if count == len(chained):
                    chained = np.concatenate((chained, chained))
                stem = table.columns[entry]
                chained[count, 0], chained[count, 1], chained[count, 2] = w, entry, head[stem]
                head[stem], count = count, count + 1
        for k in range(reach):
            for w in range(len(words)):
                found[k + 1, w] = found[k, w]
            for position in range(other.offsets[first[i] + k], other.offsets[first[i] + k + 1]):
                link = head[other.words[position]]
                while link >= 0:
                    found[k + 1, chained[link, 0]] += table.values[chained[link, 1]]
                    link = chained[link, 2]
        for link in range(count):
            head[table.columns[chained[link, 1]]] = -1
        doubt, gain = 1 - trust[words], trust[words] / by_chance[words]
        for k in range(spans):
            for n in range(1, min(LONGEST_SIDE, reach - k) + 1):
                share = 1 / max(other.offsets[first[i] + k + n] - other.offsets[first[i] + k], 1)
                log = 0.0
                for start in range(0, len(words), _WORDS_PER_PRODUCT):
                    product = 1.0
                    for w in range(start, min(start + _WORDS_PER_PRODUCT, len(words))):
                        product *= doubt[w] + (found[k + n, w] - found[k, w]) * gain[w] * share
                    log += np.log(product)
                ratios[starts[i] + k, n - 1] = log
    return ratios


@kernel
def _add_side(out: Singles, side: Side, i: int, count: int, j: int, other_count: int) -> float:
    """Add the features of a bead's sentences i to i + count - 1. Returns their length."""
    evidence, worst, words, length, shortest = 0.0, np.inf, 1, 0.0, np.inf
    for k in range(i, i + count):
        ratio = side.ratios[side.starts[k] + j - side.first[k], other_count - 1]
        evidence += ratio
        words += side.sizes[k]
        length += side.cues[k, LENGTH]
        if count > 1:
            worst = min(worst, ratio / np.sqrt(side.sizes[k] + 1))
            shortest = min(shortest, side.cues[k, LOG_LENGTH])
        if k > i:
            out[10] += side.cues[k, STARTS_LOWER]
            out[11] += side.cues[k - 1, ENDING] == UNFINISHED
            out[12] += side.cues[k, OPENS_SPEECH]
            out[19] += side.cues[k, STARTS_CHAPTER]
    out[0] += evidence / 10
    out[1] += evidence / np.sqrt(words)
    out[2] += evidence / words
    out[13] += side.cues[i, STARTS_LOWER]
    if count > 1:
        out[3] += worst
        out[15] += shortest
    return length


@kernel
def bead_features(
    band: Band, source: Side, target: Side, length_ratio: float, cuts: Integers
) -> Singles:
    """(cuts, shapes, features), in the order of FEATURES, of the beads that start at the cuts."""
    features = np.zeros((len(cuts), len(SHAPES), FEATURE_COUNT), np.float32)
    for node in range(len(cuts)):
        i, j = cuts[node, 0], cuts[node, 1]
        for shape in range(len(SHAPES)):
            if node_after(band, i, j, shape) < 0:
                continue
            out, a, b = features[node, shape], SHAPES[shape, 0], SHAPES[shape, 1]
            if a == 0 or b == 0:
                out[14] = source.cues[i, LOG_LENGTH] if a else target.cues[j, LOG_LENGTH]
                continue
            expected = _add_side(out, source, i, a, j, b) * length_ratio
            inside = out[10]
            length = _add_side(out, target, j, b, i, a)
            out[16], out[17] = out[13] == 2, min(inside, out[10] - inside)
            mismatch = abs(length - expected) / np.sqrt(5 * (length + expected))
            out[4] = np.sqrt(mismatch)
            out[5] = min(mismatch, LARGEST_MISMATCH) ** 2 / LARGEST_MISMATCH
            out[6] = 2 * abs(length - expected) / (length + expected + 20)
            ending, other_ending = source.cues[i + a - 1, ENDING], target.cues[j + b - 1, ENDING]
            out[7] = ending == other_ending
            out[8] = ending != other_ending and max(ending, other_ending) >= QUESTION
            out[9] = source.cues[i, OPENS_SPEECH] != target.cues[j, OPENS_SPEECH]
            out[18] = source.cues[i, STARTS_PARAGRAPH] != target.cues[j, STARTS_PARAGRAPH]
            out[20] = source.cues[i, STARTS_CHAPTER] * target.cues[j, STARTS_CHAPTER]
    return features
