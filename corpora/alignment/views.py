from functools import partial
from typing import Any

from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from corpora.alignment import encoder, forms
from corpora.alignment.installing import request_install
from corpora.alignment.lexicon import LexiconView, language_pairs
from corpora.language.codes import direction
from corpora.projects.models import Project
from corpora.projects.permissions import abilities, find
from corpora.projects.web import SignedInRequest, form_page
from corpora.texts import catalogue
from corpora.texts.models import pair_name

HEADWORDS_PER_PAGE = 20


def methods(request: SignedInRequest, pk: int) -> HttpResponse:
    project = find(request.user, Project, pk)

    def save(**fields: Any) -> HttpResponse:
        catalogue.change_methods(request.user, project, **fields)
        return redirect("project", pk)

    context = {
        "project": project,
        "may": abilities(request.user, pk),
        "has_encoder": encoder.is_installed(),
    }
    return form_page(
        request,
        partial(forms.MethodsForm, instance=project),
        save,
        "alignment/methods.html",
        context,
    )


@require_POST
def install_encoder(request: SignedInRequest, pk: int) -> HttpResponse:
    request_install(request.user, find(request.user, Project, pk))
    return redirect("project", pk)


def lexicon(request: SignedInRequest, pk: int) -> HttpResponse:
    project, form = find(request.user, Project, pk), forms.LexiconForm(request.GET)
    if not form.is_valid():
        raise BadRequest
    pairs = {"-".join(pair): pair for pair in language_pairs(project)}
    context: dict[str, Any] = {"project": project, "query": form.cleaned_data["q"]}
    if pairs:
        chosen = (
            form.cleaned_data["pair"] if form.cleaned_data["pair"] in pairs else next(iter(pairs))
        )
        view = LexiconView(project, *pairs[chosen])
        page = Paginator(view.headwords(context["query"]), HEADWORDS_PER_PAGE).get_page(
            request.GET.get("page")
        )
        context |= {
            "pairs": {key: pair_name(*pair) for key, pair in pairs.items()},
            "chosen": chosen,
            "sides": [{"lang": code, "dir": direction(code)} for code in pairs[chosen]],
            "page": page,
            "entries": view.entries(page),
        }
    return render(request, "alignment/lexicon.html", context)
