"""A network with one hidden layer and one output, which both aligners use to weigh their clues."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from corpora.alignment.engine.arrays import Floats, Singles

# Given each row's score: the loss, and its derivative for each score.
Loss = Callable[[Singles], tuple[float, Singles]]


class Network(NamedTuple):
    hidden: Singles  # (features, units)
    bias: Singles  # (units,)
    output: Singles  # (units,)
    direct: Singles  # (features,): straight to the output, so that the units learn only the rest
    offset: Singles  # (1,)

    def scores(self, features: Singles) -> Singles:
        units = np.maximum(features @ self.hidden + self.bias, 0)
        scores: Singles = units @ self.output + features @ self.direct + self.offset
        return scores

    def stored(self) -> dict[str, Any]:
        return {
            name: array.astype(float).round(5).tolist() for name, array in self._asdict().items()
        }

    @classmethod
    def load(cls, stored: dict[str, Any]) -> "Network":
        return cls(**{name: np.array(values, np.float32) for name, values in stored.items()})


def fit_network(
    features: Singles, loss: Loss, units: int, decay: float, iterations: int
) -> Network:
    """Full-batch L-BFGS from a seeded start, with weight decay on standardised features."""
    from scipy.optimize import minimize

    mean, spread = features.mean(axis=0), np.maximum(features.std(axis=0), 0.3)
    standard, width = (features - mean) / spread, features.shape[1]
    sizes = np.cumsum([width * units, units, units, width])

    def unpack(vector: Floats) -> Network:
        hidden, *rest = np.split(vector.astype(np.float32), sizes)
        return Network(hidden.reshape(width, units), *rest)

    def objective(vector: Floats) -> tuple[float, Floats]:
        network = unpack(vector)
        active = np.maximum(standard @ network.hidden + network.bias, 0)
        value, slopes = loss(active @ network.output + standard @ network.direct + network.offset)
        inner = np.outer(slopes, network.output) * (active > 0)
        parts = (
            standard.T @ inner,
            inner.sum(axis=0),
            slopes @ active,
            slopes @ standard,
            slopes.sum(),
        )
        gradient = np.concatenate([np.ravel(part) for part in parts])
        return value + decay * float(vector @ vector) / 2, gradient + decay * vector

    start = np.random.default_rng(0).normal(scale=width**-0.5, size=sizes[-1] + 1)
    start[sizes[1] : sizes[2]] /= 5
    start[sizes[2] :] = 0
    options = {"maxiter": iterations, "maxcor": 20}
    found = unpack(minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x)
    hidden, direct = found.hidden / spread[:, None], found.direct / spread
    return Network(
        hidden, found.bias - mean @ hidden, found.output, direct, found.offset - mean @ direct
    )
