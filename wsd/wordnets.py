"""Installs the wordnets, compiled once into a file that all processes share."""

import hashlib
import os
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from django.conf import settings
from filelock import FileLock

from corpora.jobs.runner import Run
from corpora.language.errors import InputError, ResourceMissing, gettext_noop
from wsd.downloads import DownloadError, download_packages
from wsd.engine.inventory import build_table
from wsd.engine.mapped_table import MappedTable, write_table
from wsd.engine.nltk_packages import PACKAGES, find_packages, read_wordnets, sense_keys

FORMAT = 2
HOW_TO_INSTALL = (
    "carmel install wordnets --from /path/to/nltk_data",
    "micromamba create -y -p ./nltk -c conda-forge nltk_data\n"
    "carmel install wordnets --from ./nltk",
)
_NAME_KEY, _INDEX_KEY = "name", "index"
_SYSTEM_FOLDERS = (
    "~/nltk_data",
    f"{sys.prefix}/nltk_data",
    *(
        f"{prefix}/{place}/nltk_data"
        for prefix in (sys.prefix, "/usr", "/usr/local")
        for place in ("share", "lib")
    ),
)


def _path() -> Path:
    return Path(settings.CARMEL_HOME) / "resources" / f"wordnets-{FORMAT}.table"


@lru_cache(1)
def _open(path: Path, written: int) -> MappedTable:
    return MappedTable(path)


def installed() -> MappedTable | None:
    path = _path()
    return _open(path, path.stat().st_mtime_ns) if path.exists() else None


def installed_name() -> str:
    """A name that changes with the content; empty if they are not installed."""
    table = installed()
    return str(table.get(_NAME_KEY)) if table else ""


def interlingual_index() -> list[str]:
    """Its iN is the Nth of these concepts. Empty if the wordnets are not installed."""
    table = installed()
    return list(table.get(_INDEX_KEY)) if table else []


def _search_path() -> list[Path]:
    """Where NLTK looks for its data."""
    named = [folder for folder in os.environ.get("NLTK_DATA", "").split(os.pathsep) if folder]
    return [Path(folder).expanduser() for folder in (*named, *_SYSTEM_FOLDERS)]


def are_at_hand() -> bool:
    return _path().exists() or len(find_packages(_search_path())) == len(PACKAGES)


def install(folder: Path | None = None, report: Callable[[float], None] = lambda _: None) -> None:
    """From the folder if one is named; else from NLTK's search path, and failing that its index."""
    packages = find_packages([folder] if folder else _search_path())
    missing = [name for name in PACKAGES if name not in packages]
    if missing and folder:
        raise InputError(
            gettext_noop("%(folder)s lacks these NLTK packages, zipped or not: %(names)s."),
            folder=str(folder),
            names=", ".join(missing),
        )
    if missing and settings.CARMEL_OFFLINE:
        raise not_installed("CARMEL_OFFLINE=1")
    _path().parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        if missing:
            try:
                packages |= download_packages(
                    settings.NLTK_INDEX_URL, missing, Path(scratch), lambda done: report(done / 2)
                )
            except DownloadError as error:
                raise not_installed(str(error)) from error
        try:
            senses, glosses = read_wordnets(packages)
            keys = sense_keys(packages)
        except (OSError, ValueError, KeyError, zipfile.BadZipFile, zlib.error) as error:
            message = gettext_noop("The wordnets' files are damaged or incomplete: %(reason)s.")
            raise InputError(message, reason=str(error)) from error
    report(0.7)
    name = f"wordnets/{hashlib.sha256(repr(senses).encode()).hexdigest()[:8]}"
    index = sorted(glosses, key=lambda key: ("arvn".index(key[-1]), key))
    write_table(_path(), build_table(senses, glosses) | keys | {_NAME_KEY: name, _INDEX_KEY: index})


def not_installed(reason: str) -> ResourceMissing:
    return ResourceMissing(
        gettext_noop(
            "The wordnets could not be downloaded (%(reason)s). "
            "Install them with: carmel install wordnets --from /path/to/nltk_data"
        ),
        reason=reason,
    )


def install_when_needed(run: Run) -> None:
    """The step. Several works may ask at once; the first one installs."""
    with FileLock(Path(settings.CARMEL_HOME) / "wordnets.lock"):
        if not installed():
            install(report=run.report)
