"""The classes and functions that REST_FRAMEWORK's settings name."""

from typing import Any, cast

import msgspec
from django.utils.translation import gettext
from rest_framework import authentication, exceptions, pagination, permissions, renderers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.language.errors import Refusal
from corpora.projects.accounts import user_of_token
from corpora.projects.models import User
from corpora.projects.web import explain, status_of


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if user := user_of_token(key):
            return user, None
        raise exceptions.AuthenticationFailed(gettext("This token is not valid."))


class MayUseToken(permissions.IsAuthenticated):
    def has_permission(self, request: Request, view: Any) -> bool:
        if not super().has_permission(request, view):
            return False
        token = cast(User, request.user).token
        only_reads = request.method in permissions.SAFE_METHODS or getattr(
            view, "only_reads", False
        )
        if token and token.read_only and not only_reads:
            raise exceptions.PermissionDenied(gettext("This token can only read."))
        return True


class JSONRenderer(renderers.JSONRenderer):
    """On a page of the reader, msgspec is several times faster than the standard library."""

    def render(self, data: Any, *_: Any, **__: Any) -> bytes:
        return b"" if data is None else msgspec.json.encode(data, enc_hook=self._plain)

    def _plain(self, value: object) -> object:
        return str.__str__(value) if isinstance(value, str) else self.encoder_class().default(value)


class Pagination(pagination.PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    """Every error has `detail`, in words; one about fields also has `fields`."""
    from rest_framework.views import exception_handler  # that module loads the settings above

    if isinstance(error, Refusal):
        return Response({"detail": explain(error)}, status_of(error))
    response = exception_handler(error, context)
    if response and isinstance(error, exceptions.ValidationError):
        fields = response.data if isinstance(response.data, dict) else {"body": response.data}
        detail = " ".join(f"{name}: {_in_words(faults)}" for name, faults in fields.items())
        response.data = {"detail": detail, "fields": fields}
    return response


def _in_words(faults: Any) -> str:
    if isinstance(faults, str):
        return faults
    return " ".join(map(_in_words, faults.values() if isinstance(faults, dict) else faults))


def describe_errors(result: dict[str, Any], **_: object) -> dict[str, Any]:
    """Adds the one shape of errors to every operation of the schema."""
    properties = {"detail": {"type": "string"}, "fields": {"type": "object"}}
    result["components"]["schemas"]["Error"] = {
        "type": "object",
        "properties": properties,
        "required": ["detail"],
    }
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for operations in result["paths"].values():
        for operation in operations.values():
            operation["responses"]["4XX"] = {
                "description": "A refusal, in words.",
                "content": content,
            }
    return result
