"""The search page, and the page of a project's word lists."""

from http import HTTPStatus
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from corpora.language.errors import Refusal
from corpora.projects.models import Project
from corpora.projects.permissions import abilities, find
from corpora.projects.web import (
    SignedInRequest,
    checked_query,
    cleaned,
    explain,
    status_of,
    table_download,
)
from corpora.search import asking
from corpora.search.models import SavedQuery
from corpora.texts.models import documents_of, language_name
from tagging.universal import UPOS

VIEW_NAMES = {
    "": _("Lines"),
    "translations": _("Translations"),
    "senses": _("Senses"),
    "works": _("By work"),
    "collocates": _("Collocates"),
    "dispersion": _("Where it falls"),
}
PROJECT_VIEW_NAMES = {
    "coverage": _("Size and coverage"),
    "words": _("Word list"),
    "keywords": _("Keywords"),
}
SORTS = {
    "": _("In the order of the text"),
    "left": _("By the left"),
    "match": _("By the match"),
    "right": _("By the right"),
}
PLOT_HEIGHT = 20


class SaveForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = SavedQuery
        fields = ("name", "parameters")


def _context(request: SignedInRequest, project: Project, views: dict[str, Any]) -> dict[str, Any]:
    documents, view = list(documents_of(project.pk)), request.GET.get("view", "")
    return {
        "project": project,
        "may": abilities(request.user, project.pk),
        "languages": {each.language: language_name(each.language) for each in documents},
        "works": {str(each.work_id): each.work for each in documents},
        "views": views,
        "view": view if view in views else next(iter(views)),
        "tags": UPOS,
    }


def _shown(table: Any) -> dict[str, Any]:
    return {
        "table": table,
        "rows": list(zip(table.rows, table.queries or [""] * len(table.rows), strict=True)),
    }


def _plot(rows: list[list[Any]]) -> list[tuple[list[str], list[tuple[int, int, int]]]]:
    return [
        (
            row[:2],
            [
                (x, PLOT_HEIGHT - max(round(PLOT_HEIGHT * n / max(row[2:])), 2), n)
                for x, n in enumerate(row[2:])
                if n
            ],
        )
        for row in rows
    ]


def search_page(request: SignedInRequest, pk: int) -> HttpResponse:
    project = find(request.user, Project, pk)
    context, status = _context(request, project, VIEW_NAMES), HTTPStatus.OK
    context |= {
        "saved": project.saved_queries.all(),
        "sorts": SORTS,
        "q": (typed := request.GET.get("q", "")),
    }
    try:
        if typed.strip():
            given = checked_query(asking.Question, request.GET)
            answer = asking.Answer(project, given, waits=False)
            context |= {"answer": answer, "page": given["page"]}
            if context["view"] == "dispersion":
                context["plot"] = _plot(answer.table("dispersion", 0).rows)
            elif context["view"]:
                context |= _shown(answer.table(context["view"], given["page_size"]))
            else:
                context["lines"] = answer.lines()
    except Refusal as refusal:
        context["problem"], status = explain(refusal), status_of(refusal)
        if isinstance(place := refusal.values.get("place"), int):
            context["pointed"] = typed[: place - 1], typed[place - 1 : place] or " ", typed[place:]
    return render(request, "search/search.html", context, status=status)


def statistics_page(request: SignedInRequest, pk: int) -> HttpResponse:
    project = find(request.user, Project, pk)
    context = _context(request, project, PROJECT_VIEW_NAMES) | {"attributes": asking.LISTED}
    try:
        context |= _shown(
            asking.project_table(
                project, str(context["view"]), checked_query(asking.Listing, request.GET)
            )
        )
    except Refusal as refusal:
        context["problem"] = explain(refusal)
    return render(request, "search/statistics.html", context)


def download(request: SignedInRequest, pk: int, extension: str) -> HttpResponse:
    project, view = find(request.user, Project, pk), request.GET.get("view", "")
    if view in asking.PROJECT_TABLES:
        given = checked_query(asking.Listing, request.GET) | {"page_size": asking.MOST_LINES}
        table = asking.project_table(project, view, given)
    else:
        answer = asking.Answer(project, checked_query(asking.Question, request.GET))
        if view not in asking.TABLES:
            return table_download(answer.rows(), "concordance", extension)
        table = answer.table(view, asking.MOST_LINES)
    return table_download([table.header, *table.rows], view, extension)


@require_POST
def save_query(request: SignedInRequest, pk: int) -> HttpResponse:
    project = find(request.user, Project, pk)
    return redirect(
        "saved-query",
        asking.save_query(request.user, project, **cleaned(SaveForm(request.POST))).pk,
    )


def saved_query(request: SignedInRequest, pk: int) -> HttpResponse:
    """Its link, which any member can follow. A POST removes it."""
    saved = find(request.user, SavedQuery, pk)
    page = reverse("search", args=[saved.project_id])
    if request.method == "POST":
        asking.remove_query(request.user, saved)
        return redirect(page)
    return redirect(f"{page}?{saved.parameters}")
