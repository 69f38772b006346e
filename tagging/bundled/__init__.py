"""The taggers that come with Carmel. docs/models.md names their training data and licences."""

import hashlib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tagging.engine.tagger import Tagger


def model_path(language: str) -> Path:
    return Path(__file__).with_name(f"{language}.json.xz")


@cache
def model_name(language: str) -> str:
    """A name that changes with the model, so that a new release tags stored texts anew."""
    digest = hashlib.sha256(model_path(language).read_bytes()).hexdigest()
    return f"hmm-patterns/{language}/{digest[:8]}"


@cache
def load_tagger(language: str) -> "Tagger":
    from tagging.engine.tagger import Tagger

    return Tagger(model_path(language).read_bytes())
