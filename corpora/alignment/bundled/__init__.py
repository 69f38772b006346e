"""The sentence aligner's weights that come with Carmel. docs/models.md names their source."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from corpora.alignment.engine.sentences import Weights

WEIGHTS_PATH = Path(__file__).with_name("beads.json")


@cache
def model_name() -> str:
    return f"bead-crf/{hashlib.sha256(WEIGHTS_PATH.read_bytes()).hexdigest()[:8]}"


def load_weights() -> "list[Weights]":
    """For the first pass, and for the later ones."""
    import numpy as np

    from corpora.alignment.engine.sentences import Weights

    return [
        Weights(
            *map(
                np.array, ([*stored["features"].values()], stored["shapes"], stored["transitions"])
            )
        )
        for stored in json.loads(WEIGHTS_PATH.read_text())
    ]
