"""The pages for uploads, exports, snapshots and archives."""

from typing import Any

from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.cache import get_conditional_response
from django.utils.http import urlencode
from django.utils.translation import gettext
from django.views.decorators.http import require_POST
from rest_framework import serializers

from corpora.exchange import archives, forms, snapshots, uploads
from corpora.exchange.exports import FORMATS, Export
from corpora.exchange.exports.selection import REVIEWABLE, Exportable, Selection
from corpora.exchange.models import Snapshot
from corpora.jobs.views import live_context
from corpora.language.errors import InputError, Refusal, gettext_noop
from corpora.projects.models import Project
from corpora.projects.permissions import find
from corpora.projects.web import (
    SignedInRequest,
    attachment,
    checked_query,
    cleaned,
    explain,
    form_page,
)
from corpora.texts import catalogue
from corpora.texts.models import Document, Work, documents_of


class Filters(serializers.Serializer[Any]):
    languages = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="Repeat it, or use commas."
    )
    reviewed = serializers.ChoiceField(
        ["", *REVIEWABLE], default="", help_text="Only what people have reviewed in this layer."
    )
    least_confidence = serializers.FloatField(min_value=0, max_value=1, default=0)

    def validate_languages(self, given: list[str]) -> list[str]:
        return [code for own in given for code in own.split(",")]


class ExportQuery(Filters):
    since = serializers.IntegerField(
        min_value=0,
        max_value=2**62,
        default=None,
        allow_null=True,
        help_text="An earlier export's Carmel-Revision.",
    )


def upload(request: SignedInRequest, pk: int) -> HttpResponse:
    work = find(request.user, Work, pk)

    def save(original: bool, **fields: Any) -> HttpResponse:
        uploads.upload(request.user, work, original=original or None, **fields)
        return redirect("work", pk)

    context = {"project": work.project, "work": work, "has_documents": work.documents.exists()}
    return form_page(request, forms.UploadForm, save, "exchange/upload.html", context)


def new_work(request: SignedInRequest, pk: int) -> HttpResponse:
    project = find(request.user, Project, pk)

    def save(title: str, author: str, original: bool, **fields: Any) -> HttpResponse:
        work = catalogue.create_work(request.user, project, title=title, author=author)
        try:
            uploads.upload(request.user, work, **fields)
        except Refusal:
            work.delete()
            raise
        return redirect("work", work.pk)

    return form_page(request, forms.NewWorkForm, save, "exchange/upload.html", {"project": project})


@require_POST
def preview(request: SignedInRequest, pk: int) -> HttpResponse:
    """A part of the upload page, which asks for it as files are chosen."""
    project = find(request.user, Project, pk)
    try:
        given = cleaned(forms.ReadingForm(request.POST, request.FILES))
        found = uploads.preview(request.user, project, **dict[str, Any](given, keep=())) | {
            "keep": given["keep"]
        }
    except Refusal as refusal:
        found = {"problem": explain(refusal)}
    for document in found.get("documents", ()):
        for aside in document["asides"]:
            aside["label"] = forms.ASIDE_LABELS[aside["kind"]]
    return render(request, "exchange/preview.html", found)


def export(
    request: SignedInRequest, model: type[Exportable], pk: int, extension: str
) -> HttpResponseBase:
    subject: Any = find(request.user, model, pk)
    own = Export(
        Selection(subject, request.user, **checked_query(ExportQuery, request.GET)), extension
    )
    title, ending = str(subject), own.format.extension
    if isinstance(subject, Document):
        title, ending = subject.work.title, f"{subject.language}.{ending}"
    title += "" if extension == own.format.extension else f" {extension.removesuffix(f'-{ending}')}"
    headers = own.headers | attachment(title, ending) | {"Cache-Control": "private, no-cache"}
    if unchanged := get_conditional_response(request, etag=own.headers["ETag"]):
        own.close()
        return HttpResponse(status=unchanged.status_code, headers=own.headers)
    return StreamingHttpResponse(own, content_type=own.format.media_type, headers=headers)


def export_page(request: SignedInRequest, model: type[Exportable], pk: int) -> HttpResponse:
    subject: Any = find(request.user, model, pk)
    project = Selection(subject).project

    def save(name: str, **fields: Any) -> HttpResponse:
        kind, filters = fields.pop("format"), {key: value for key, value in fields.items() if value}
        if "freeze" not in request.POST or subject != project:
            Export(Selection(subject, **filters), kind).close()  # so that the form shows a refusal
            url = reverse(f"export-{model._meta.model_name}", args=[pk, kind])
            return redirect(f"{url}?{urlencode(filters, doseq=True)}")
        if not name:
            raise InputError(gettext_noop("Give the snapshot a name."))
        snapshots.create(request.user, project, name, kind, filters)
        return redirect(request.path)

    codes = list(dict.fromkeys(documents_of(project.pk).values_list("language", flat=True)))
    context = {
        "subject": subject,
        "is_whole": subject == project,
        "snapshots": project.snapshots.all(),
    }
    context |= live_context(request, project, "snapshot")
    return form_page(
        request,
        lambda *given: forms.ExportForm(codes, *given[:1]),
        save,
        "exchange/export.html",
        context,
    )


def snapshot_file(request: SignedInRequest, pk: int) -> HttpResponseBase:
    own = find(request.user, Snapshot, pk)
    kind, etag = FORMATS[own.format], f'"{own.sha256}"'
    headers = attachment(own.name, kind.extension) | {"ETag": etag, "Content-Length": str(own.size)}
    if own.sha256 and (unchanged := get_conditional_response(request, etag=etag)):
        return unchanged
    return StreamingHttpResponse(
        snapshots.content_of(own), content_type=kind.media_type, headers=headers
    )


@require_POST
def remove_snapshot(request: SignedInRequest, pk: int) -> HttpResponse:
    own = find(request.user, Snapshot, pk)
    snapshots.remove(request.user, own)
    return redirect("export-project", own.project_id)


def archive(request: SignedInRequest, pk: int) -> StreamingHttpResponse:
    project = find(request.user, Project, pk)
    headers = attachment(project.name, "carmel.zip")
    return StreamingHttpResponse(
        archives.write(request.user, project), content_type="application/zip", headers=headers
    )


def import_archive(request: SignedInRequest) -> HttpResponse:
    def save(file: Any) -> HttpResponse:
        return redirect("project", archives.read(request.user, file, file.name).pk)

    return form_page(
        request, forms.ArchiveForm, save, "form.html", {"heading": gettext("Import a project")}
    )
