"""The editors' page, and those of queues, progress and history."""

from functools import partial
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST

from corpora.editors import forms
from corpora.projects.models import Project
from corpora.projects.permissions import abilities, find
from corpora.projects.web import SignedInRequest, form_page
from corpora.review import decisions, history, queues
from corpora.review.agreement import agreement_of
from corpora.review.layers import layer_named, layers
from corpora.review.models import Batch, Comment, Queue
from corpora.texts.models import Sentence

BATCHES_PER_PAGE, COMMENTS_SHOWN = 30, 10


def _page(
    request: SignedInRequest, project: Project, template: str, **context: Any
) -> HttpResponse:
    return render(
        request,
        f"editors/{template}.html",
        {"project": project, "may": abilities(request.user, project.pk)} | context,
    )


@ensure_csrf_cookie
def edit_sentence(request: SignedInRequest, pk: int, layer: str) -> HttpResponse:
    work = find(request.user, Sentence, pk).document.work
    start = {"sentence": pk, "word": request.GET.get("word"), "other": request.GET.get("other")}
    return _editor(request, work.project, layer, start, work=work)


@ensure_csrf_cookie
def work_queue(request: SignedInRequest, pk: int) -> HttpResponse:
    queue = find(request.user, Queue, pk)
    start = {"queue": pk, "adjudicates": "adjudicate" in request.GET}
    return _editor(request, queue.project, queue.layer, start, queue=queue)


def _editor(
    request: SignedInRequest, project: Project, layer: str, start: dict[str, Any], **context: Any
) -> HttpResponse:
    rules, has_own_tags = layer_named(layer), project.tag_sets.exists()
    others = {name: own.label for name, own in layers().items() if name != "xpos" or has_own_tags}
    setup = start | {"project": project.pk, "layer": layer}
    return _page(request, project, "editor", setup=setup, layer=rules, layers=others, **context)


def review_page(request: SignedInRequest, pk: int) -> HttpResponse:
    project = find(request.user, Project, pk)
    comments = Comment.objects.filter(sentence__document__work__project=pk).select_related(
        "author", "sentence"
    )
    return _page(
        request,
        project,
        "review",
        queues=[
            (own, layers()[own.layer].label)
            for own in queues.with_progress(project.queues.prefetch_related("assignees"))
        ],
        progress=history.progress_of(pk),
        comments=comments.order_by("-id")[:COMMENTS_SHOWN],
    )


def new_queue(request: SignedInRequest, pk: int) -> HttpResponse:
    project = find(request.user, Project, pk)

    def save(**fields: Any) -> HttpResponse:
        from corpora.editors.selection import make_queue

        filters = {name: fields.pop(name) for name in ("language", "document", "works")}
        return redirect("queue", make_queue(request.user, project, filters=filters, **fields).pk)

    initial = request.GET.dict() | {
        "works": request.GET.getlist("work"),
        "name": request.GET.get("q", "")[:200],
    }

    def form(*given: Any) -> forms.QueueForm:
        return forms.QueueForm(project, *given[:1], initial=initial)

    return form_page(request, form, save, "editors/new_queue.html", {"project": project})


def queue_page(request: SignedInRequest, pk: int) -> HttpResponse:
    queue = find(request.user, Queue, pk)

    def save(**fields: Any) -> HttpResponse:
        queues.change_queue(request.user, queue, **fields)
        return redirect("queue", pk)

    context = {
        "project": queue.project,
        "may": abilities(request.user, queue.project_id),
        "queue": queues.with_progress(Queue.objects.filter(pk=pk)).get(),
        "label": layers()[queue.layer].label,
        "agreement": agreement_of(queue) if queue.copies > 1 else None,
    }
    return form_page(
        request, partial(forms.EditQueueForm, instance=queue), save, "editors/queue.html", context
    )


@require_POST
def remove_queue(request: SignedInRequest, pk: int) -> HttpResponse:
    queue = find(request.user, Queue, pk)
    queues.remove_queue(request.user, queue)
    return redirect("review", queue.project_id)


def history_page(request: SignedInRequest, pk: int) -> HttpResponse:
    project, batches = find(request.user, Project, pk), history.batches_of(pk)
    if author := request.GET.get("author", "").replace("\0", ""):
        batches = batches.filter(author__username=author)
    page = Paginator(batches, BATCHES_PER_PAGE).get_page(request.GET.get("page"))
    found = history.entries(list(page), request.user, pk, in_words=True)
    entries = [(own, layers()[own.batch.layer]) for own in found]
    return _page(request, project, "history", page=page, entries=entries, author=author)


@require_POST
def undo_batch(request: SignedInRequest, pk: int) -> HttpResponse:
    batch = find(request.user, Batch, pk)
    decisions.undo(request.user, batch, redo="redo" in request.POST)
    return redirect("history", batch.project_id)
