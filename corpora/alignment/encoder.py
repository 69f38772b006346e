"""Installs the encoder, which turns the profile `best` on."""

import shutil
import tempfile
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from filelock import FileLock

from corpora.language.encoder import FOLDER_NAME, LINK_LAYERS
from corpora.language.errors import InputError, ResourceMissing, gettext_noop

if TYPE_CHECKING:
    from corpora.language.encoder.model import Encoder
    from corpora.projects.models import Project

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def _folder() -> Path:
    return Path(settings.CARMEL_HOME) / "resources" / FOLDER_NAME


def installed_name() -> str:
    """A name that changes with the model; empty if it is not installed."""
    path = _folder() / "name"
    return path.read_text() if path.exists() else ""


def is_installed() -> bool:
    return bool(installed_name())


def profile_of(project: "Project") -> str:
    """`best` falls back to `fast` until the encoder is there."""
    return str(project.profile) if is_installed() else "fast"


def link_method_of(project: "Project") -> str:
    return "clues" if project.links_by_clues else profile_of(project)


def require() -> None:
    if not is_installed():
        message = gettext_noop(
            "The profile best needs the encoder. Get it with: carmel install encoder"
        )
        raise ResourceMissing(message)


def load(layers: int = LINK_LAYERS) -> "Encoder":
    require()
    return _load(_folder(), installed_name(), layers)


@lru_cache(1)
def _load(folder: Path, name: str, layers: int) -> "Encoder":
    from corpora.language.encoder.model import Encoder

    return Encoder(folder, layers)


def vector_cache() -> Path:
    return Path(settings.CARMEL_HOME) / "cache" / installed_name()


def install(
    checkpoint: Path | None = None, report: Callable[[float], None] = lambda _: None
) -> None:
    """From a folder with the model's files if one is named; else from the model hub."""
    from safetensors import SafetensorError

    from corpora.language.encoder.conversion import CHECKPOINT_FILES, convert

    folder = _folder()
    folder.parent.mkdir(exist_ok=True)
    with FileLock(f"{folder}.lock"), tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        if checkpoint is None:
            checkpoint = _download(CHECKPOINT_FILES, Path(scratch, "checkpoint"), report)
        if missing := [name for name in CHECKPOINT_FILES if not (checkpoint / name).is_file()]:
            message = gettext_noop("%(folder)s lacks these files of %(model)s: %(names)s.")
            raise InputError(
                message, folder=str(checkpoint), model=REPOSITORY, names=", ".join(missing)
            )
        converted = Path(scratch, "converted")
        converted.mkdir()
        try:
            (converted / "name").write_text(f"encoder-{convert(checkpoint, converted)}")
        except (KeyError, ValueError, SafetensorError) as error:
            message = gettext_noop("These files are damaged, or not those of %(model)s: %(reason)s")
            raise InputError(message, model=REPOSITORY, reason=str(error)) from error
        shutil.rmtree(folder, ignore_errors=True)
        converted.rename(folder)


def _download(files: tuple[str, ...], folder: Path, report: Callable[[float], None]) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if settings.CARMEL_OFFLINE:
        raise _not_downloaded("CARMEL_OFFLINE=1")
    disable_progress_bars()
    for done, name in enumerate(files):
        report(done / (len(files) + 1))
        try:
            hf_hub_download(REPOSITORY, name, local_dir=folder, endpoint=settings.MODEL_HUB_URL)
        except Exception as error:  # the hub's client lets its HTTP library's errors through
            raise _not_downloaded(str(error).strip().partition("\n")[0]) from error
    return folder


def _not_downloaded(reason: str) -> ResourceMissing:
    return ResourceMissing(
        gettext_noop(
            "The encoder could not be downloaded (%(reason)s). Copy the files of %(model)s to the "
            "server, then run: carmel install encoder --from FOLDER"
        ),
        reason=reason,
        model=REPOSITORY,
    )
