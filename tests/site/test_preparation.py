"""After `carmel prepare`, real work finds every kernel that it calls, for the types that it has."""

import io
import sys

from django.core.management import call_command
from numba.core.dispatcher import Dispatcher

from carmel_site import demo
from carmel_site.rehearsals import REHEARSALS
from corpora.jobs.steps import plan
from corpora.projects.membership import add_member
from corpora.projects.models import Project
from corpora.review import retraining
from tests.support import MONEY_BANK, decide, find_word, run_jobs


def kernels():
    modules = [
        own for name, own in sys.modules.items() if name.startswith(("corpora", "tagging", "wsd"))
    ]
    return {each for own in modules for each in vars(own).values() if isinstance(each, Dispatcher)}


def loaded():
    return {(each.__name__, types) for each in kernels() for types in each.signatures}


def test_the_rehearsals_leave_nothing_to_compile(owner, api):
    for each in kernels():  # forget what other tests have loaded
        each._reset_overloads()
        each._clear()
    for rehearse in REHEARSALS:
        rehearse()
    prepared = loaded()

    project = demo.create_demo()
    add_member(None, project, owner.username, "owner")
    run_jobs()
    work = project.works.get()
    decide(owner, find_word(work, "Tall trees", "bank"), MONEY_BANK)
    decide(owner, find_word(work, "Tall trees", "trees"), {"tag": "X", "lemma": "x"}, "tags")
    for layer in ("tags", "senses"):
        retraining.request_training(owner, project, layer, "en")
    Project.objects.update(links_by_clues=True)
    plan(work.pk)
    run_jobs()
    assert api.get(
        f"/api/v1/projects/{project.pk}/search/", {"q": '[tag="DET"] []? [lemma="b.*"]'}
    ).json()["count"]
    call_command(
        "tag", demo.FOLDER / "ar.txt", "--language", "ar", "--details", stdout=io.StringIO()
    )
    assert {job.state for job in project.jobs.exclude(kind="train")} == {"done"}
    assert loaded() - prepared == set()
