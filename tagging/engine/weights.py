"""A linear model's weights, in a hash table from features to rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpora.language.kernels import LANES, add_lanes, kernel
from tagging.engine.attributes import Attribute
from tagging.engine.hashing import Floats, Integers, mix

PARTS = 3
OFFSETS, ATTRIBUTES = slice(1, 1 + PARTS), slice(1 + PARTS, None)
MOST_TEMPLATES = 63  # a bit for each
_DISTINCT_MASKS = 1024
MOST_FEATURES = 1 << 20
MOST_WEIGHTS = 1 << 27
_LOW_HALF = 0xFFFFFFFF


class Weights(NamedTuple):
    slots: Integers  # a feature in the high half and its row in the low; 0 if empty
    rows: NDArray[
        np.int16
    ]  # (room, classes in whole LANES); row 0 is for features that have none, and stays 0
    used: Integers  # (1,): how many rows


class Packed(NamedTuple):
    """Weights as they are stored."""

    templates: Integers
    features: NDArray[np.uint32]
    rows: NDArray[np.int16]  # (features, classes)


def templates(written: Sequence[str]) -> Integers:
    """From lines like "KEY-1 SUFFIX2": the word before, together with this one's ending.

    A template's row has its number, then PARTS offsets, then PARTS attributes.
    """
    table = np.zeros((len(written), 1 + 2 * PARTS), np.int64)
    table[:, 0] = range(1, len(written) + 1)
    for row, line in zip(table, written, strict=True):
        for part, name in enumerate(line.split()):
            attribute, offset = (name[:-2], name[-2:]) if name[-2] in "+-" else (name, "0")
            row[OFFSETS][part], row[ATTRIBUTES][part] = int(offset), Attribute[attribute]
    return table


def new_weights(room: int, classes: int) -> Weights:
    """Rows that are never written take no memory."""
    width = -(-classes // LANES) * LANES
    room = min(room + 2, MOST_FEATURES, MOST_WEIGHTS // width)
    slots = np.zeros(2 << (room - 1).bit_length(), np.int64)
    return Weights(slots, np.zeros((room, width), np.int16), np.ones(1, np.int64))


def unpack(packed: Packed, spare_rows: int = 0) -> Weights:
    classes = packed.rows.shape[1]
    weights = new_weights(2 * len(packed.features) + spare_rows, classes)
    rows = _rows_for(weights, packed.features)
    weights.rows[rows, :classes] = packed.rows
    weights.rows[0] = 0
    return weights


def averaged(
    weights: Weights, sums: Floats, steps: int, used_templates: Integers, least: float
) -> Packed:
    """The mean weights over all steps. `sums` has each update, times its step.

    A feature whose weights are all below `least` is dropped.
    """
    taken = weights.slots[weights.slots != 0]
    # Common features came first. Kept together, they share the processor's cache.
    taken = taken[(taken & _LOW_HALF).argsort()]
    order = taken & _LOW_HALF
    rows = weights.rows[order, : sums.shape[1]] - sums[order] / max(steps, 1)
    kept = np.abs(rows).max(axis=1, initial=0) >= least
    features = (taken[kept] >> 32).astype(np.uint32)
    return Packed(used_templates, features, np.rint(rows[kept]).astype(np.int16))


def dropout_masks(random: np.random.Generator, count: int, share: float) -> Integers:
    """Numbers in which about that share of the bits is set."""
    masks = (random.random((_DISTINCT_MASKS, MOST_TEMPLATES)) < share) @ 2 ** np.arange(
        MOST_TEMPLATES
    )
    return np.asarray(masks[random.integers(_DISTINCT_MASKS, size=count)])


@kernel
def _slot(weights: Weights, feature: int) -> int:
    """Where the feature is, or would go."""
    mask = len(weights.slots) - 1
    slot = feature & mask
    while weights.slots[slot] and weights.slots[slot] >> 32 & _LOW_HALF != feature:
        slot = (slot + 1) & mask
    return slot


@kernel
def add_up(weights: Weights, features: NDArray[np.uint32], denied: Integers) -> NDArray[np.int32]:
    """Sum the rows of each line of features, but those whose bit in `denied` is set."""
    width = weights.rows.shape[1]
    totals, rows = np.zeros((len(features), width), np.int32), np.empty(features.shape[1], np.int64)
    for line in range(len(features)):
        # Two loops, so that the look-ups wait for memory together.
        for index in range(len(rows)):
            row = weights.slots[_slot(weights, features[line, index])] & _LOW_HALF
            rows[index] = row * width * (1 - (denied[line] >> index & 1))
        for lane in range(0, width, LANES):
            for index in range(len(rows)):
                add_lanes(totals, line * width + lane, weights.rows, rows[index] + lane)
    return totals


def totals_of(weights: Weights, features: NDArray[np.uint32]) -> NDArray[np.int32]:
    return add_up(weights, features, np.zeros(len(features), np.int64))


@kernel
def update(
    weights: Weights, sums: Floats, feature: int, column: int, change: int, step: int
) -> None:
    row = _row_for(weights, feature)
    if row:
        weights.rows[row, column] += change
        sums[row, column] += change * step


@kernel
def _row_for(weights: Weights, feature: int) -> int:
    """Its row, which is made if need be; 0 if the table is full."""
    slot = _slot(weights, feature)
    if not weights.slots[slot] and weights.used[0] < len(weights.rows):
        weights.slots[slot] = feature << 32 | weights.used[0]
        weights.used[0] += 1
    return int(weights.slots[slot] & _LOW_HALF)


@kernel
def _rows_for(weights: Weights, features: NDArray[np.uint32]) -> Integers:
    return np.array([_row_for(weights, feature) for feature in features], np.int64)


@kernel
def features_at(
    templates: Integers, table: Integers, window: Integers, found: NDArray[np.uint32]
) -> None:
    """`window` has the rows of `table` for the words from two before to two after."""
    for index in range(len(templates)):
        state = templates[index, 0]
        for part in range(PARTS):
            offset, attribute = templates[index, 1 + part], templates[index, 1 + PARTS + part]
            if attribute:
                row = window[offset + 2]
                state = mix(state, table[row, attribute] if row >= 0 else -1)
        found[index] = state & _LOW_HALF
