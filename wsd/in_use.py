"""What a work's senses and themes depend on."""

import hashlib
from collections.abc import Sequence

from corpora.alignment import encoder
from corpora.jobs.models import TrainedModel
from corpora.projects.models import SenseMethod
from corpora.review.models import Decision
from corpora.texts.models import Document, Work
from corpora.texts.outputs import SENSES
from wsd import bundled
from wsd.inventories import inventory_name
from wsd.models import Theme


def taught_models(project_id: int, languages: Sequence[str]) -> list[TrainedModel]:
    own = TrainedModel.objects.filter(project=project_id, layer=SENSES, scope__in=languages)
    return list(own.filter(active=True))


def sense_model_name(work: Work) -> str:
    method = str(work.project.sense_method)
    if method != SenseMethod.SCORER:
        return method
    return f"{method}/{encoder.profile_of(work.project)}/{bundled.model_name()}"


def sense_inputs(work: Work, documents: Sequence[Document]) -> list[object]:
    """When one of these changes, all the senses are chosen again."""
    found: list[object] = [sense_model_name(work), inventory_name(work)]
    if work.project.sense_method == SenseMethod.SCORER:
        found += (
            each.name for each in taught_models(work.project_id, [d.language for d in documents])
        )
    elif work.project.sense_method.startswith(SenseMethod.KNN):
        found.append(Decision.objects.filter(batch__project=work.project_id, layer=SENSES).count())
    return found


def themes_name(project_id: int) -> str:
    """Empty if the project has none."""
    themes = [
        (n, c)
        for n, c in Theme.objects.filter(project=project_id).values_list("number", "concepts")
        if c
    ]
    rows = [(number, sorted(concepts.items())) for number, concepts in themes]
    return f"themes/{hashlib.sha256(repr(rows).encode()).hexdigest()[:8]}" if rows else ""
