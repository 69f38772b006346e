"""For `carmel process`: a database that lasts as long as the command, and no broker."""

import tempfile

from carmel_site import settings as _site

_folder = tempfile.TemporaryDirectory(prefix="carmel-")

globals().update({name: value for name, value in vars(_site).items() if name.isupper()})

INSTALLED_APPS = [
    app
    for app in _site.INSTALLED_APPS
    if app.startswith(("corpora", "carmel"))
    or app in ("django.contrib.auth", "django.contrib.contenttypes", "tagging", "wsd")
]
# Making the tables straight from the models saves a second.
MIGRATION_MODULES = {app.rpartition(".")[2]: None for app in INSTALLED_APPS}
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": f"{_folder.name}/scratch.sqlite3",
        "OPTIONS": _site.SQLITE_OPTIONS
        | {"init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"},
    }
}
CELERY_BROKER_URL, CELERY_BROKER_TRANSPORT = "memory://", "memory"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, object] = {}
IS_SCRATCH = True
