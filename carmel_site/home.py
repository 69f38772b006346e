"""The folder that holds an installation's database, secret key and resources."""

import os
import secrets
import tempfile
from contextlib import AbstractContextManager, suppress
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout


def carmel_home() -> Path:
    named = os.environ.get("CARMEL_HOME")
    home = Path(named).expanduser().resolve() if named else platformdirs.user_data_path("carmel")
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        (home / "queue").mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise SystemExit(f"Cannot use {home} ({error.strerror}). Set CARMEL_HOME.") from error
    return home


def sole_use() -> AbstractContextManager[object]:
    """Held by the server, and by a restore."""
    try:
        return FileLock(carmel_home() / "serve.lock").acquire(timeout=0)
    except Timeout as error:
        raise SystemExit(f"Carmel is already running from {carmel_home()}.") from error


def secret_key(home: Path) -> str:
    """Generated once. Processes that start together all end up with the first one's."""
    path = home / "secret_key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=home) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text()
