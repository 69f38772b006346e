import os
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings
from rest_framework.test import APIClient

from carmel_site import demo
from corpora.projects import accounts, membership
from corpora.projects.models import User
from corpora.texts import catalogue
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


@pytest.fixture
def corpus(work):
    """The demo's English and French, through the whole pipeline."""
    demo.add_demo_senses(work)
    for language in ("en", "fr"):
        add_text(work, language, DEMO[language])
    run_jobs()
    return work


@pytest.fixture
def api(owner):
    client = APIClient()
    client.credentials(HTTP_AUTHORIZATION=f"Token {accounts.create_token(owner)[1]}")
    return client
