"""Walks every route with every method, as each kind of person, against the table in routes.py."""

import json
import re
from itertools import product

import pytest
from django.core.files.base import ContentFile
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext

from corpora.exchange import archives
from corpora.projects import accounts, membership
from corpora.projects.models import User
from corpora.texts import binning
from scripts.walking import QUERY, address, routes
from tests.platform.routes import (
    ADMINISTRATOR,
    FIELDS,
    GUARDED_READS,
    IN_CONFLICT,
    PUBLIC,
    READS,
    ROLES,
    SIGNED_IN,
    STORES_NOTHING,
    VIEWER,
    WRITES,
)

METHODS = "GET", "POST", "PUT", "PATCH", "DELETE"


def test_the_table_has_every_route_and_no_other():
    assert set(routes()) == {*PUBLIC, *READS, *(key.partition(" ")[2] for key in WRITES)}


@pytest.fixture
def walk(ids, owner, project, member, client):
    """Yields each request's key, its response, and whether it wrote. Each write is taken back."""

    def requests(role=None, is_administrator=False, is_signed_in=True):
        user = User.objects.create_user(
            "tested", password="quiet-harbour-7", is_superuser=is_administrator
        )
        binned = membership.create_project(owner, "Binned")
        for each in (project, binned) if role else ():
            membership.add_member(owner, each, "tested", role)
        binning.bin_work(owner, work := project.works.create(title="Binned"))
        places = ids | {
            "archive": b"".join(archives.write(owner, binned)),
            "members": project.members.get(user=member(VIEWER)).pk,
            "tokens": accounts.create_token(user)[0].pk,
            "bin/projects": binned.pk,
            "bin/works": work.pk,
            **dict.fromkeys(("users", "people"), User.objects.create_user("newcomer").pk),
        }
        membership.bin_project(owner, binned)
        if is_signed_in:
            client.force_login(user)
        for route, method in product(sorted(set(routes()) - set(PUBLIC)), METHODS):
            key = f"{method} {route}"
            # A page takes these three for a GET, so one role will do.
            if role in ROLES[1:] and method in METHODS[2:] and not route.startswith("api/"):
                continue
            with transaction.atomic(), CaptureQueriesContext(connection) as queries:
                cookies = client.cookies.copy()
                response = send(client, method, route, places, WRITES.get(key, (0, {}))[1])
                response.getvalue()
                client.cookies.update(cookies)
                transaction.set_rollback(True)
            yield key, response, any(re.match("INSERT|UPDATE|DELETE", q["sql"]) for q in queries)
            connection.queries_log.clear()

    return requests


def send(client, method, route, ids, own):
    url, fields = address(route, ids), FIELDS | own
    if method == "GET":
        return client.get(url + QUERY)
    file = fields.pop("file", None)
    fields = json.loads(re.sub(r'"{(\w+)}"', lambda name: str(ids[name[1]]), json.dumps(fields)))
    if file:
        return client.post(
            url,
            fields
            | {"file": ContentFile(ids["archive"] if file == "{archive}" else file, "a.txt")},
        )
    if method == "POST" and not route.startswith("api/"):
        return client.post(url, fields)
    return client.generic(method, url, json.dumps(fields), "application/json")


def test_a_stranger_is_asked_to_sign_in(walk):
    for key, response, wrote in walk(is_signed_in=False):
        assert not wrote, key
        assert response.status_code == 401 or response.url.startswith("/sign-in/"), key


@pytest.mark.parametrize("is_administrator", [False, True])
def test_to_a_non_member_nothing_exists(walk, is_administrator):
    for key, response, wrote in walk(is_administrator=is_administrator):
        if "#" in key and not re.search("users|people|tokens", key):
            assert (response.status_code in (404, 405), wrote) == (True, False), key
        else:
            assert b"Travels" not in response.content, key


@pytest.mark.parametrize(("role", "is_administrator"), [*product(ROLES, [False]), (VIEWER, True)])
def test_each_role_may_do_what_the_table_says_and_no_more(walk, role, is_administrator):
    has = {SIGNED_IN, *ROLES[: ROLES.index(role) + 1], *[ADMINISTRATOR] * is_administrator}
    faults = []
    for key, response, wrote in walk(role, is_administrator):
        (method, _, route), status = key.partition(" "), response.status_code
        if key in WRITES and WRITES[key][0] not in has:
            is_right = status in ((403, 404) if "bin/" in route else (403,)) and not wrote
        elif key in IN_CONFLICT:
            is_right = status == 409
        elif key in WRITES:
            is_right = status < 400 and wrote != (key in STORES_NOTHING)
        elif method == "GET" and status != 405 and "keywords" not in route:  # it needs two works
            is_allowed = GUARDED_READS.get(route, SIGNED_IN) in has
            is_right = not wrote and status in ((200, 302) if is_allowed else (403,))
        else:
            is_right = status < 500 and not wrote
        if not is_right:
            faults.append(f"{key}: {status}, wrote: {wrote}")
    assert not faults, "\n".join(faults)


def test_a_signed_in_browser_cannot_be_made_to_write_by_another_site(ids, owner):
    client = Client(enforce_csrf_checks=True)
    client.force_login(owner)
    places = ids | dict.fromkeys(("users", "people", "bin/projects", "bin/works"), 1)
    for method, _, route in (key.partition(" ") for key in WRITES):
        response = client.generic(method, address(route, places))
        assert response.status_code == 403, route
        assert "CSRF" in response.text or response.templates[0].name == "403_csrf.html", route
