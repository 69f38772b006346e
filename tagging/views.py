"""The pages for a language's taggers, its tag set, and each trained model."""

from functools import partial
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from corpora.jobs.models import TrainedModel
from corpora.jobs.views import live_context
from corpora.language.codes import TAGGED_LANGUAGES, direction, language_code
from corpora.language.errors import Refusal
from corpora.projects.charts import line_chart
from corpora.projects.models import Project
from corpora.projects.permissions import abilities, find
from corpora.projects.web import SignedInRequest, attachment, explain, form_page
from corpora.review.layers import layer_named
from corpora.review.retraining import FEWEST_CHECKED
from corpora.texts.models import Document, language_name
from corpora.texts.outputs import TAGS, XPOS
from tagging import forms, reports, tag_sets, training_files
from tagging.in_use import Taggers
from tagging.models import Tag, TagSet, TrainingFile
from tagging.trying import LONGEST_TEXT, try_text


def _trial(request: SignedInRequest, taggers: Taggers) -> dict[str, Any]:
    text, language = request.GET.get("text", ""), taggers.language
    found = {"text": text, "longest": LONGEST_TEXT, "lang": language, "dir": direction(language)}
    try:
        return found | {"words": try_text(taggers, text) if text else []}
    except Refusal as refusal:
        return found | {"problem": explain(refusal)}


def language_page(request: SignedInRequest, pk: int, language: str = "") -> HttpResponse:
    project = find(request.user, Project, pk)
    used = Document.objects.filter(work__project=project).order_by("id")
    languages = list(dict.fromkeys([*used.values_list("language", flat=True), *TAGGED_LANGUAGES]))
    language = language_code(language or languages[0])
    taggers = Taggers(pk, language)
    models = project.trained_models.filter(scope=language).defer("about")
    context = {
        "language": language,
        "language_name": language_name(language),
        "languages": {code: language_name(code) for code in languages},
        "trial": _trial(request, taggers),
        "tag_set": taggers.tag_set,
        "files": project.training_files.filter(language=language).defer("content"),
        "layers": [
            (
                layer,
                name,
                taggers.names.get(layer),
                taggers.models[layer],
                models.filter(layer=layer),
            )
            for layer, name in forms.LAYER_NAMES.items()
            if layer == TAGS or taggers.tag_set
        ],
        "methods": layer_named(TAGS).methods,
        **live_context(request, project, "train"),
    }
    return render(request, "tagging/language.html", context)


def _form(
    request: SignedInRequest, project: Project, heading: str, form: Any, save: Any, **more: Any
) -> HttpResponse:
    return form_page(
        request, form, save, "form.html", {"project": project, "heading": heading} | more
    )


def new_tag_set(request: SignedInRequest, pk: int, language: str) -> HttpResponse:
    project = find(request.user, Project, pk)

    def save(**fields: Any) -> HttpResponse:
        created = tag_sets.create_tag_set(request.user, project, language, **fields)
        return redirect("tagset", created.pk)

    heading = gettext("A tag set for %(language)s") % {"language": language_name(language)}
    return _form(request, project, heading, forms.NewTagSetForm, save)


def new_file(request: SignedInRequest, pk: int, language: str) -> HttpResponse:
    project = find(request.user, Project, pk)

    def save(**fields: Any) -> HttpResponse:
        training_files.upload(request.user, project, language, **fields)
        return redirect("tagging", pk, language)

    layer = XPOS if tag_sets.tag_set_of(pk, language) else TAGS
    heading = gettext("Training sentences in %(language)s") % {"language": language_name(language)}
    form = partial(forms.TrainingFileForm, initial={"layer": layer})
    return _form(request, project, heading, form, save)


@require_POST
def remove_file(request: SignedInRequest, pk: int) -> HttpResponse:
    file = find(request.user, TrainingFile, pk)
    training_files.remove(request.user, file)
    return redirect("tagging", file.project_id, file.language)


def tag_set_page(request: SignedInRequest, pk: int) -> HttpResponse:
    tag_set = find(request.user, TagSet, pk)

    def save(**fields: str) -> HttpResponse:
        tag_sets.add_tags(request.user, tag_set, [fields])
        return redirect("tagset", pk)

    context = {
        "project": tag_set.project,
        "may": abilities(request.user, tag_set.project_id),
        "tag_set": tag_set,
        "tags": tag_set.tags.select_related("merged_into"),
    }
    return form_page(request, forms.NewTagForm, save, "tagging/tag_set.html", context)


def edit_tag_set(request: SignedInRequest, pk: int) -> HttpResponse:
    tag_set = find(request.user, TagSet, pk)

    def save(**fields: Any) -> HttpResponse:
        tag_sets.change_tag_set(request.user, tag_set, **fields)
        return redirect("tagset", pk)

    form = partial(forms.TagSetForm, instance=tag_set)
    return _form(request, tag_set.project, tag_set.name, form, save)


def upload_tags(request: SignedInRequest, pk: int) -> HttpResponse:
    tag_set = find(request.user, TagSet, pk)

    def save(**fields: Any) -> HttpResponse:
        tag_sets.upload_tags(request.user, tag_set, **fields)
        return redirect("tagset", pk)

    return _form(request, tag_set.project, tag_set.name, forms.TagsFileForm, save)


@require_POST
def remove_tag_set(request: SignedInRequest, pk: int) -> HttpResponse:
    tag_set = find(request.user, TagSet, pk)
    tag_sets.remove_tag_set(request.user, tag_set)
    return redirect("tagging", tag_set.project_id, tag_set.language)


def edit_tag(request: SignedInRequest, pk: int) -> HttpResponse:
    tag = find(request.user, Tag, pk)

    def save(**fields: Any) -> HttpResponse:
        tag_sets.change_tag(request.user, tag, **fields)
        return redirect("tagset", tag.tag_set_id)

    return _form(request, tag.tag_set.project, str(tag), partial(forms.TagForm, instance=tag), save)


def find_tagger(request: SignedInRequest, pk: int) -> TrainedModel:
    model = find(request.user, TrainedModel, pk)
    if model.layer not in forms.LAYER_NAMES:
        raise Http404
    return model


def model_page(request: SignedInRequest, pk: int) -> HttpResponse:
    model = find_tagger(request, pk)
    report = reports.report_of(model)
    context = {
        "project": model.project,
        "may": abilities(request.user, model.project_id),
        "model": model,
        "layer_name": forms.LAYER_NAMES[model.layer],
        "language_name": language_name(model.scope),
        "fewest_checked": FEWEST_CHECKED,
        "report": report,
        "trial": _trial(request, Taggers(model.project_id, model.scope, model)),
    }
    if report:
        curve = {model.method: [(words, 100 * right) for words, right in report.curve]}
        context["chart"] = line_chart(curve, gettext("Words trained on"), gettext("Accuracy, %"))
        context["matrix"] = reports.matrix(report.confusions)
    return render(request, "tagging/model.html", context)


def model_file(request: SignedInRequest, pk: int) -> HttpResponse:
    model = find_tagger(request, pk)
    return HttpResponse(
        Taggers(model.project_id, model.scope).model_file(model),
        content_type="application/octet-stream",
        headers=attachment(f"{model.scope}-{model.layer}-{model.number}", "model"),
    )
