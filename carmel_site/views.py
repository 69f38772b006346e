"""The pages that show several apps at once: a project's, a work's, and the API's."""

import sys
from collections.abc import Iterable
from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext
from drf_spectacular.views import SpectacularSwaggerSplitView
from rest_framework.request import Request

from carmel_site.middleware import CONTENT_POLICY
from corpora.alignment import maps
from corpora.alignment.models import Alignment
from corpora.jobs.models import Job, State
from corpora.projects.models import Project
from corpora.projects.outages import outage_of
from corpora.projects.permissions import abilities, find
from corpora.projects.web import SignedInRequest, explain, form_page
from corpora.texts import catalogue
from corpora.texts.forms import WorkForm
from corpora.texts.models import Work
from wsd import wordnets


def project(request: SignedInRequest, pk: int) -> HttpResponse:
    project = find(request.user, Project, pk)

    def save(**fields: Any) -> HttpResponse:
        return redirect("upload", catalogue.create_work(request.user, project, **fields).pk)

    works = list(project.works.prefetch_related("documents"))
    context = _context(request, project, works, project.jobs.exclude(state=State.DONE))
    return form_page(request, WorkForm, save, "overview/project.html", context | {"works": works})


def work(request: SignedInRequest, pk: int) -> HttpResponse:
    work = find(request.user, Work, pk)
    documents = list(work.documents.all())
    ladders = Alignment.objects.filter(source__in=documents[:1]).order_by("target_id")
    alignments = {each.target_id: each for each in ladders.select_related("source", "target")}
    drawn = [(each, maps.stretches(each)) for each in alignments.values() if each.is_translation]
    context = _context(request, work.project, [work], work.project.jobs.filter(work_id=pk)) | {
        "work": work,
        "documents": [(document, alignments.get(document.pk)) for document in documents],
        "is_readable": any(document.ready for document in documents),
        "maps": [(each, found, maps.least_certain(found)) for each, found in drawn],
    }
    return render(request, "overview/work.html", context)


def _context(
    request: SignedInRequest, project: Project, works: list[Work], jobs: Iterable[Job]
) -> dict[str, Any]:
    titles: dict[int | None, str] = {work.pk: work.title for work in works}
    jobs = list(jobs)
    lacks_wordnets = any(job.kind == "wordnets" and job.state == State.WAITING for job in jobs)
    return {
        "project": project,
        "may": abilities(request.user, project.pk),
        "jobs": [(job, titles.get(job.work_id)) for job in jobs],
        "is_busy": any(job.is_active for job in jobs),
        "how_to_install": wordnets.HOW_TO_INSTALL if lacks_wordnets else None,
    }


def server_error(request: HttpRequest) -> HttpResponse:
    """Asks nothing of the database, which may be what failed."""
    outage = outage_of(sys.exception())
    status = HTTPStatus.SERVICE_UNAVAILABLE if outage else HTTPStatus.INTERNAL_SERVER_ERROR
    unknown = gettext("Something went wrong on the server. Its log has the details.")
    reason = explain(outage) if outage else unknown
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": reason}, status=status)
    return HttpResponse(render_to_string("403.html", {"exception": reason}), status=status)


class ApiBrowser(SpectacularSwaggerSplitView):
    """Its script and styles come from this server. They need inline styles, and images as data."""

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        loose = "style-src 'self' 'unsafe-inline'; img-src 'self' data:"
        response["Content-Security-Policy"] = f"{CONTENT_POLICY}; {loose}"
        return super().finalize_response(request, response, *args, **kwargs)
