"""The tags that the training text gave to a word, and to its stem."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagging.engine.attributes import A
from tagging.engine.hashing import Integers, combined, places
from tagging.engine.text import UNTAGGED, Text

# While training, each stretch of the text sees only what the others hold, as new text will.
FOLDS = 10
# A tag with less than this share of a word's occurrences is taken for a slip.
LEAST_SHARE = 0.04
COLUMNS = {A.KEY: A.SEEN_TAGS, A.STEM: A.SEEN_STEM_TAGS}


class Seen(NamedTuple):
    keys: NDArray[np.int32]  # ordered; see `_keys`
    classes: NDArray[np.int32]  # a hash of each one's tags, and of which is the commonest


NOTHING_SEEN = Seen(np.zeros(0, np.int32), np.zeros(0, np.int32))


def _keys(table: Integers) -> NDArray[np.int32]:
    """(words, COLUMNS)"""
    return np.column_stack([combined(table[:, key] + key) for key in COLUMNS]).astype(np.int32)


def fill_in(table: Integers, *seen: Seen) -> None:
    """Each word gets its class from the first of `seen` that has one, or else 0."""
    keys = _keys(table).ravel()
    found = np.zeros(len(keys), np.int32)
    for own in seen:
        found = np.where(found, found, np.append(own.classes, 0)[places(own.keys, keys)])
    table[:, list(COLUMNS.values())] = found.reshape(-1, len(COLUMNS))


def merged(seen: Sequence[Seen]) -> Seen:
    keys, firsts = np.unique(np.concatenate([each.keys for each in seen]), return_index=True)
    return Seen(keys, np.concatenate([each.classes for each in seen])[firsts])


class Sightings:
    """A training text's words with their tags."""

    def __init__(self, text: Text, gold: Integers) -> None:
        is_tagged = gold != UNTAGGED
        self._tagged_before = np.append(0, is_tagged.cumsum())[text.starts]
        width = int(gold.max()) + 1
        occurring, self._occurrences = np.unique(
            text.words[is_tagged] * width + gold[is_tagged], return_inverse=True
        )
        words, tags = np.divmod(occurring, width)
        keyed = _keys(text.description.table)[words].astype(np.int64) * width + tags[:, None]
        pairs, self._pairs_of = np.unique(keyed.ravel(), return_inverse=True)
        keys, tags = np.divmod(pairs, width)
        self._tag_hashes = combined(tags + 1)
        self._keys, self._firsts = np.unique(keys.astype(np.int32), return_index=True)

    def seen(self, first: int = 0, last: int = 0) -> Seen:
        """In all the sentences but those from `first` to before `last`."""
        start, end = self._tagged_before[[first, last]]
        kept = np.bincount(self._occurrences)
        kept -= np.bincount(self._occurrences[start:end], minlength=len(kept))
        counts = np.bincount(self._pairs_of, kept.repeat(len(COLUMNS)))
        totals = np.add.reduceat(counts, self._firsts)
        shares = counts / np.maximum(totals, 1).repeat(np.diff(self._firsts, append=len(counts)))
        standing = (shares > LEAST_SHARE).astype(np.int64) + (shares > 0.5)
        classes = np.add.reduceat(self._tag_hashes * standing, self._firsts) * (2 + (totals > 1))
        return Seen(self._keys, (classes >> 32).astype(np.int32))

    def folds(self) -> Iterator[tuple[int, int, Seen]]:
        """Each fold's first sentence, its end, and what the others hold."""
        cuts = np.linspace(0, len(self._tagged_before) - 1, FOLDS + 1).astype(int)
        for first, last in pairwise(np.unique(cuts).tolist()):
            yield first, last, self.seen(first, last)
