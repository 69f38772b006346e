"""Tells a server in trouble from a fault in the code."""

import errno

from django.db import InterfaceError, OperationalError

from corpora.language.errors import Refusal, gettext_noop

_POSTGRESQL_DISK_FULL = "53100"


def outage_of(error: BaseException | None) -> Refusal | None:
    """What to tell people, if the cause is one that passes."""
    cause = error.__cause__ if error else None
    if (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(cause, "sqlite_errorname", None) == "SQLITE_FULL"
        or getattr(cause, "sqlstate", None) == _POSTGRESQL_DISK_FULL
    ):
        return Refusal(gettext_noop("The server’s disk is full. Try again once it has room."))
    if isinstance(error, OperationalError | InterfaceError):
        return Refusal(gettext_noop("The database is not answering. Try again in a moment."))
    return None
