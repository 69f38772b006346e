"""What the sentence aligner knows about a possible bead: words, lengths and punctuation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex
from scipy import sparse

from corpora.alignment.engine.arrays import Floats, Integers, Rows, Singles, rows_of
from corpora.alignment.engine.band import Band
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
    "log length ratio",
    "same final punctuation",
    "question or exclamation on one side only",
    "opening quote or dash on one side only",
    "lower-case start inside",
    "unfinished sentence inside",
    "opening quote or dash inside",
    "lower-case start",
    "log length of an untranslated sentence",
    "log length of the shortest joined sentence",
    "paragraph starts on one side only",
    "chapter starts inside",
    "chapter starts on both sides",
)
FEATURE_COUNT = len(FEATURES)

# The columns of a text's cues.
LENGTH, ENDING, OPENS_SPEECH, STARTS_LOWER, STARTS_PARAGRAPH, STARTS_CHAPTER = range(6)
UNFINISHED, STATEMENT, QUESTION, EXCLAMATION = range(4)
_ENDINGS = (
    dict.fromkeys(".…。", STATEMENT)
    | dict.fromkeys("?؟？", QUESTION)
    | dict.fromkeys("!！", EXCLAMATION)
)
_SPEECH = regex.compile(r"""["'‘“„«»—–\-<]""")
_CLOSERS = "\"'’”»«)]>\xa0 "

# The chance that a word's best translation is there, in a bead that translates its sentence.
TRANSLATED = 0.7
# Beyond this, a length mismatch says nothing more.
LARGEST_MISMATCH = 4.0
# A product of likelihood ratios goes into its logarithm before it can overflow.
_LARGEST_PRODUCT = 1e100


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
    """(sentences, 6)"""
    rows = [
        (
            len(text) + 1,
            _ENDINGS.get(text.rstrip(_CLOSERS)[-1:], UNFINISHED),
            bool(_SPEECH.match(text)),
            text[:1].islower(),
            starts_paragraph,
            starts_chapter,
        )
        for text, _, starts_paragraph, starts_chapter in sentences
    ]
    return np.array(rows, float).reshape(-1, 6)


def weigh_side(
    cues: Floats, text: Numbered, other: Numbered, table: sparse.sparray, band: Band
) -> Side:
    """table: (own stems, the other's stems); band: as seen from this text."""
    table = sparse.csr_array(table)
    frequencies = np.bincount(other.words, minlength=table.shape[1]) / max(len(other.words), 1)
    by_chance = table @ frequencies
    trust = np.zeros(len(by_chance))
    np.maximum.at(trust, table.tocoo().row, TRANSLATED * table.data)
    trust *= by_chance > 0
    # A bead that holds sentence i may have started some sentences earlier.
    first = band.low[np.maximum(np.arange(len(cues)) - LONGEST_SIDE + 1, 0)]
    starts = np.concatenate([[0], np.cumsum(band.high[:-1] - first + 1)])
    ratios = span_ratios(
        text, other, rows_of(table), trust, by_chance, first, starts, len(frequencies)
    )
    return Side(cues, np.diff(text.offsets), ratios, first, starts)


@kernel
def span_ratios(
    text: Numbered,
    other: Numbered,
    table: Rows,
    trust: Floats,
    by_chance: Floats,
    first: Integers,
    starts: Integers,
    other_stems: int,
) -> Singles:
    """`Side.ratios`, under IBM model 1: a word is a translation, with chance `trust`, or random."""
    ratios = np.zeros((starts[-1], LONGEST_SIDE), np.float32)
    counts = np.zeros(other_stems)
    sentences = len(other.offsets) - 1
    for i in range(len(first)):
        words = text.words[text.offsets[i] : text.offsets[i + 1]]
        words = words[trust[words] > 0]
        spans = starts[i + 1] - starts[i]
        reach = min(spans + LONGEST_SIDE - 1, sentences - first[i])
        found = np.zeros((reach + 1, len(words)))  # running sums over the other's sentences
        for k in range(reach):
            start, end = other.offsets[first[i] + k], other.offsets[first[i] + k + 1]
            for position in range(start, end):
                counts[other.words[position]] += 1
            for w, word in enumerate(words):
                weight = 0.0
                for entry in range(table.offsets[word], table.offsets[word + 1]):
                    weight += table.values[entry] * counts[table.columns[entry]]
                found[k + 1, w] = found[k, w] + weight * trust[word] / by_chance[word]
            for position in range(start, end):
                counts[other.words[position]] = 0
        doubt = 1 - trust[words]
        for k in range(spans):
            for n in range(1, min(LONGEST_SIDE, reach - k) + 1):
                share = 1 / max(other.offsets[first[i] + k + n] - other.offsets[first[i] + k], 1)
                log, product = 0.0, 1.0
                for w in range(len(words)):
                    product *= doubt[w] + (found[k + n, w] - found[k, w]) * share
                    if not 1 / _LARGEST_PRODUCT < product < _LARGEST_PRODUCT:
                        log, product = log + np.log(product), 1.0
                ratios[starts[i] + k, n - 1] = log + np.log(product)
    return ratios


@kernel
def _add_side(out: Singles, side: Side, i: int, count: int, j: int, other_count: int) -> float:
    """Add the features of a bead's sentences i to i + count - 1. Returns their length."""
    evidence, worst, words, length, shortest = 0.0, np.inf, 1, 0.0, np.inf
    for k in range(i, i + count):
        ratio = side.ratios[side.starts[k] + j - side.first[k], other_count - 1]
        evidence += ratio
        worst = min(worst, ratio / np.sqrt(side.sizes[k] + 1))
        words += side.sizes[k]
        length += side.cues[k, LENGTH]
        shortest = min(shortest, side.cues[k, LENGTH])
        if k > i:
            out[10] += side.cues[k, STARTS_LOWER]
            out[11] += side.cues[k - 1, ENDING] == UNFINISHED
            out[12] += side.cues[k, OPENS_SPEECH]
            out[17] += side.cues[k, STARTS_CHAPTER]
    out[0] += evidence / 10
    out[1] += evidence / np.sqrt(words)
    out[2] += evidence / words
    out[13] += side.cues[i, STARTS_LOWER]
    if count > 1:
        out[3] += worst
        out[15] += np.log(shortest)
    return length


@kernel
def bead_features(
    band: Band, source: Side, target: Side, length_ratio: float, top: int, bottom: int
) -> Singles:
    """(nodes, shapes, features), in the order of FEATURES, for the rows top to bottom - 1."""
    nodes = band.starts[bottom] - band.starts[top]
    features = np.zeros((nodes, len(SHAPES), FEATURE_COUNT), np.float32)
    for i in range(top, bottom):
        for j in range(band.low[i], band.high[i] + 1):
            for shape in range(len(SHAPES)):
                if node_after(band, i, j, shape) < 0:
                    continue
                out = features[band.starts[i] - band.starts[top] + j - band.low[i], shape]
                a, b = SHAPES[shape, 0], SHAPES[shape, 1]
                if a == 0 or b == 0:
                    out[14] = np.log(source.cues[i, LENGTH] if a else target.cues[j, LENGTH])
                    continue
                expected = _add_side(out, source, i, a, j, b) * length_ratio
                length = _add_side(out, target, j, b, i, a)
                mismatch = abs(length - expected) / np.sqrt(5 * (length + expected))
                out[4] = np.log1p(mismatch)
                out[5] = min(mismatch, LARGEST_MISMATCH) ** 2 / LARGEST_MISMATCH
                out[6] = abs(np.log((length + 10) / (expected + 10)))
                ending, other_ending = (
                    source.cues[i + a - 1, ENDING],
                    target.cues[j + b - 1, ENDING],
                )
                out[7] = ending == other_ending
                out[8] = ending != other_ending and max(ending, other_ending) >= QUESTION
                out[9] = source.cues[i, OPENS_SPEECH] != target.cues[j, OPENS_SPEECH]
                out[16] = source.cues[i, STARTS_PARAGRAPH] != target.cues[j, STARTS_PARAGRAPH]
                out[18] = source.cues[i, STARTS_CHAPTER] * target.cues[j, STARTS_CHAPTER]
    return features
