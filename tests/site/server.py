"""The environment in which tests run the real commands."""

import os

from scripts.services import DATABASE_VARIABLE, REDIS_VARIABLE, new_site_settings


def embedded(home, **more):
    own = {name: value for name, value in os.environ.items() if not name.startswith("DJANGO")}
    return own | {"CARMEL_HOME": str(home)} | {name: str(value) for name, value in more.items()}


def environment(home, **more):
    """On PostgreSQL and Redis, if that is what the suite runs on."""
    if DATABASE_VARIABLE in os.environ:
        more |= new_site_settings(os.environ[DATABASE_VARIABLE], os.environ[REDIS_VARIABLE])
    return embedded(home, **more)
