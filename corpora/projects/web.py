"""What all pages share: the signed-in request, refusals in words, and the handling of forms."""

from collections.abc import Callable, Iterable
from http import HTTPStatus
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext
from rest_framework.serializers import Serializer

from corpora.formats import tables
from corpora.language.errors import Conflict, InputError, Refusal, TooLarge, gettext_noop
from corpora.projects.fields import LARGEST_VERSION
from corpora.projects.models import User

LONGEST_FILE_NAME = 80


class SignedInRequest(HttpRequest):
    user: User


def explain(refusal: Refusal) -> str:
    """The refusal in the user's language."""
    return gettext(refusal.message) % refusal.values


def status_of(refusal: Refusal) -> HTTPStatus:
    if isinstance(refusal, TooLarge):
        return HTTPStatus.REQUEST_ENTITY_TOO_LARGE
    return HTTPStatus.BAD_REQUEST if isinstance(refusal, InputError) else HTTPStatus.CONFLICT


class VersionedForm(forms.ModelForm):  # type: ignore[type-arg]
    """Edits an object, and says which version of it the user saw."""

    version = forms.IntegerField(widget=forms.HiddenInput, min_value=0, max_value=LARGEST_VERSION)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["version"] = self.instance.version


def form_page(
    request: HttpRequest,
    form_class: Callable[..., forms.BaseForm],
    save: Callable[..., HttpResponse],
    template: str,
    context: dict[str, Any],
) -> HttpResponse:
    """Show a form, or pass its fields to `save`. A refusal returns with all that was typed."""
    form = form_class(request.POST, request.FILES) if request.method == "POST" else form_class()
    status = HTTPStatus.BAD_REQUEST if form.is_bound else HTTPStatus.OK
    if form.is_valid():
        try:
            return save(**form.cleaned_data)
        except (InputError, Conflict) as refusal:
            form.add_error(None, explain(refusal))
            status = status_of(refusal)
    return render(request, template, {**context, "form": form}, status=status)


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """The fields of a form that has no page of its own."""
    if not form.is_valid():
        faults = (f"{name}: {fault}" for name, own in form.errors.items() for fault in own)
        raise InputError("%(reason)s", reason=" ".join(faults))
    return form.cleaned_data


def checked_query(kind: type[Serializer[Any]], parameters: QueryDict) -> dict[str, Any]:
    """A field that a form left empty counts as absent."""
    filled = parameters.copy()
    for name, values in parameters.lists():
        filled.setlist(name, list(filter(None, values)))
        if not filled.getlist(name):
            del filled[name]
    given = kind(data=filled)
    if not given.is_valid():
        raise InputError(
            "%(reason)s",
            reason=" ".join(
                f"{name}: {faults[0] if isinstance(faults, list) else faults}"
                for name, faults in given.errors.items()
            ),
        )
    return dict(given.validated_data)


def table_download(rows: Iterable[Iterable[object]], name: str, extension: str) -> HttpResponse:
    if extension not in tables.MEDIA_TYPES:
        names = ", ".join(tables.MEDIA_TYPES)
        raise InputError(gettext_noop("The format must be one of: %(names)s."), names=names)
    content = b"".join(tables.write(rows, extension))
    return HttpResponse(content, tables.MEDIA_TYPES[extension], headers=attachment(name, extension))


def attachment(name: str, extension: str) -> dict[str, str]:
    """The header that makes a response a download."""
    stem = slugify(name, allow_unicode=True)[:LONGEST_FILE_NAME] or "corpus"
    return {"Content-Disposition": str(content_disposition_header(True, f"{stem}.{extension}"))}
