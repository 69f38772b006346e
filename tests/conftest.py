import os
from pathlib import Path

import pytest
from django.core.management.color import no_style
from django.db import connection
from hypothesis import settings as hypothesis_settings
from rest_framework.test import APIClient

from carmel_site import demo
from carmel_site.backups import saved_models
from corpora.projects import accounts, membership
from corpora.projects.models import Project, User
from corpora.texts import catalogue
from corpora.texts.models import Work
from tests.support import DEMO, add_text, run_jobs, write_nltk_data
from tests.tiny_encoder import write_checkpoint
from wsd import wordnets

hypothesis_settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=60, database=None
)
hypothesis_settings.load_profile("quick")

NO_DATA = "needs the public data sets: set CARMEL_DATA"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """CI installs every program that a test needs, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI") and NO_DATA not in str(report.longrepr):
        report.outcome = "failed"
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One process runs all the browser's tests, on one site. They take longest, and start first."""
    for item in items:
        if "site" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.xdist_group("browser"))


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("CARMEL_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(NO_DATA)
    return folder


@pytest.fixture(scope="session")
def nltk_data(tmp_path_factory):
    return write_nltk_data(tmp_path_factory.mktemp("nltk_data"))


@pytest.fixture(scope="session")
def checkpoint(tmp_path_factory):
    return write_checkpoint(tmp_path_factory.mktemp("checkpoint"))


@pytest.fixture
def home(settings, tmp_path, monkeypatch):
    """A home with no wordnets, and none to be found on this computer."""
    settings.CARMEL_HOME = tmp_path / "home"
    settings.CARMEL_HOME.mkdir()
    monkeypatch.setattr(wordnets, "_SYSTEM_FOLDERS", ())
    return settings.CARMEL_HOME


@pytest.fixture
def owner(db, home):
    """Ids start from 1 in every test. SQLite's do so by themselves."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT setval(oid, 1, false) FROM pg_class WHERE relkind = 'S'")
    return User.objects.create_user("owner", password="quiet-harbour-7")


@pytest.fixture
def project(owner):
    return membership.create_project(owner, "Travels")


@pytest.fixture
def member(owner, project):
    def make(role, name=None):
        user = User.objects.create_user(name or role)
        membership.add_member(owner, project, user.username, role)
        return user

    return make


@pytest.fixture
def work(owner, project):
    return catalogue.create_work(owner, project, title="A letter", author="Model-written")


@pytest.fixture(scope="session")
def corpus_rows():
    """By model, what the pipeline wrote the first time. Loading it is ten times faster."""
    return {}


@pytest.fixture
def corpus(work, corpus_rows):
    """The demo's English and French, through the whole pipeline."""
    assert (work.pk, work.project_id) == (1, 1)
    if corpus_rows:
        # Caches tell one database from another by when its project was created.
        Project.objects.update(**corpus_rows[Project][0] | {"created": work.project.created})
        for model in corpus_rows.keys() - {Project}:
            model._base_manager.bulk_create(model(**row) for row in corpus_rows[model])
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), list(corpus_rows)):
                cursor.execute(statement)
        return work
    demo.add_demo_senses(work)
    for language in ("en", "fr"):
        add_text(work, language, DEMO[language])
    run_jobs()
    for model in saved_models():
        if model is Project or (model._meta.app_label != "projects" and model is not Work):
            corpus_rows[model] = list(model._base_manager.values())
    return work


@pytest.fixture
def api(owner):
    client = APIClient()
    client.credentials(HTTP_AUTHORIZATION=f"Token {accounts.create_token(owner)[1]}")
    return client
