"""Settings. docs/server.md lists the environment variables."""

from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
import fontpkg_amiri
import fontpkg_literata

from carmel_site.home import carmel_home, secret_key

env = environ.Env()
PACKAGE = Path(__file__).resolve().parent

CARMEL_HOME = carmel_home()
CARMEL_OFFLINE = env.bool("CARMEL_OFFLINE", default=False)
CARMEL_URL = env.str("CARMEL_URL", default="").rstrip("/")
NLTK_INDEX_URL = env.str(
    "NLTK_INDEX_URL", default="https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/index.xml"
)

MODEL_HUB_URL = env.str("HF_ENDPOINT", default="https://huggingface.co")

# The calls from the apps up to the site.
STEPS = "carmel_site.pipeline.STEPS"
PLAN = "carmel_site.pipeline.plan"
INVENTORIES = "wsd.inventories"
LAYERS = [
    "corpora.review.repair.TextLayer",
    "tagging.layer.TagLayer",
    "tagging.layer.OwnTagLayer",
    "corpora.alignment.fixing.BeadLayer",
    "corpora.alignment.layer.LinkLayer",
    "wsd.layer.SenseLayer",
]

DEBUG = IS_SCRATCH = False
SECRET_KEY = env.str("SECRET_KEY", default="") or secret_key(CARMEL_HOME)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("CARMEL_HOSTS", default=[])]
if CARMEL_URL:
    ALLOWED_HOSTS.append(urlsplit(CARMEL_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [CARMEL_URL]
if CARMEL_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT, SECURE_REDIRECT_EXEMPT = True, ["^healthz$"]
    SECURE_HSTS_SECONDS = 30 * 24 * 3600
# Whether other hosts under the lab's domain must use HTTPS is not Carmel's to say.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_celery_beat",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
    "corpora.projects",
    "corpora.jobs",
    "corpora.texts",
    "corpora.review",
    "tagging",
    "corpora.alignment",
    "wsd",
    "corpora.search",
    "corpora.exchange",
    "corpora.reader",
    "corpora.editors",
    "carmel_site",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "carmel_site.middleware.PageMiddleware",
    "corpora.exchange.middleware.refuse_oversized",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "carmel_site.urls"

DATABASES = {
    "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": CARMEL_HOME / "carmel.sqlite3"}
}
if env.str("DATABASE_URL", default=""):
    DATABASES = {"default": env.db_url("DATABASE_URL")}
SQLITE_OPTIONS = {"transaction_mode": "IMMEDIATE", "timeout": 30}
if "sqlite" in str(DATABASES["default"]["ENGINE"]):
    DATABASES["default"]["OPTIONS"] = SQLITE_OPTIONS | {"init_command": "PRAGMA journal_mode=WAL"}
DATABASES["default"] |= {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CELERY_BROKER_URL = env.str("REDIS_URL", default="")
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {"socket_connect_timeout": 2, "max_retries": 0}
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
if not CELERY_BROKER_URL:
    CELERY_BROKER_URL = "filesystem://"
    CELERY_BROKER_TRANSPORT = "carmel_site.transport:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        **dict.fromkeys(("data_folder_in", "data_folder_out"), str(CARMEL_HOME / "queue")),
        "control_folder": str(CARMEL_HOME / "queue" / "control"),
        "polling_interval": 0.1,
    }
CELERY_TASK_IGNORE_RESULT = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_MAX_MEMORY_PER_CHILD = 400_000  # kB; it is replaced after its job, not during it
CELERY_BEAT_SCHEDULER = "django_celery_beat.schedulers:DatabaseScheduler"
LEASE_SECONDS = max(env.int("CARMEL_LEASE", default=30), 3)
# A message that waited out its turn behind a long job is dropped, since the next one is on its way.
CELERY_BEAT_SCHEDULE = {
    name: {"task": task, "schedule": seconds, "options": {"expire_seconds": 2 * seconds}}
    for name, task, seconds in (
        ("sweep", "corpora.jobs.tasks.sweep", max(LEASE_SECONDS // 6, 1)),
        ("count decisions", "corpora.review.tasks.count_decisions", 15),
        ("back up", "carmel_site.tasks.back_up", 900),
    )
}
BACKUPS_KEPT = env.int("CARMEL_BACKUPS", default=7)

# A link in a mail needs an address that no request can choose.
SENDS_MAIL = bool(CARMEL_URL and env.str("EMAIL_URL", default=""))
if SENDS_MAIL:
    globals().update(env.email_url("EMAIL_URL"))
    DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", default=f"carmel@{urlsplit(CARMEL_URL).hostname}")
    EMAIL_TIMEOUT = 10

AUTH_USER_MODEL = "projects.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword", "UserAttributeSimilarity")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "projects"
# Cookies ignore ports, and other Django sites on this host use the default names.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "carmel_session", "carmel_csrf"
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
AXES_RESET_ON_SUCCESS = True

# A checkout has the templates beside the package; the wheel has them inside it.
TEMPLATE_FOLDER = PACKAGE / "templates"
if not TEMPLATE_FOLDER.is_dir():
    TEMPLATE_FOLDER = PACKAGE.parent / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [TEMPLATE_FOLDER],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "corpora.projects.filters",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "corpora.jobs.views.services",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [("fonts", font.ROOT / "files") for font in (fontpkg_amiri, fontpkg_literata)]
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("fr", "French"), ("ar", "Arabic")]
LANGUAGE_COOKIE_NAME, LANGUAGE_COOKIE_AGE = "carmel_language", 365 * 24 * 3600
LOCALE_PATHS = [PACKAGE / "locale"]
TIME_ZONE = "UTC"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "corpora.projects.rest_hooks.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["corpora.projects.rest_hooks.MayUseToken"],
    "DEFAULT_RENDERER_CLASSES": ["corpora.projects.rest_hooks.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "corpora.projects.rest_hooks.Pagination",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "corpora.projects.rest_hooks.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Carmel",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "POSTPROCESSING_HOOKS": ["corpora.projects.rest_hooks.describe_errors"],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "kombu.connection": {"level": "ERROR"},  # it warns that a folder has no host name
    },
}
