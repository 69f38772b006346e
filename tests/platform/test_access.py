import json
import re
from functools import partial
from itertools import product

import pytest
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver

from corpora.jobs.models import Job
from corpora.projects import accounts, membership
from corpora.projects.models import Member, Project, Token, User
from corpora.review import decisions, retraining
from corpora.review.models import Task
from tagging import training_files
from tagging.models import Tag, TagSet
from tests.support import exported, find_word, run_jobs

PASSWORD = {"password1": "quiet-harbour-7", "password2": "quiet-harbour-7"}


def routes(resolver=None, prefix="/"):
    for entry in (resolver or get_resolver()).url_patterns:
        if hasattr(entry, "url_patterns"):
            yield from routes(entry, prefix + str(entry.pattern))
        else:
            yield prefix + str(entry.pattern)


@pytest.fixture
def ids(corpus, owner, api):
    sentence, word = find_word(corpus, "Tall trees", "bank")
    decision = decisions.decide(owner, sentence, version=1, layer="senses", word_id=word, value="")
    project = corpus.project
    file = training_files.upload(
        owner, project, "en", "xpos", ContentFile(b"a/D b/N\nc/D", "a.txt")
    )
    retraining.request_training(owner, project, "xpos", "en")
    document = corpus.documents.last()
    post = partial(api.post, format="json")
    made = {
        name: post(f"/api/v1/projects/{project.pk}/{name}/", body).json()["id"]
        for name, body in {
            "queues": {"name": "Q", "layer": "tags"},
            "invitations": {},
            "experiments": {"source": "en", "target": "fr"},
            "themes": {"name": "sea"},
            "snapshots": {"name": "S", "format": "tmx"},
            "saved_queries": {"name": "S", "parameters": "q=sea"},
        }.items()
    }
    run_jobs()
    return made | {
        "tasks": Task.objects.first().pk,
        "batches": decision.batch_id,
        "comments": post(f"/api/v1/sentences/{sentence.pk}/comments/", {"text": "Hm"}).json()["id"],
        "inventories": project.inventories.get().pk,
        "tokens": Token.objects.get().pk,
        "tagsets": TagSet.objects.get().pk,
        "tags": Tag.objects.first().pk,
        "training_files": file.pk,
        "models": project.trained_models.get().pk,
        "projects": corpus.project_id,
        "members": Member.objects.get().pk,
        "works": corpus.pk,
        "documents": document.pk,
        "sentences": sentence.pk,
        "decisions": decision.pk,
        "jobs": Job.objects.first().pk,
        "words": word,
    }


def object_urls(ids):
    for route in routes():
        if "<int:pk>" in route and not re.search("people|users", route):
            url = re.sub(r"(\w+)/<int:\w+>", lambda part: f"{part[1]}/{ids[part[1]]}", route)
            url = re.sub("<slug:(language|scope)>", "en", url).replace("<slug:layer>", "tags")
            url = url.replace("<slug:extension>", "csv" if "download" in url else "tmx")
            yield url + "?source=en&target=fr&q=bank&layer=tags&language=en"


def test_to_a_non_member_nothing_exists(ids, client):
    """Not even to an administrator."""
    client.force_login(User.objects.create_superuser("outsider"))
    for url in object_urls(ids):
        statuses = {
            client.generic(method, url).status_code for method in ("GET", "POST", "PATCH", "DELETE")
        }
        assert statuses - {405} == {404}, url
    assert client.get("/api/v1/projects/").json()["count"] == 0


def test_signing_in_is_required(ids, client):
    for url in [*object_urls(ids), "/", "/people/", "/api/v1/projects/", "/api/v1/users/"]:
        assert client.get(url).status_code == (401 if url.startswith("/api") else 302), url


def test_a_viewer_can_open_every_page_and_reading_writes_nothing(ids, client, member):
    client.force_login(member("viewer"))
    with CaptureQueriesContext(connection) as queries:
        for url in object_urls(ids):
            response = client.get(url, follow=True)
            refused = {"archive": 403, "keywords": 400}.get(url.split("/")[-2])
            assert response.status_code in ((refused,) if refused else (200, 405)), url
            assert response.getvalue() or response.status_code == 405
    assert all(query["sql"].startswith("SELECT") for query in queries)


@pytest.mark.parametrize(
    ("role", "allowed"),
    [
        ("viewer", set()),
        ("annotator", {"decide", "bead"}),
        ("curator", {"decide", "bead", "methods", "retry", "create", "edit", "upload"}),
        (
            "owner",
            {"decide", "bead", "methods", "retry", "create", "edit", "upload", "rename", "invite"},
        ),
    ],
)
def test_roles(ids, client, member, role, allowed):
    client.force_login(member(role, "tested"))
    User.objects.create_user("newcomer")
    decision = {"version": 2, "layer": "senses", "word": ids["words"], "value": ""}
    requests = {
        "decide": ("POST", "sentences/{sentences}/decisions", decision),
        "bead": (
            "POST",
            "documents/{documents}/alignment",
            {"version": 1, "cuts": [[0, 0], [1, 1]]},
        ),
        "methods": ("PATCH", "projects/{projects}/methods", {"version": 1, "profile": "fast"}),
        "retry": ("POST", "jobs/{jobs}/retry", {}),
        "create": ("POST", "projects/{projects}/works", {"title": "More"}),
        "edit": ("PATCH", "documents/{documents}", {"version": 1, "year": 1850}),
        "rename": ("PATCH", "projects/{projects}", {"version": 2, "name": "Other"}),
        "invite": (
            "POST",
            "projects/{projects}/members",
            {"username": "newcomer", "role": "viewer"},
        ),
    }
    responses = {
        name: client.generic(
            method, f"/api/v1/{path.format(**ids)}/", json.dumps(body), "application/json"
        )
        for name, (method, path, body) in requests.items()
    }
    upload = {"language": "de", "file": SimpleUploadedFile("a.txt", b"Ein Satz.")}
    responses["upload"] = client.post(f"/api/v1/works/{ids['works']}/documents/", upload)
    assert {name for name, response in responses.items() if response.status_code < 300} == allowed
    for name in responses.keys() - allowed:
        assert responses[name].status_code == 403
        assert "Your role" in responses[name].json()["detail"]


def test_the_last_owner_stays(project, api):
    url = f"/api/v1/members/{Member.objects.get().pk}/"
    assert api.delete(url).status_code == 409
    assert api.patch(url, {"version": 1, "role": "viewer"}).status_code == 409
    assert Member.objects.get().role == "owner"


def test_an_edit_names_the_version_that_it_saw(work, api, client, owner):
    url = f"/api/v1/works/{work.pk}/"
    assert api.patch(url, {"year": 1873}).status_code == 400
    assert api.patch(url, {"year": 1873, "version": 1}).json()["version"] == 2
    client.force_login(owner)
    stale = client.post(f"/works/{work.pk}/edit/", {"title": "Typed with care", "version": 1})
    assert stale.status_code == 409
    assert "Typed with care" in stale.text
    assert api.get(url).json()["title"] == "A letter"


def test_the_setup_link_works_once(db, client):
    demo = Project.objects.create(name="Demo", is_demo=True)
    link = accounts.setup_path()
    assert client.post("/setup/guess/", {"username": "admin", **PASSWORD}).status_code == 404
    assert (
        client.post(link, {"username": "admin", "password1": "123", "password2": "123"}).status_code
        == 400
    )
    assert client.post(link, {"username": "admin", **PASSWORD}).url == f"/projects/{demo.pk}/"
    assert Client().post(link, {"username": "second", **PASSWORD}).status_code == 404
    assert list(User.objects.values_list("username", "is_superuser")) == [("admin", True)]


def test_an_administrator_creates_accounts_whose_owners_choose_the_password(owner, client):
    client.force_login(owner)
    assert client.post("/people/", {"username": "new"}).status_code == 403
    assert client.post(f"/api/v1/users/{owner.pk}/link/").status_code == 403
    client.force_login(User.objects.create_superuser("admin"))
    link = client.post("/people/", {"username": "new"}).context["link"]
    newcomer = Client()
    newcomer.post(
        newcomer.get(link).url, {f"new_{name}": value for name, value in PASSWORD.items()}
    )
    assert newcomer.get("/").context["user"].username == "new"
    assert "has been used" in Client().get(link).text


def test_guessing_passwords_is_stopped(owner, client, settings):
    for _ in range(settings.AXES_FAILURE_LIMIT):
        client.post("/sign-in/", {"username": "owner", "password": "guess"})
    right = client.post("/sign-in/", {"username": "owner", "password": "quiet-harbour-7"})
    assert right.status_code == 429


def test_tokens_are_hashed_limited_and_revocable(api, work, owner):
    other = membership.create_project(owner, "Other")
    made = api.post("/api/v1/tokens/", {"project": work.project_id, "read_only": True}).json()
    assert not Token.objects.filter(digest__contains=made["token"]).exists()
    limited = Client(headers={"Authorization": f"Token {made['token']}"})
    assert [each["name"] for each in limited.get("/api/v1/projects/").json()["results"]] == [
        "Travels"
    ]
    assert limited.get(f"/api/v1/projects/{other.pk}/").status_code == 404
    assert limited.delete(f"/api/v1/works/{work.pk}/").status_code == 403
    assert limited.get("/api/v1/tokens/").status_code == 403
    api.delete(f"/api/v1/tokens/{made['id']}/")
    assert limited.get("/api/v1/projects/").status_code == 401


def test_an_invitation_brings_in_one_person(project, api, client):
    link = api.post(f"/api/v1/projects/{project.pk}/invitations/", {"role": "curator"}).json()[
        "link"
    ]
    assert client.post(link, {"username": "new", **PASSWORD}).url == f"/projects/{project.pk}/"
    assert Member.objects.get(user__username="new").role == "curator"
    assert Client().post(link, {"username": "second", **PASSWORD}).status_code == 409


def test_a_forgotten_password_is_reset_by_mail(owner, client, settings, mailoutbox):
    settings.SENDS_MAIL, settings.CARMEL_URL = True, "https://corpus.example"
    User.objects.update(email="owner@corpus.example")
    client.post("/forgotten/", {"email": "owner@corpus.example"})
    path = re.search(r"https://corpus.example(/\S+)", mailoutbox[0].body)[1]
    assert "new_password1" in client.get(path, follow=True).text


def test_the_bin_gives_back_a_work_and_a_project_whole(ids, api, corpus):
    before = exported(corpus)
    for kind in ("works", "projects"):
        url = f"/api/v1/{kind}/{ids[kind]}/"
        assert api.delete(url).status_code == 204
        assert api.get(f"/api/v1/sentences/{ids['sentences']}/comments/").status_code == 404
        assert [each["id"] for each in api.get("/api/v1/bin/").json()[kind]] == [ids[kind]]
        api.post(f"/api/v1/bin/{kind}/{ids[kind]}/")
        run_jobs()
        assert exported(corpus) == before
    api.delete(url)
    assert api.delete(f"/api/v1/bin/projects/{ids['projects']}/").status_code == 204
    assert not Project.objects.exists()


def test_a_viewer_changes_nothing_by_any_route(ids, client, member):
    """An empty request may also be refused as incomplete, or redirected back to its form."""
    client.force_login(member("viewer"))
    with CaptureQueriesContext(connection) as queries:
        for url, method in product(object_urls(ids), ("POST", "PATCH", "DELETE")):
            assert client.generic(method, url).status_code < 500, url
    assert not [
        each["sql"] for each in queries if each["sql"].startswith(("INSERT", "UPDATE", "DELETE"))
    ]
