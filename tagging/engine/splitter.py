"""Splits tokens into words (du, dámelo, don't, وبكتابه): a perceptron ranks each one's readings."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpora.language.folding import all_bare, bare
from corpora.language.kernels import kernel
from corpora.language.values import TaggedToken
from tagging.engine.attributes import A, describe
from tagging.engine.clitics import Reader, Reading, Rules, learn_rules, reading_of, spelt_out
from tagging.engine.hashing import Floats, Integers, combined, hashes, numbered, starts_of
from tagging.engine.seen import Seen, Sightings, fill_in
from tagging.engine.text import Sentences
from tagging.engine.weights import (
    OFFSETS,
    Packed,
    Weights,
    add_up,
    averaged,
    dropout_masks,
    features_at,
    new_weights,
    templates,
    totals_of,
    unpack,
    update,
)

# Offset 0 is a reading's stem, and -2 its whole token; -1 and +1 are the tokens around it.
TEMPLATES = [
    *("AFFIXES", "KEY", "KEY AFFIXES", "KEY PROCLITICS", "KEY ENCLITICS", "LEMMA", "STEM"),
    *("SEEN_TAGS", "SEEN_TAGS PROCLITICS", "SEEN_TAGS ENCLITICS", "SEEN_TAGS-2 AFFIXES"),
    *("SEEN_STEM_TAGS", "LEMMA_PARTS OWN_PARTS", "STEM_PARTS", "PROBES"),
    *("LEMMA_PARTS PROCLITICS", "LEMMA_PARTS ENCLITICS", "LEMMA_PARTS-2 AFFIXES"),
    *("PATTERN", "PATTERN PROCLITICS", "PATTERN ENCLITICS", "ROOTEDNESS", "SKELETON"),
    *("PREFIX1 PROCLITICS", "PREFIX2 PROCLITICS", "PREFIX3 PROCLITICS", "PREFIX2 ENCLITICS"),
    *("SUFFIX1 ENCLITICS", "SUFFIX2 ENCLITICS", "SUFFIX3 ENCLITICS", "LENGTH AFFIXES"),
    *("KEY-1 AFFIXES", "KEY+1 AFFIXES", "SEEN_TAGS-1 AFFIXES", "SEEN_TAGS+1 AFFIXES"),
    *("KEY-1 KEY", "KEY KEY+1", "SEEN_TAGS-1 KEY", "SHAPE-2 AFFIXES"),
]
EPOCHS = 4
STEP = 2
MARGIN = 40
DROPOUT = 0.15
LEAST_WEIGHT = 1.5
_WITHOUT_HAMZA = str.maketrans("أإآ", "ااا")


class SplitterModel(NamedTuple):
    rules: Rules
    # How the training text writes a stem once it stands alone, by reading and then by stem:
    # PADT restores the hamza of واضاف.
    spellings: dict[str, str]
    packed: Packed
    seen: Seen


class Options(NamedTuple):
    """All the readings of a text's tokens."""

    tokens: Integers  # each one's place among the distinct ones
    starts: Integers  # (sentences + 1,)
    firsts: Integers  # (distinct + 1,): where each one's readings start. The first is the whole
    table: Integers  # (readings, attributes)


def _options(
    sentences: Sentences, reader: Reader, language: str
) -> tuple[list[str], list[Reading], Options]:
    distinct, tokens = numbered(list(chain.from_iterable(sentences)))
    plain = all_bare(distinct)
    by_token = reader.readings(plain)
    readings, firsts = list(chain.from_iterable(by_token)), starts_of(by_token)
    before, stems, after = map(list, zip(*readings, strict=True)) if readings else ([], [], [])
    for first, whole in zip(firsts.tolist(), plain, strict=False):
        stems[first] = whole  # with its capitals
    distinct_stems, rows = numbered(stems)
    table = describe(distinct_stems, language, respell=False).table[rows]
    for column, clitics in ((A.PROCLITICS, before), (A.ENCLITICS, after)):
        table[:, column] = hashes(clitics)
    table[:, A.AFFIXES] = combined(table[:, A.PROCLITICS], table[:, A.ENCLITICS])
    return distinct, readings, Options(tokens, starts_of(sentences), firsts, table)


class Choices(NamedTuple):
    """The tokens that have several readings. Each reading has a line."""

    places: Integers  # in the text
    bounds: Integers  # (places + 1,): where each one's lines start
    readings: Integers  # (lines,)
    features: NDArray[np.uint32]  # (lines, templates)


@kernel
def _choices(templates: Integers, options: Options, first: int, last: int) -> Choices:
    """In the sentences from `first` to before `last`."""
    tokens, starts, firsts = options.tokens, options.starts, options.firsts
    own = tokens[starts[first] : starts[last]]
    sizes = firsts[own + 1] - firsts[own]
    places = np.flatnonzero(sizes > 1)
    bounds = np.zeros(len(places) + 1, np.int64)
    bounds[1:] = sizes[places].cumsum()
    places += starts[first]
    found, window = np.empty((bounds[-1], len(templates)), np.uint32), np.full(5, -1)
    sentence, readings = first, np.empty(bounds[-1], np.int64)
    for index, t in enumerate(places):
        while t >= starts[sentence + 1]:
            sentence += 1
        window[0] = firsts[tokens[t]]
        window[1] = firsts[tokens[t - 1]] if t > starts[sentence] else -1
        window[3] = firsts[tokens[t + 1]] if t + 1 < starts[sentence + 1] else -1
        for line in range(bounds[index], bounds[index + 1]):
            readings[line] = window[2] = window[0] + line - bounds[index]
            features_at(templates, options.table, window, found[line])
    return Choices(places, bounds, readings, found)


@kernel
def _epoch(
    weights: Weights,
    sums: Floats,
    features: NDArray[np.uint32],
    examples: Integers,
    denied: Integers,
    first_step: int,
) -> None:
    """examples: (tokens, 3): the first of its readings' lines, their end, and the right one."""
    for index in range(len(examples)):
        start, end, right = examples[index, 0], examples[index, 1], examples[index, 2]
        scores = add_up(weights, features[start:end], np.full(end - start, denied[index]))[:, 0]
        scores[right - start] -= MARGIN
        guess = start + scores.argmax()
        for column in range(features.shape[1] if guess != right else 0):
            if not denied[index] >> column & 1:
                update(weights, sums, features[right, column], 0, STEP, first_step + index)
                update(weights, sums, features[guess, column], 0, -STEP, first_step + index)


def train(
    sentences: Sequence[Sequence[TaggedToken]], language: str, sightings: Sightings
) -> SplitterModel:
    tokens = list(chain.from_iterable(sentences))
    rules, used = learn_rules(tokens, language), templates(TEMPLATES)
    written = [[token.written for token in sentence] for sentence in sentences]
    _, readings, options = _options(written, Reader(rules, language), language)
    right, spellings = _right_readings(tokens, readings, options)
    if not any(len(sentence[-1].words) > 1 for sentence in sentences if sentence):
        right[_last_tokens(options)] = -1
    parts, examples, lines = [], [], 0
    for first, last, seen in sightings.folds():
        _fill_in_seen(options, first, last, seen)
        places, bounds, _, features = _choices(used, options, first, last)
        spans = lines + np.column_stack([bounds[:-1], bounds[1:], bounds[:-1] + right[places]])
        examples.append(spans[right[places] >= 0])
        parts.append(features)
        lines += len(features)
    features, spans = np.concatenate(parts), np.concatenate(examples)
    weights, random = new_weights(features.size, 1), np.random.default_rng(0)
    sums = np.zeros((len(weights.rows), 1), np.float32)
    for epoch in range(EPOCHS):
        denied = dropout_masks(random, len(spans), DROPOUT)
        _epoch(weights, sums, features, random.permutation(spans), denied, epoch * len(spans))
    packed = averaged(weights, sums, EPOCHS * len(spans), used, LEAST_WEIGHT)
    return SplitterModel(rules, spellings, packed, sightings.seen())


def _last_tokens(options: Options) -> NDArray[np.bool_]:
    """Each sentence's last token, and its copies in that sentence.

    Some conversions of PADT lose that token's split, and repeat it for each of its words. They
    must not teach that a heading's last word has no clitics.
    """
    ends = options.starts[1:].repeat(np.diff(options.starts))
    is_last: NDArray[np.bool_] = options.tokens == options.tokens[ends - 1]
    return is_last


def _right_readings(
    tokens: Sequence[TaggedToken], readings: Sequence[Reading], options: Options
) -> tuple[Integers, dict[str, str]]:
    """Which of its readings each token has, or -1 if none; and the spellings of their stems."""
    firsts, right = options.firsts.tolist(), np.zeros(len(tokens), np.int64)
    occurrences = defaultdict(list)
    for place, token in enumerate(tokens):
        if len(token.words) > 1:
            occurrences[token].append(place)
    written: dict[str, Counter[str]] = defaultdict(Counter)
    for token, places in occurrences.items():
        own, wanted = options.tokens[places[0]], reading_of(token)
        offered = readings[firsts[own] : firsts[own + 1]]
        keys = list(map(spelt_out, offered))
        right[places] = choice = keys.index(key) if (key := spelt_out(wanted)) in keys else -1
        if choice >= 0:
            stem = bare(token.words[len(offered[choice][0].split())].form).lower()
            for name in ("\t".join(offered[choice]), offered[choice][1]):
                written[name][stem] += len(places)
    usual = {name: max(counts, key=counts.__getitem__) for name, counts in written.items()}
    if any(name != stem and name == stem.translate(_WITHOUT_HAMZA) for name, stem in usual.items()):
        forms = Counter(all_bare([word.form for token in tokens for word in token.words]))
        for form in sorted(
            forms, key=lambda own: (own == own.translate(_WITHOUT_HAMZA), -forms[own])
        ):
            usual.setdefault(form.translate(_WITHOUT_HAMZA), form)

    def is_news(name: str) -> bool:
        return usual[name] != (usual[name.split("\t")[1]] if "\t" in name else name)

    return right, {name: stem for name, stem in usual.items() if is_news(name)}


def _fill_in_seen(options: Options, first: int, last: int, seen: Seen) -> None:
    """For the readings of the tokens in some sentences."""
    is_used = np.zeros(len(options.firsts) - 1, bool)
    is_used[options.tokens[options.starts[first] : options.starts[last]]] = True
    rows = is_used.repeat(np.diff(options.firsts))
    own = options.table[rows]
    fill_in(own, seen)
    options.table[rows] = own


@kernel
def _best(scores: NDArray[np.int32], bounds: Integers) -> Integers:
    best = np.empty(len(bounds) - 1, np.int64)
    for index in range(len(best)):
        best[index] = scores[bounds[index] : bounds[index + 1]].argmax()
    return best


class Splitter:
    def __init__(self, model: SplitterModel, language: str) -> None:
        self._model, self._language = model, language
        self._reader = Reader(model.rules, language)

    @cached_property
    def _weights(self) -> Weights:
        return unpack(self._model.packed)

    def _choose(self, options: Options) -> Integers:
        """Each token's reading."""
        fill_in(options.table, self._model.seen)
        used, each = self._model.packed.templates, np.arange(len(options.firsts))
        looks_around = (abs(used[:, OFFSETS]) == 1).any(axis=1)
        # What a reading says by itself is the same wherever it stands.
        alone = _choices(
            used[~looks_around], options._replace(tokens=each[:-1], starts=each), 0, len(each) - 1
        )
        own = np.zeros(len(options.table), np.int32)
        own[alone.readings] = totals_of(self._weights, alone.features)[:, 0]
        found = _choices(used[looks_around], options, 0, len(options.starts) - 1)
        scores = own[found.readings] + totals_of(self._weights, found.features)[:, 0]
        chosen: Integers = options.firsts[options.tokens]
        chosen[found.places] += _best(scores, found.bounds)
        return chosen

    def split(self, sentences: Sentences) -> list[list[tuple[str, ...]]]:
        """The words of each token of each sentence."""
        distinct, readings, options = _options(sentences, self._reader, self._language)
        chosen = self._choose(options)
        used, numbers = np.unique(chosen, return_inverse=True)
        owners = options.firsts.searchsorted(used, "right") - 1
        words = [
            _as_words(distinct[owner], readings[reading], self._model.spellings)
            for owner, reading in zip(owners.tolist(), used.tolist(), strict=True)
        ]
        each = map(words.__getitem__, numbers.tolist())
        return [list(islice(each, len(sentence))) for sentence in sentences]


def _as_words(token: str, reading: Reading, spellings: Mapping[str, str]) -> tuple[str, ...]:
    """With the token's capitals and apostrophes; a whole token as it was written."""
    if not (reading[0] or reading[2]):
        return (token,)
    stem = spellings.get("\t".join(reading)) or spellings.get(reading[1], reading[1])
    forms = (*reading[0].split(), stem, *reading[2].split())
    if token == token.lower() and "’" not in token:
        return forms
    if "".join(forms) == token.lower().replace("’", "'") and len(token) == len(token.lower()):
        letters = iter(token)
        return tuple("".join(islice(letters, len(form))) for form in forms)
    if token.isupper():
        return tuple(form.upper() for form in forms)
    return (forms[0].capitalize() if token[0].isupper() else forms[0], *forms[1:])
