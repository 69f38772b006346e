from functools import partial
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from corpora.projects.permissions import find
from corpora.projects.web import SignedInRequest, form_page
from corpora.texts import binning, catalogue, forms
from corpora.texts.models import Document, Work


def edit_work(request: SignedInRequest, pk: int) -> HttpResponse:
    work = find(request.user, Work, pk)

    def save(**fields: Any) -> HttpResponse:
        catalogue.change_work(request.user, work, **fields)
        return redirect("work", pk)

    form = partial(forms.EditWorkForm, instance=work)
    return form_page(request, form, save, "texts/edit.html", _context(work, work, "remove-work"))


def edit_document(request: SignedInRequest, pk: int) -> HttpResponse:
    document = find(request.user, Document, pk)

    def save(**fields: Any) -> HttpResponse:
        catalogue.change_document(request.user, document, **fields)
        return redirect("work", document.work_id)

    form = partial(forms.EditDocumentForm, instance=document)
    context = _context(document.work, document, "remove-document")
    return form_page(request, form, save, "texts/edit.html", context)


def _context(work: Work, text: Work | Document, removal: str) -> dict[str, Any]:
    return {
        "project": work.project,
        "work": work,
        "heading": str(text),
        "goes_to_bin": text is work,
        "removal": reverse(removal, args=[text.pk]),
    }


@require_POST
def remove_work(request: SignedInRequest, pk: int) -> HttpResponse:
    work = find(request.user, Work, pk)
    binning.bin_work(request.user, work)
    return redirect("project", work.project_id)


@require_POST
def remove_document(request: SignedInRequest, pk: int) -> HttpResponse:
    document = find(request.user, Document, pk)
    catalogue.remove_document(request.user, document)
    return redirect("work", document.work_id)


def bin_page(request: SignedInRequest) -> HttpResponse:
    return render(request, "texts/bin.html", {"kinds": binning.contents(request.user)})


@require_POST
def binned(request: SignedInRequest, kind: str, pk: int) -> HttpResponse:
    action = binning.purge if request.POST.get("action") == "purge" else binning.restore
    action(request.user, binning.find_binned(request.user, kind, pk))
    return redirect("bin")
