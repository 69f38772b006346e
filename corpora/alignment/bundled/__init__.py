"""The aligners' weights that come with Carmel. docs/models.md names their sources."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from corpora.alignment.engine.network import Network
    from corpora.alignment.engine.sentences import BeadModel

PROFILES = ("fast", "best")
LINK_METHODS = ("clues", *PROFILES)
LINKS_PATH = Path(__file__).with_name("links-best.json")


def beads_path(profile: str) -> Path:
    return Path(__file__).with_name(f"beads-{profile}.json")


@cache
def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:8]


def bead_model_name(profile: str) -> str:
    """Names change with the weights, so that a new release aligns stored texts anew."""
    return f"beads/{profile}/{_digest(beads_path(profile))}"


def link_model_name(method: str) -> str:
    return f"links/{method}/{_digest(LINKS_PATH) if method == 'best' else 1}"


def load_bead_model(profile: str) -> "BeadModel":
    import numpy as np

    from corpora.alignment.engine.network import Network
    from corpora.alignment.engine.sentences import BeadModel, Weights

    def weights(stored: dict[str, Any]) -> Weights:
        features = list(stored["features"].values())
        return Weights(*map(np.array, (features, stored["shapes"], stored["transitions"])))

    stored = json.loads(beads_path(profile).read_text())
    return BeadModel(
        weights(stored["first"]), weights(stored["later"]), Network.load(stored["network"])
    )


def load_link_decoder() -> "Network":
    from corpora.alignment.engine.network import Network

    return Network.load(json.loads(LINKS_PATH.read_text()))
