"""Refuses an oversized request by its header, before a byte of it is stored."""

from collections.abc import Callable
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from corpora.exchange.archives import LARGEST_ARCHIVE
from corpora.formats.decoding import LARGEST_DOCUMENT, MEGABYTE, check_size
from corpora.language.errors import TooLarge
from corpora.projects.web import explain

# Most clients send the whole body before they read the answer, and see only a broken connection
# if it is closed on them. So a body up to this size is read, and thrown away.
LARGEST_DISCARDED = 20 * LARGEST_DOCUMENT


def refuse_oversized(
    respond: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        size = int(request.META.get("CONTENT_LENGTH") or 0)
        try:
            # The form's other fields need room too.
            limit = (
                LARGEST_ARCHIVE if request.path_info.endswith("/archives/") else LARGEST_DOCUMENT
            )
            if size > limit + MEGABYTE:
                check_size(size, limit)
        except TooLarge as refusal:
            while size <= LARGEST_DISCARDED and request.read(MEGABYTE):
                pass
            status = HTTPStatus.REQUEST_ENTITY_TOO_LARGE
            if request.path_info.startswith("/api/"):
                return JsonResponse({"detail": explain(refusal)}, status=status)
            return render(request, "403.html", {"exception": explain(refusal)}, status=status)
        return respond(request)

    return middleware
