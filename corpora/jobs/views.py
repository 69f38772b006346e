from http import HTTPStatus
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from corpora.jobs import health, queue
from corpora.jobs.models import Job, State
from corpora.projects.models import Project
from corpora.projects.permissions import abilities, find
from corpora.projects.web import SignedInRequest


@require_POST
def job_action(request: SignedInRequest, pk: int, action: str) -> HttpResponse:
    job = find(request.user, Job, pk)
    queue.ACTIONS[action](request.user, job)
    return redirect("work", job.work_id) if job.work_id else redirect("project", job.project_id)


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        return JsonResponse({"database": True, **health.services_alive()})
    except DatabaseError:
        return JsonResponse({"database": False}, status=HTTPStatus.SERVICE_UNAVAILABLE)


def live_context(request: SignedInRequest, project: Project, *kinds: str) -> dict[str, Any]:
    """For a page that extends overview/live.html, and shows the unfinished jobs of some kinds."""
    jobs = list(project.jobs.filter(kind__in=kinds).exclude(state=State.DONE))
    return {
        "project": project,
        "may": abilities(request.user, project.pk),
        "jobs": [(job, "") for job in jobs],
        "is_busy": any(job.is_active for job in jobs),
    }


def services(request: HttpRequest) -> dict[str, Any]:
    """A context processor. The function is called only by a template that shows the warning."""
    return {"services_alive": health.services_alive}
