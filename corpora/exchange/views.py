from typing import Any

from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect

from corpora.exchange import exports, uploads
from corpora.exchange.forms import UploadForm
from corpora.projects.permissions import find
from corpora.projects.web import SignedInRequest, attachment, form_page
from corpora.texts.models import Document, Work


def upload(request: SignedInRequest, pk: int) -> HttpResponse:
    work = find(request.user, Work, pk)

    def save(original: bool, **fields: Any) -> HttpResponse:
        uploads.upload(request.user, work, original=original or None, **fields)
        return redirect("work", pk)

    context = {"project": work.project, "work": work, "has_documents": work.documents.exists()}
    return form_page(request, UploadForm, save, "exchange/upload.html", context)


def export(
    request: SignedInRequest, model: type[exports.Exportable], pk: int, extension: str
) -> StreamingHttpResponse:
    subject: Any = find(request.user, model, pk)
    chosen = exports.export_format(extension)
    title, ending = str(subject), extension
    if isinstance(subject, Document):
        title, ending = subject.work.title, f"{subject.language}.{extension}"
    return StreamingHttpResponse(
        chosen.write(subject, request.user),
        content_type=chosen.media_type,
        headers=attachment(title, ending),
    )
