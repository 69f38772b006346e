"""A word's roots and patterns as people see them."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagging.engine import roots
from tagging.engine.attributes import describe
from tagging.engine.hashing import Floats, Integers, numbered
from tagging.engine.wazn import patterns

VERB_TAGS = {"VERB", "AUX"}
ROOTLESS_TAGS = {"ADP", "CCONJ", "SCONJ", "DET", "PART", "PRON", "INTJ", "PUNCT", "SYM"}
NAME_TAGS = {"PROPN", "X"}
# How much less likely a verb's pattern is for what was tagged as none, and the reverse.
AGAINST_THE_TAG = 0.03


class Derivation(NamedTuple):
    root: str
    pattern: str
    probability: float


def _weights(
    matches: roots.Matches, entries: Integers, is_verb: NDArray[np.bool_] | bool
) -> Floats:
    agrees = roots.pattern_columns()[1][matches.patterns[entries]] == is_verb
    return (matches.weights[entries] * np.where(agrees, 1, AGAINST_THE_TAG)).astype(np.float32)


def best_derivations(
    matches: roots.Matches, words: Integers, tags: Sequence[str]
) -> tuple[list[str], list[str]]:
    """The roots and the patterns of some matched words, given their tags. Empty for none.

    Names and four-letter roots are mostly loans, and get only a root that is known to exist.
    """
    sizes = np.diff(matches.starts)[words]
    starts = np.append(0, sizes.cumsum())
    if not starts[-1]:
        return [""] * len(words), [""] * len(words)
    entries = np.arange(starts[-1]) + (matches.starts[words] - starts[:-1]).repeat(sizes)
    is_verb = np.array([tag in VERB_TAGS for tag in tags]).repeat(sizes)
    best = roots.heaviest(starts, _weights(matches, entries, is_verb))
    numbers, chosen = matches.roots[entries[best]], matches.patterns[entries[best]]
    columns = best >= 0, numbers, chosen, roots.base().root_weights[numbers] >= roots.ATTESTED
    found: tuple[list[str], list[str]] = [], []
    for tag, has_one, number, pattern, is_known in zip(
        tags, *(column.tolist() for column in columns), strict=True
    ):
        root = roots.root_text(number)
        is_likely = is_known or (len(root) == 3 and tag not in NAME_TAGS)
        is_given = has_one and is_likely and tag not in ROOTLESS_TAGS
        found[0].append(root if is_given else "")
        found[1].append(wazn_of(pattern) if is_given else "")
    return found


@cache
def wazn_of(pattern: int) -> str:
    return patterns()[pattern].wazn


def all_derivations(words: Sequence[str], tags: Sequence[str]) -> list[list[Derivation]]:
    """Every root and pattern that each word fits, likeliest first. A tag may be empty.

    >>> all_derivations(["انتقل"], [""])[0][0][:2]
    ('نقل', 'افتعل')
    """
    distinct, numbers = numbered(words)
    matches = describe(distinct, "ar").matches
    assert matches is not None

    @cache
    def ranked(word: int, tag: str) -> list[Derivation]:
        entries = np.arange(matches.starts[word], matches.starts[word + 1])
        weights = _weights(matches, entries, tag in VERB_TAGS) if tag else matches.weights[entries]
        found: dict[tuple[str, str], float] = {}
        for at in np.argsort(-weights, kind="stable"):
            root, pattern = int(matches.roots[entries[at]]), int(matches.patterns[entries[at]])
            key = roots.root_text(root), wazn_of(pattern)
            found.setdefault(key, float(weights[at]))
        return [Derivation(*key, weight / sum(found.values())) for key, weight in found.items()]

    return list(map(ranked, numbers.tolist(), tags))


def derivation_of(word: str, tag: str) -> tuple[str, str]:
    """The root and the pattern that the tagger gives to a word with this tag."""
    matches = describe([word], "ar").matches
    assert matches is not None
    (root,), (pattern,) = best_derivations(matches, np.zeros(1, np.int64), [tag])
    return root, pattern
