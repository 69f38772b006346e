"""The site's settings, in a home of their own, offline, and with no worker."""

import os
import tempfile

_home = tempfile.TemporaryDirectory(prefix="carmel-tests-")
for _name in ("DATABASE_URL", "REDIS_URL", "NLTK_DATA", "CARMEL_URL", "CARMEL_HOSTS", "SECRET_KEY"):
    os.environ.pop(_name, None)
os.environ |= {"CARMEL_HOME": _home.name, "CARMEL_OFFLINE": "1"}
# Playwright keeps an event loop in the main thread, which Django takes for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from carmel_site.settings import *  # noqa: E402, F403
from carmel_site.settings import env  # noqa: E402

CELERY_BROKER_URL, CELERY_BROKER_TRANSPORT = "memory://", "memory"
if "CARMEL_TEST_DATABASE_URL" in os.environ:
    DATABASES = {"default": env.db_url("CARMEL_TEST_DATABASE_URL")}
    CELERY_BROKER_URL, CELERY_BROKER_TRANSPORT = env.str("CARMEL_TEST_REDIS_URL"), "redis"
    CELERY_BROKER_TRANSPORT_OPTIONS = {}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
