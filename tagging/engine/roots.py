"""All the patterns that an Arabic word fits, each with its root, ranked.

A word is taken to be made by choosing a stem, its affixes and a root, each by how common it is.
"""

import json
import lzma
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypedDict

import numpy as np
from numpy.typing import NDArray

from corpora.language.kernels import kernel
from tagging.engine.hashing import Floats, Integers, Letters, hashes
from tagging.engine.wazn import Pattern, patterns

FREQUENCIES = Path(__file__).with_name("data") / "roots.json.xz"

# Letter 0 is none. The radicals come first; a root has ء for every hamza.
_ALPHABET = " ءبتثجحخدذرزسشصضطظعغفقكلمنهوياة"
_RADICALS = _ALPHABET.index("ا")
_ALEF, _ALEF_WITH_HAMZA, _ANY = _RADICALS, len(_ALPHABET), 0
_FIRST_CODE, _CODES = 0x620, 0x30
_SPELLINGS = {"أ": _ALEF_WITH_HAMZA, "إ": _ALEF_WITH_HAMZA, "ؤ": 1, "ئ": 1, "ى": _RADICALS - 1}
_LONGEST_WORD = 14
# Sightings that are granted to what training never showed.
_UNSEEN_ROOT, _UNSEEN_QUADRILITERAL, _UNSEEN_PART = 0.02, 0.0005, 0.05
ATTESTED = 0.4  # the least weight of a root that training did show
# How much likelier a reading is if the word list gives the word that root.
_LISTED_ROOT_ODDS = 30.0
# How much less likely it is for each hamza that the word and the pattern disagree on.
_MISSPELT_HAMZA_ODDS = 0.15


class Frequencies(TypedDict):
    """Counts in a text, by root and by the two parts of a pattern."""

    roots: dict[str, float]
    parts: dict[str, float]


class Base(NamedTuple):
    """The patterns as a trie, in which a radical is a step on any consonant."""

    letter_of_code: Integers
    children: NDArray[np.int32]  # (nodes, letters); 0 for none
    ending_at: Integers  # (nodes + 1,): each node's range in `ordered`
    ordered: Integers  # patterns, by node
    radicals: Integers  # (patterns, 4): a place in the word from 1; else minus a letter
    hamzas: Integers  # (patterns,): a bit for each place that has an alef with hamza
    alefs: Integers  # (patterns,): a bit for each place that has a bare one
    pattern_weights: Floats
    root_weights: Floats  # by `root_number`


class Matches(NamedTuple):
    starts: Integers  # (words + 1,)
    patterns: Integers
    roots: Integers
    weights: Floats


def parts_of(pattern: Pattern) -> tuple[str, str]:
    """The stem and the affixes, as `Frequencies` names them."""
    kind = ("imperfect" if pattern.prefix else "perfect") if pattern.is_verb else "noun"
    stem = f"{kind} {pattern.sound_stem} {pattern.stem} {pattern.rivals[0]}"
    return stem, f"{kind} {pattern.prefix}-{pattern.ending}"


def root_number(root: str) -> int:
    return sum(_ALPHABET.index(letter) * _RADICALS**place for place, letter in enumerate(root))


@cache
def root_text(number: int) -> str:
    return "".join(_ALPHABET[number // _RADICALS**place % _RADICALS] for place in range(4)).strip()


def build_base(frequencies: Frequencies) -> Base:
    letter_of = {letter: number for number, letter in enumerate(_ALPHABET)} | _SPELLINGS
    steps = str.maketrans("1234أإئ", "    ااء")
    nodes, edges, ends, radicals, alefs = {"": 0}, [], [], [], []
    for pattern in patterns():
        shape = pattern.shape
        path = shape.translate(steps)
        for length in range(1, len(path) + 1) if path not in nodes else ():
            if path[:length] not in nodes:
                edges.append((nodes[path[: length - 1]], letter_of[path[length - 1]]))
                nodes[path[:length]] = len(nodes)
        ends.append(nodes[path])
        radicals.append(
            [shape.find(each) + 1 or -letter_of[each] for each in pattern.root.ljust(4)]
        )
        alefs.append(
            [sum(1 << at for at, own in enumerate(shape) if own in kind) for kind in ("أإ", "ا")]
        )
    children = np.zeros((len(nodes), len(_ALPHABET)), np.int32)
    children[tuple(np.array(edges).T)] = range(1, len(nodes))
    return Base(
        np.array([letter_of.get(chr(_FIRST_CODE + code), 0) for code in range(_CODES)]),
        children,
        np.sort(ends).searchsorted(np.arange(len(nodes) + 1)),
        np.argsort(ends, kind="stable"),
        np.array(radicals),
        np.array([hamzas for hamzas, _ in alefs]),
        np.array([plain for _, plain in alefs]),
        *_weights(frequencies),
    )


def _weights(frequencies: Frequencies) -> tuple[Floats, Floats]:
    """P(pattern), up to a factor, and P(root | the kind of root that the pattern needs)."""
    roots = np.full(_RADICALS**4, _UNSEEN_QUADRILITERAL, np.float32)
    roots[: _RADICALS**3] = _UNSEEN_ROOT
    for root, count in frequencies["roots"].items():
        roots[root_number(root)] += count
    # Axes: the fourth radical to the first.
    table = roots.reshape((_RADICALS,) * 4)

    @cache
    def fitting(root: str) -> float:
        if root == "122":
            return float(table[0].trace().sum())
        chosen = [
            slice(1, None) if each.isdigit() else _ALPHABET.index(each) for each in root.ljust(4)
        ]
        return float(table[tuple(reversed(chosen))].sum())

    counts = frequencies["parts"]
    kinds = {
        kind: sum(count for part, count in counts.items() if part.startswith(kind)) + 1
        for kind in ("perfect", "imperfect", "noun")
    }
    weights = [
        (counts.get(stem, 0) + _UNSEEN_PART)
        * (counts.get(affixes, 0) + _UNSEEN_PART)
        / kinds[stem.partition(" ")[0]]
        / sum(map(fitting, pattern.rivals))
        for pattern in patterns()
        for stem, affixes in [parts_of(pattern)]
    ]
    return np.array(weights, np.float32), roots


@cache
def base() -> Base:
    return build_base(json.loads(lzma.decompress(FREQUENCIES.read_bytes())))


@kernel
def _read_word(base: Base, codes: NDArray[np.uint32], word: Integers) -> int:
    """Fill `word` with letter numbers, آ as two. Its length, or 0 if it is no Arabic word."""
    length = 0
    for code in codes:
        if length >= _LONGEST_WORD or not _FIRST_CODE <= code < _FIRST_CODE + _CODES:
            return 0
        word[length] = base.letter_of_code[code - _FIRST_CODE]
        if code == 0x622:
            word[length], word[length + 1] = _ALEF_WITH_HAMZA, _ALEF
            length += 1
        if word[length] == 0:
            return 0
        length += 1
    return length


@kernel
def _root_and_weight(base: Base, pattern: int, word: Integers, length: int) -> tuple[int, float]:
    root, weight = 0, base.pattern_weights[pattern]
    for place in range(3, -1, -1):
        source = base.radicals[pattern, place]
        letter = word[source - 1] if source > 0 else -source
        if letter == _ALEF and (source == 1 or word[source - 2] != _ALEF_WITH_HAMZA):
            weight *= _MISSPELT_HAMZA_ODDS
        root = root * _RADICALS + (letter if letter < _RADICALS else 1)
    for place in range(length):
        expected = base.hamzas[pattern] if word[place] == _ALEF else base.alefs[pattern]
        if word[place] >= _ALEF and expected >> place & 1:
            weight *= _MISSPELT_HAMZA_ODDS
    return root, weight * base.root_weights[root]


@kernel
def _match(base: Base, letters: Letters, listed: Integers, room: int) -> Matches:
    """`room` is for so many matches. The last of `starts` says how many there were."""
    found = Matches(
        np.zeros(len(letters.starts), np.int64),
        np.empty(room, np.int64),
        np.empty(room, np.int64),
        np.empty(room, np.float32),
    )
    word, stack = np.empty(_LONGEST_WORD + 1, np.int64), np.empty((4 * _LONGEST_WORD, 2), np.int64)
    count = 0
    for index in range(len(listed)):
        codes = letters.codes[letters.starts[index] : letters.starts[index + 1]]
        length = _read_word(base, codes, word)
        stack[0, 0], stack[0, 1], height = 0, 0, int(length > 0)
        while height:
            height -= 1
            node, place = stack[height, 0], stack[height, 1]
            if place == length:
                for entry in range(base.ending_at[node], base.ending_at[node + 1]):
                    pattern = base.ordered[entry]
                    root, weight = _root_and_weight(base, pattern, word, length)
                    if count < room:
                        found.patterns[count], found.roots[count] = pattern, root
                        found.weights[count] = weight * (
                            _LISTED_ROOT_ODDS if root == listed[index] else 1
                        )
                    count += 1
                continue
            letter = _ALEF if word[place] == _ALEF_WITH_HAMZA else word[place]
            for step in (letter, _ANY):
                if base.children[node, step] and (step or letter <= _ALEF):
                    stack[height, 0], stack[height, 1] = base.children[node, step], place + 1
                    height += 1
        found.starts[index + 1] = count
    return found


def match(words: Letters, listed: Integers, own: Base | None = None) -> Matches:
    """`words` are bare. `listed` has the root that the word list gives each, or 0."""
    arguments = own or base(), words, listed
    found = _match(*arguments, 12 * len(listed))
    count = int(found.starts[-1])
    if count > len(found.roots):
        found = _match(*arguments, count)
    return Matches(found.starts, found.patterns[:count], found.roots[:count], found.weights[:count])


@kernel
def heaviest(starts: Integers, weights: Floats) -> Integers:
    """The place of the greatest weight in each range; -1 where there is none above zero."""
    best = np.full(len(starts) - 1, -1)
    for index in range(len(best)):
        most = 0.0
        for place in range(starts[index], starts[index + 1]):
            if weights[place] > most:
                best[index], most = place, weights[place]
    return best


@cache
def pattern_columns() -> tuple[Integers, NDArray[np.bool_]]:
    """For each pattern, the hash of its shape, and whether it is a verb's."""
    found = patterns()
    return hashes([each.shape for each in found]), np.array([each.is_verb for each in found])
