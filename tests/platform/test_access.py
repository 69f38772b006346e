import re

from django.test import Client

from corpora.projects import accounts, membership
from corpora.projects.models import Member, Project, Token, User
from tests.support import exported, run_jobs

PASSWORD = {"password1": "quiet-harbour-7", "password2": "quiet-harbour-7"}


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
