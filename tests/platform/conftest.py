from functools import partial

import pytest
from django.core.files.base import ContentFile

from corpora.jobs.models import Job
from corpora.projects.models import Member, Token
from corpora.review import decisions, retraining
from corpora.review.models import Task
from tagging import training_files
from tagging.models import Tag, TagSet
from tests.support import find_word, run_jobs


@pytest.fixture
def ids(corpus, owner, api):
    """One object of every kind, by the name that it has in addresses."""
    sentence, word = find_word(corpus, "Tall trees", "bank")
    decision = decisions.decide(owner, sentence, version=1, layer="senses", word_id=word, value="")
    project = corpus.project
    file = training_files.upload(
        owner, project, "en", "xpos", ContentFile(b"a/D b/N\nc/D", "a.txt")
    )
    retraining.request_training(owner, project, "xpos", "en")
    document = corpus.documents.last()
    post = partial(api.post, format="json")
    made = {
        name: post(f"/api/v1/projects/{project.pk}/{name}/", body).json()["id"]
        for name, body in {
            "queues": {"name": "Q", "layer": "tags"},
            "invitations": {},
            "experiments": {"source": "en", "target": "fr"},
            "themes": {"name": "sea"},
            "snapshots": {"name": "S", "format": "tmx"},
            "saved_queries": {"name": "S", "parameters": "q=sea"},
        }.items()
    }
    run_jobs()
    return made | {
        "tasks": Task.objects.first().pk,
        "batches": decision.batch_id,
        "comments": post(f"/api/v1/sentences/{sentence.pk}/comments/", {"text": "Hm"}).json()["id"],
        "inventories": project.inventories.get().pk,
        "tokens": Token.objects.get().pk,
        "tagsets": TagSet.objects.get().pk,
        "tags": Tag.objects.first().pk,
        "training_files": file.pk,
        "models": project.trained_models.get().pk,
        "projects": corpus.project_id,
        "members": Member.objects.get().pk,
        "works": corpus.pk,
        "documents": document.pk,
        "sentences": sentence.pk,
        "decisions": decision.pk,
        "jobs": Job.objects.first().pk,
        "words": word,
    }
