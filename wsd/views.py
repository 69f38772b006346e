"""The pages for a project's own senses, its experiments and its themes."""

from functools import partial
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from corpora.alignment.lexicon import language_pairs
from corpora.jobs.views import live_context
from corpora.projects.charts import line_chart
from corpora.projects.models import Project
from corpora.projects.permissions import find
from corpora.projects.web import SignedInRequest, cleaned, form_page, table_download
from corpora.texts.models import language_name, pair_name
from wsd import experiments, forms, inventories, themes
from wsd.models import Experiment, OwnInventory, Theme, ThemeMap

CHART_WIDTH, STRIP_HEIGHT = 600, 22


def upload_inventory(request: SignedInRequest, pk: int) -> HttpResponse:
    project = find(request.user, Project, pk)

    def save(**fields: Any) -> HttpResponse:
        inventories.upload(request.user, project, **fields)
        return redirect("senses", pk)

    context = {"project": project, "heading": gettext("Upload an inventory")}
    return form_page(request, forms.InventoryForm, save, "form.html", context)


@require_POST
def remove_inventory(request: SignedInRequest, pk: int) -> HttpResponse:
    inventory = find(request.user, OwnInventory, pk)
    inventories.remove(request.user, inventory)
    return redirect("senses", inventory.project_id)


def add_sense(request: SignedInRequest, pk: int) -> HttpResponse:
    project = find(request.user, Project, pk)

    def save(**fields: Any) -> HttpResponse:
        inventories.add_sense(request.user, project, **fields)
        query = urlencode({name: fields[name] for name in ("language", "lemma")})
        return redirect(f"{reverse('senses', args=[pk])}?{query}")

    context = {"project": project, "heading": gettext("Add a missing sense")}
    return form_page(
        request, partial(forms.SenseForm, initial=request.GET.dict()), save, "form.html", context
    )


def experiments_page(request: SignedInRequest, pk: int) -> HttpResponse:
    project = find(request.user, Project, pk)
    if request.method == "POST":
        given = cleaned(forms.ExperimentForm(request.POST))
        source, _, target = given["pair"].partition("-")
        made = experiments.start(request.user, project, source, target, given["seed"])
        return redirect("experiment", made.pk)
    pairs = {"-".join(p): pair_name(*p) for p in language_pairs(project) if p[0] != p[1]}
    context = {"pairs": pairs, "experiments": project.experiments.defer("result")}
    return render(
        request, "wsd/experiments.html", context | live_context(request, project, "experiment")
    )


def experiment_page(request: SignedInRequest, pk: int) -> HttpResponse:
    own = find(request.user, Experiment, pk)
    context = {"experiment": own, "tables": (tables := list(experiments.tables_of(own)))}
    if tables:
        series = {
            language_name(code): [
                ((k + 0.5) / len(shares), y) for k, y in enumerate(shares) if y is not None
            ]
            for code, *shares in tables[1].rows[:2]
        }
        context["chart"] = line_chart(series, "Dice", gettext("Senses eliminated, %"), 0.1)
    return render(
        request, "wsd/experiment.html", context | live_context(request, own.project, "experiment")
    )


def experiment_file(request: SignedInRequest, pk: int, extension: str) -> HttpResponse:
    own = find(request.user, Experiment, pk)
    rows = [
        row
        for table in experiments.tables_of(own)
        for row in ([table.number, table.title], table.header, *table.rows, [])
    ]
    return table_download(list[Any](rows), f"experiment-{own.source}-{own.target}", extension)


def _strips(own: ThemeMap, known: list[Theme]) -> list[tuple[Theme, list[dict[str, float]]]]:
    width = CHART_WIDTH / max(len(own.rows), 1)

    def bar(place: int, row: int, share: float) -> dict[str, float]:
        height = round(STRIP_HEIGHT * share, 1)
        return {
            "x": round(place * width, 1),
            "width": round(width - 1, 1),
            "row": row,
            "share": share,
            "y": round(STRIP_HEIGHT - height, 1),
            "height": height,
        }

    return [
        (
            theme,
            [
                bar(k, *both)
                for k, both in enumerate(zip(own.rows, shares, strict=True))
                if both[1] >= 0.05
            ],
        )
        for theme in known
        if max(shares := own.shares.get(str(theme.number), [0])) >= 0.05
    ]


def themes_page(request: SignedInRequest, pk: int) -> HttpResponse:
    project = find(request.user, Project, pk)

    def save(**fields: str) -> HttpResponse:
        themes.add_theme(request.user, project, **fields)
        return redirect("themes", pk)

    known = list(project.themes.defer("concepts"))
    maps = list(
        ThemeMap.objects.filter(work__project=project).select_related("work").order_by("work")
    )
    shown = next(
        (each for each in maps if str(each.work_id) == request.GET.get("work")),
        maps[0] if maps else None,
    )
    context = {
        "themes": known,
        "maps": maps,
        "shown": shown,
        "strips": _strips(shown, known) if shown else [],
        "count_form": forms.CountForm(initial={"count": len(known) or themes.USUAL_COUNT}),
        **live_context(request, project, "find themes", "themes"),
    }
    return form_page(request, forms.NewThemeForm, save, "wsd/themes.html", context)


@require_POST
def find_themes(request: SignedInRequest, pk: int) -> HttpResponse:
    project = find(request.user, Project, pk)
    themes.request_themes(request.user, project, **cleaned(forms.CountForm(request.POST)))
    return redirect("themes", pk)


def edit_theme(request: SignedInRequest, pk: int) -> HttpResponse:
    theme = find(request.user, Theme, pk)

    def save(**fields: Any) -> HttpResponse:
        themes.change_theme(request.user, theme, **fields)
        return redirect("themes", theme.project_id)

    context = {"project": theme.project, "heading": str(theme)}
    return form_page(request, partial(forms.ThemeForm, instance=theme), save, "form.html", context)


@require_POST
def remove_theme(request: SignedInRequest, pk: int) -> HttpResponse:
    theme = find(request.user, Theme, pk)
    themes.remove_theme(request.user, theme)
    return redirect("themes", theme.project_id)
