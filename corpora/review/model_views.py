"""The buttons that train a model, and that put one to use."""

from django import forms
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from corpora.jobs.models import TrainedModel
from corpora.projects.models import Project
from corpora.projects.permissions import find
from corpora.projects.web import SignedInRequest
from corpora.review import retraining


class TrainForm(forms.Form):
    layer = forms.CharField()
    scope = forms.CharField(max_length=10)
    method = forms.CharField(required=False)


@require_POST
def train(request: SignedInRequest, pk: int) -> HttpResponse:
    project, form = find(request.user, Project, pk), TrainForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    retraining.request_training(request.user, project, **form.cleaned_data)
    return redirect("tagging", pk, form.cleaned_data["scope"])


@require_POST
def use(request: SignedInRequest, pk: int) -> HttpResponse:
    model = find(request.user, TrainedModel, pk)
    retraining.set_active(request.user, model, request.POST.get("active") == "yes")
    return redirect("model", pk)
