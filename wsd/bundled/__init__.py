"""The sense model that comes with Carmel. docs/models.md names its sources."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wsd.engine.concepts import Concepts
    from wsd.engine.scorer import Weights

CONCEPTS_PATH = Path(__file__).with_name("concepts.npz")
WEIGHTS_PATH = Path(__file__).with_name("weights.json")


@cache
def model_name() -> str:
    """The weights are fitted to the concepts, and so change with them."""
    return hashlib.sha256(WEIGHTS_PATH.read_bytes()).hexdigest()[:8]


@cache
def load_concepts() -> "Concepts":
    import numpy as np

    from wsd.engine.concepts import Concepts

    return Concepts(np.load(CONCEPTS_PATH, allow_pickle=False))


def load_weights(profile: str) -> "Weights":
    weights: Weights = json.loads(WEIGHTS_PATH.read_text())[profile]
    return weights
