"""Learns one space for concepts and for words in context, on top of the frozen encoder."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from tagging.engine.hashing import Floats, Integers
from wsd.engine.candidates import log_softmax

DIMENSIONS, UNITS = 64, 256
EPOCHS, BATCH = 6, 512
RATE, OWN_RATE = 2e-3, 0.25
INPUT_DROPOUT, OWN_DROPOUT = 0.25, 0.3
# The batch's other concepts are rivals too, which keeps the space sound for any candidates.
STRANGERS = 0.15


class Labelled(NamedTuple):
    contexts: Floats  # (words, width)
    bounds: Integers
    concepts: Integers  # (lines,)
    offsets: Floats
    is_right: "np.typing.NDArray[np.bool_]"


def train(data: Labelled, glosses: Floats, hypernyms: Integers) -> tuple[Floats, dict[str, Floats]]:
    """Each concept's vector, and the projection of contexts.

    A concept is the sum of its gloss's projection, a vector of its own, and that of its hypernym.
    """
    random, width = np.random.default_rng(0), data.contexts.shape[1]

    def start(rows: int, columns: int, scale: float = 1) -> Floats:
        return random.standard_normal((rows, columns), np.float32) * np.float32(scale / rows**0.5)

    weights = {
        "gloss": start(glosses.shape[1], DIMENSIONS),
        "direct": start(width, DIMENSIONS, 0.3),
        "hidden": start(width, UNITS),
        "output": start(UNITS, DIMENSIONS, 0.1),
    }
    means, squares = ({name: 0 * own for name, own in weights.items()} for _ in range(2))
    own = np.zeros((len(glosses), DIMENSIONS), np.float32)
    own_squares = np.full(len(glosses), 0.3 * DIMENSIONS, np.float32)
    order = np.concatenate([random.permutation(len(data.contexts)) for _ in range(EPOCHS)])
    batches, scale = np.array_split(order, len(order) // BATCH), np.float32((width / 2) ** 0.5)
    for step, words in enumerate(batches, 1):
        sizes = np.diff(data.bounds)[words]
        bounds = np.append(0, sizes.cumsum())
        lines = np.arange(bounds[-1]) + (data.bounds[words] - bounds[:-1]).repeat(sizes)
        concepts, places = np.unique(data.concepts[lines], return_inverse=True)
        is_kept = random.random((len(words), width), np.float32) > INPUT_DROPOUT
        inputs = data.contexts[words] * is_kept * (scale / np.float32(1 - INPUT_DROPOUT))
        units = np.maximum(inputs @ weights["hidden"], 0)
        left = inputs @ weights["direct"] + units @ weights["output"]
        uses_own = random.random((len(concepts), 1)) > OWN_DROPOUT
        right = glosses[concepts] @ weights["gloss"]
        right += uses_own * (own[concepts] + own[hypernyms[concepts]])
        batch = data._replace(offsets=data.offsets[lines], is_right=data.is_right[lines])
        to_left, to_right = _slopes(left, right, places, batch._replace(bounds=bounds))
        slopes = {
            "gloss": glosses[concepts].T @ to_right,
            "direct": inputs.T @ to_left,
            "hidden": inputs.T @ ((to_left @ weights["output"].T) * (units > 0)),
            "output": units.T @ to_left,
        }
        rate = RATE * min(step / 30, 1) * (1 - step / len(batches))
        for name, slope in slopes.items():  # Adam
            means[name] += 0.1 * (slope - means[name])
            squares[name] += 0.01 * (slope**2 - squares[name])
            size = np.sqrt(squares[name] / (1 - 0.99**step)) + 1e-6
            weights[name] -= rate * (3 if name == "gloss" else 1) * means[name] / size
        to_right *= uses_own
        for rows, share in ((concepts, 1), (hypernyms[concepts], 0.5)):  # AdaGrad
            own_squares[rows] += (to_right**2).sum(axis=1)
            own[rows] -= OWN_RATE * share * to_right / np.sqrt(own_squares[rows, None])
    vectors = glosses @ weights.pop("gloss") + (1 - OWN_DROPOUT) * (own + own[hypernyms])
    return vectors, weights | {name: weights[name] * scale for name in ("direct", "hidden")}


def _slopes(
    left: Floats, right: Floats, places: Integers, batch: Labelled
) -> tuple[Floats, Floats]:
    words = np.arange(len(left)).repeat(np.diff(batch.bounds))
    scores = (left[words] * right[places]).sum(axis=1) + batch.offsets
    never = np.full(len(left), -np.inf, np.float32)
    errors = np.exp(log_softmax(scores, batch.bounds, never)) - batch.is_right
    by_line = sparse.csr_array((errors, places, batch.bounds), (len(left), len(right)))
    to_left, to_right = by_line @ right, by_line.T @ left
    meant, columns = np.unique(places[batch.is_right], return_inverse=True)
    rivals = left @ right[meant].T
    rivals = np.exp(rivals - rivals.max(axis=1, keepdims=True))
    rivals /= rivals.sum(axis=1, keepdims=True)
    rivals[np.arange(len(left)), columns] -= 1
    to_right[meant] += STRANGERS * rivals.T @ left
    return to_left + STRANGERS * rivals @ right[meant], to_right
