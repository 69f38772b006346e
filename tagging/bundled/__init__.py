"""The taggers that come with Carmel. docs/models.md names their training data and licences."""

import hashlib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from corpora.language.codes import TAGGED_LANGUAGES

if TYPE_CHECKING:
    from tagging.engine.annotator import Annotator
    from tagging.engine.model_file import Model
    from tagging.engine.tagger import Tagger


def model_path(language: str) -> Path:
    return Path(__file__).with_name(f"{language}.model")


@cache
def model_name(language: str) -> str:
    """A name that changes with the model, so that a new release tags stored texts anew."""
    digest = hashlib.sha256(model_path(language).read_bytes()).hexdigest()
    return f"perceptron/{language}/{digest[:8]}"


@cache
def load_tagger(language: str) -> "Tagger":
    from tagging.engine.model_file import loads
    from tagging.engine.tagger import Tagger

    return Tagger(loads(model_path(language).read_bytes()))


def tagger_if_any(language: str) -> "Tagger | None":
    return load_tagger(language) if language in TAGGED_LANGUAGES else None


def tagger_for(model: "Model") -> "Tagger":
    """A universal model that learnt no clitics or no lemmas takes those of the bundled one."""
    from tagging.engine.tagger import Tagger

    is_whole = model.column == "xpos" or (model.splitter and model.lemmas["words"])
    fallback = None if is_whole else tagger_if_any(model.language)
    return Tagger(model, fallback.model if fallback else None)


def annotator_for(model: "Model") -> "Annotator":
    """A model of another tag set works beside the bundled one."""
    from tagging.engine.annotator import Annotator

    if model.column == "xpos":
        return Annotator(tagger_if_any(model.language), tagger_for(model), model.keeps_tokens)
    return Annotator(tagger_for(model))
