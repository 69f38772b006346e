"""Trains a layer's model on a team's data, and puts it to use if it proves better."""

import hashlib
from collections.abc import Sequence
from math import sqrt
from typing import Any, NamedTuple, Protocol

from django.db.models import Max, QuerySet
from django.utils.module_loading import import_string

from corpora.jobs import queue
from corpora.jobs.models import TrainedModel, Verdict
from corpora.jobs.runner import Run
from corpora.language.codes import language_code
from corpora.language.errors import Conflict, InputError, gettext_noop
from corpora.projects.locking import writing
from corpora.projects.models import Project, User
from corpora.projects.permissions import Permission, require
from corpora.review.layers import layer_named
from corpora.review.models import Decision
from corpora.texts.catalogue import plan_project
from corpora.texts.models import documents_of

# With fewer, the differences between sentences are not known well enough for a test.
FEWEST_CHECKED = 20
# A one-sided test at 5%, for Student's t at that size.
CLEARLY = 1.73


class Trained(NamedTuple):
    content: bytes
    about: dict[str, Any]


class Marks(NamedTuple):
    """For one sentence of the check sample."""

    right: float
    out_of: float


class Learner(Protocol):
    """Made from a project's id and a scope, it reads the team's data once."""

    def train(self, run: Run, method: str) -> Trained:
        """On all but the check sample."""

    def marks(self, content: bytes | None) -> list[Marks] | None:
        """After `train`: of a model, or else of the bundled one. None if there is no such model."""


def models_of(project_id: int, layer: str, scope: str) -> QuerySet[TrainedModel]:
    return TrainedModel.objects.filter(project=project_id, layer=layer, scope=scope)


def active_model(project_id: int, layer: str, scope: str) -> TrainedModel | None:
    return models_of(project_id, layer, scope).filter(active=True).first()


def decisions_in(project_id: int, layer: str, scope: str) -> QuerySet[Decision]:
    languages = scope.split("-")
    documents = list(
        documents_of(project_id).filter(language__in=languages).values_list("pk", flat=True)
    )
    found = Decision.objects.filter(layer=layer, document__in=documents)
    return found.filter(other_document__in=documents) if languages[1:] else found


def _material(project_id: int, layer: str, scope: str, method: str) -> str:
    checked = documents_of(project_id).filter(language__in=scope.split("-"), kept__has_checked=True)
    latest = decisions_in(project_id, layer, scope).aggregate(latest=Max("pk"))["latest"]
    parts = [
        latest,
        list(checked.values_list("number", flat=True)),
        *layer_named(layer).other_material(project_id, scope, method),
    ]
    return hashlib.sha256(repr(parts).encode()).hexdigest() if any(parts) else ""


def _twin(project_id: int, layer: str, scope: str, method: str) -> TrainedModel | None:
    """The model that was trained on all that there is now."""
    same = {"method": method, "material": _material(project_id, layer, scope, method)}
    return models_of(project_id, layer, scope).filter(**same).first()


def checked_method(layer: str, scope: str, method: str) -> str:
    """The method that is meant. Refuses what cannot be trained."""
    rules, languages = layer_named(layer), scope.split("-")
    if not rules.methods:
        raise InputError(gettext_noop("This layer has no model to train."))
    if method not in ("", *rules.methods):
        message = gettext_noop("The method must be one of: %(names)s.")
        raise InputError(message, names=", ".join(rules.methods))
    if (
        sorted(map(language_code, languages)) != languages
        or len(languages) != 1 + rules.has_other_document
    ):
        message = gettext_noop("The scope is a language, as en; for links two in order, as en-fr.")
        raise InputError(message)
    return method or rules.methods[0]


def request_training(
    user: User | None, project: Project, layer: str, scope: str, method: str = ""
) -> None:
    require(user, Permission.RUN_JOBS, project.pk)
    method = checked_method(layer, scope, method)
    if not _material(project.pk, layer, scope, method):
        raise Conflict(gettext_noop("There is nothing to learn from yet. Review some words first."))
    if twin := _twin(project.pk, layer, scope, method):
        message = gettext_noop("Nothing is new since version %(number)d was trained.")
        raise Conflict(message, number=twin.number)
    with writing(project.pk):
        queue.run_once(project.pk, "train", [layer, scope, method], f"{layer} · {scope}")


def train_model(run: Run, layer: str, scope: str, method: str) -> None:
    """The step."""
    project_id = run.job.project_id
    if _twin(project_id, layer, scope, method):
        return
    material, rival = (
        _material(project_id, layer, scope, method),
        active_model(project_id, layer, scope),
    )
    learner: Learner = import_string(layer_named(layer).learner)(project_id, scope)
    content, about = learner.train(run, method)
    own = learner.marks(content) or []
    theirs = learner.marks(bytes(rival.content) if rival else None)
    verdict = Verdict.FIRST if theirs is None else compare(own, theirs)
    with run.writing():
        earlier = models_of(project_id, layer, scope)
        model = TrainedModel.objects.create(
            project_id=project_id,
            layer=layer,
            scope=scope,
            number=earlier.aggregate(last=Max("number", default=0))["last"] + 1,
            method=method,
            content=content,
            about=about,
            material=material,
            checked=len(own),
            score=_score(own),
            rival_score=_score(theirs or []),
            verdict=verdict,
        )
        # If someone chose another model meanwhile, this one has not been compared with it.
        is_unchanged = active_model(project_id, layer, scope) == rival
        if verdict in (Verdict.FIRST, Verdict.BETTER) and is_unchanged:
            set_active(None, model, True)


def _score(marks: Sequence[Marks]) -> float | None:
    total = sum(each.out_of for each in marks)
    return sum(each.right for each in marks) / total if total else None


def compare(own: Sequence[Marks], theirs: Sequence[Marks]) -> Verdict:
    """A paired t-test over sentences, since the errors in one sentence go together."""
    if len(own) < FEWEST_CHECKED:
        return Verdict.TOO_FEW
    wrong = ([each.out_of - each.right for each in side] for side in (theirs, own))
    gains = [before - after for before, after in zip(*wrong, strict=True)]
    mean = sum(gains) / len(gains)
    error = sqrt(sum((gain - mean) ** 2 for gain in gains) / (len(gains) - 1) / len(gains))
    return Verdict.BETTER if mean > CLEARLY * error else Verdict.NO_BETTER


def set_active(user: User | None, model: TrainedModel, active: bool) -> None:
    """Put a model to use, or go back to the bundled one. What is unreviewed is annotated again."""
    require(user, Permission.RUN_JOBS, model.project_id)
    with writing(model.project_id):
        rivals = models_of(model.project_id, model.layer, model.scope)
        if active:
            rivals.update(active=False)
        rivals.filter(pk=model.pk).update(active=active)
        model.active = active
        plan_project(model.project_id)
