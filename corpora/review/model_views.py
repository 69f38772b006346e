"""The page of a project's models: training them, scheduling that, and putting one to use."""

from functools import partial
from typing import Any, ClassVar

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from corpora.jobs.models import TrainedModel
from corpora.jobs.views import live_context
from corpora.projects.charts import line_chart
from corpora.projects.models import Project
from corpora.projects.permissions import find
from corpora.projects.web import SignedInRequest, cleaned, form_page
from corpora.review import retraining, schedules
from corpora.review.layers import layer_named, layers
from corpora.review.models import Schedule
from corpora.texts.models import language_name


class TrainForm(forms.Form):
    layer = forms.CharField()
    scope = forms.CharField(max_length=10)
    method = forms.CharField(required=False)


@require_POST
def train(request: SignedInRequest, pk: int) -> HttpResponse:
    project = find(request.user, Project, pk)
    retraining.request_training(request.user, project, **cleaned(TrainForm(request.POST)))
    return _back(request, pk)


@require_POST
def use(request: SignedInRequest, pk: int) -> HttpResponse:
    model = find(request.user, TrainedModel, pk)
    retraining.set_active(request.user, model, request.POST.get("active") == "yes")
    return _back(request, model.project_id)


def _back(request: SignedInRequest, project_id: int) -> HttpResponse:
    earlier = request.headers.get("Referer", "")
    if url_has_allowed_host_and_scheme(earlier, {request.get_host()}):
        return redirect(earlier)
    return redirect("models", project_id)


class ScheduleForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Schedule
        fields = ("cron", "after")
        help_texts: ClassVar = {
            "cron": _("Five cron fields, in UTC. “0 3 * * *” is every night at three."),
            "after": _("Leave both empty to train only on demand."),
        }


def schedule(request: SignedInRequest, pk: int, layer: str, scope: str) -> HttpResponse:
    project = find(request.user, Project, pk)
    retraining.checked_method(layer, scope, "")

    def save(**when: Any) -> HttpResponse:
        schedules.set_schedule(request.user, project, layer, scope, **when)
        return redirect("models", pk)

    form = partial(
        ScheduleForm, instance=project.schedules.filter(layer=layer, scope=scope).first()
    )
    heading = gettext("When to train: %(layer)s, %(scope)s") % {
        "layer": layer_named(layer).label,
        "scope": scope,
    }
    return form_page(request, form, save, "form.html", {"project": project, "heading": heading})


def models_page(request: SignedInRequest, pk: int) -> HttpResponse:
    project = find(request.user, Project, pk)
    trained, planned = list(project.trained_models.defer("about")), list(project.schedules.all())
    sections = []
    for layer in layers().values():
        for scope in layer.scopes(pk) if layer.methods else ():
            own = [each for each in trained if (each.layer, each.scope) == (layer.name, scope)]
            series = {
                name: [(m.number, 100 * score) for m in own[::-1] if (score := getattr(m, key))]
                for name, key in (
                    (gettext("Score"), "score"),
                    (gettext("The one then in use"), "rival_score"),
                )
            }
            sections.append(
                {
                    "layer": layer,
                    "scope": scope,
                    "name": " ↔ ".join(map(language_name, scope.split("-"))),
                    "models": own,
                    "chart": line_chart(series, gettext("Version"), gettext("Score, %"))
                    if own[1:]
                    else None,
                    "schedule": next(
                        (s for s in planned if (s.layer, s.scope) == (layer.name, scope)), None
                    ),
                }
            )
    context = {"sections": sections, **live_context(request, project, "train")}
    return render(request, "review/training.html", context)
