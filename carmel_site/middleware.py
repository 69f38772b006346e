from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from corpora.language.errors import Refusal
from corpora.projects.web import explain, status_of

CONTENT_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"


class PageMiddleware:
    """Forbids foreign and inline scripts, and shows a refusal that no form caught as a page."""

    def __init__(self, respond: Callable[[HttpRequest], HttpResponse]) -> None:
        self._respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self._respond(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_POLICY)
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Refusal):
            return None
        return render(request, "403.html", {"exception": explain(error)}, status=status_of(error))
