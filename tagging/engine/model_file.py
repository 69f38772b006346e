"""A tagging model, and its file: a zip of arrays and JSON, which holds no code."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from corpora.language.errors import InputError, gettext_noop
from tagging.engine.attributes import Attribute
from tagging.engine.hmm import Hmm
from tagging.engine.lemmas import Lemmas
from tagging.engine.perceptron import Perceptron
from tagging.engine.seen import Seen
from tagging.engine.splitter import SplitterModel
from tagging.engine.weights import ATTRIBUTES, MOST_FEATURES, MOST_TEMPLATES, OFFSETS, PARTS, Packed
from tagging.methods import HMM, HMM_PATTERNS, PERCEPTRON

FORMAT = 1
_PARTS = {part.__name__: part for part in (Hmm, Perceptron, SplitterModel, Packed, Seen)}


class Model(NamedTuple):
    language: str
    method: str  # the one that it tags with, unless asked for another
    column: str  # "upos", or "xpos" for any other tag set
    tags: list[str]
    takes_hints: bool  # whether it reads each word's universal tag
    keeps_tokens: bool  # whether its tags are for whole tokens
    perceptron: Perceptron | None
    hmm: Hmm | None  # serves `hmm` and `hmm-patterns`
    splitter: SplitterModel | None  # none if its training text showed no clitics
    lemmas: Lemmas


def methods_of(model: Model) -> list[str]:
    return [PERCEPTRON] * bool(model.perceptron) + [HMM_PATTERNS, HMM] * bool(model.hmm)


def dumps(model: Model) -> bytes:
    arrays: dict[str, Any] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            # By column, a table of weights is mostly runs of zeros.
            arrays[str(len(arrays))] = np.asfortranarray(value)
            return {"array": str(len(arrays) - 1)}
        if type(value).__name__ in _PARTS:
            return {"part": type(value).__name__, "fields": list(map(plain, value))}
        return value

    about = {"format": FORMAT} | {name: plain(own) for name, own in model._asdict().items()}
    arrays["about"] = np.frombuffer(json.dumps(about, ensure_ascii=False).encode(), np.uint8)
    file = io.BytesIO()
    np.savez_compressed(file, allow_pickle=False, **arrays)
    return file.getvalue()


def loads(content: bytes, name: str = "The model") -> Model:
    def whole(value: Any) -> Any:
        if isinstance(value, dict) and value.keys() == {"array"}:
            return np.ascontiguousarray(arrays[value["array"]])
        if isinstance(value, dict) and value.keys() == {"part", "fields"}:
            return _PARTS[value["part"]](*map(whole, value["fields"]))
        return value

    try:
        arrays = np.lib.npyio.NpzFile(io.BytesIO(content), allow_pickle=False)
        about = json.loads(arrays["about"].tobytes())
        if about.pop("format") > FORMAT:
            raise InputError(gettext_noop("%(name)s needs a later version of Carmel."), name=name)
        model = Model(**{field: whole(value) for field, value in about.items()})
        if not all(_checks(model)):
            raise ValueError
    except (
        zipfile.BadZipFile,
        zlib.error,
        LookupError,
        ValueError,
        TypeError,
        AttributeError,
    ) as error:
        message = gettext_noop("%(name)s is not a tagging model, or is damaged.")
        raise InputError(message, name=name) from error
    return model


def _checks(model: Model) -> Iterator[bool]:
    """Kernels trust their arrays' shapes."""
    tags, hmm = len(model.tags), model.hmm
    yield tags > 0 and model.method in methods_of(model)
    for transitions in [each.transitions for each in (model.perceptron, hmm) if each]:
        yield transitions.shape == (tags + 1, tags) and bool(np.isfinite(transitions).all())
    if hmm:
        yield hmm.b.shape == (len(hmm.words), tags) and hmm.d.shape == (len(hmm.patterns) + 1, tags)
    for part, width in ((model.perceptron, tags), (model.splitter, 1)):
        if part:
            used, features, rows = part.packed
            yield rows.shape == (len(features), width) and len(features) <= MOST_FEATURES
            yield used.shape[1:] == (1 + 2 * PARTS,) and len(used) <= MOST_TEMPLATES
            yield bool((abs(used[:, OFFSETS]) <= 2).all())
            yield bool(np.isin(used[:, ATTRIBUTES], list(Attribute)).all())
            yield part.seen.keys.shape == part.seen.classes.shape
