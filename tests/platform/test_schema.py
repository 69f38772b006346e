"""Schemathesis tries every operation of the API, on objects that exist."""

import re

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from corpora.projects import accounts

EXAMPLES = 4


@pytest.fixture
def application():
    """As Django's test client does, this keeps the test's transaction open."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield get_wsgi_application()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_no_server_error_and_no_answer_that_the_schema_denies(ids, owner, application):
    headers = {"Authorization": f"Token {accounts.create_token(owner)[1]}"}
    url = "/api/v1/schema/?format=json"
    schema, faults, answered = (
        schemathesis.openapi.from_wsgi(url, application, headers=headers),
        {},
        set(),
    )

    def attempt(case):
        if "id" in (case.path_parameters or {}):
            case.path_parameters["id"] = ids.get(re.search(r"(\w+)/\{id\}", case.path)[1], 1)
        with transaction.atomic():
            try:
                response = case.call(headers=headers)
                case.validate_response(response, [not_a_server_error, response_schema_conformance])
                answered.update([case.operation.label] * (response.status_code < 300))
            except BaseException as fault:
                faults[case.operation.label] = str(getattr(fault, "exceptions", [fault])[0])[:300]
            transaction.set_rollback(True)

    quick = settings(
        max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )
    for operation in schema.get_all_operations():
        quick(given(case=operation.ok().as_strategy())(attempt))()
    assert not faults, "\n".join(map(str, faults.items()))
    assert len(answered) > 70
