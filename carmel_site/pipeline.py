"""The steps that turn uploads into a corpus, and the plan that keeps them up to date."""

from itertools import combinations

from django.utils.translation import gettext_noop

from corpora.alignment import bundled as aligners
from corpora.alignment import encoder
from corpora.alignment.lexicon import evidence_level
from corpora.jobs.models import Job
from corpora.jobs.queue import Planner
from corpora.jobs.steps import Step
from corpora.language.codes import TAGGED_LANGUAGES
from corpora.projects.locking import writing
from corpora.review.decisions import count_corrections
from corpora.texts.models import Document, Work
from corpora.texts.outputs import BEADS, LINKS, TAGS
from tagging.in_use import Taggers
from wsd.inventories import inventory_name

STEPS = {
    "read": Step(gettext_noop("Split into sentences"), "corpora.exchange.uploads.read_document"),
    "wordnets": Step(
        gettext_noop("Get the wordnets"),
        "wsd.wordnets.install_when_needed",
        resource_is_there="wsd.wordnets.are_at_hand",
    ),
    "encoder": Step(
        gettext_noop("Install the encoder"),
        "carmel_site.aligning.install_encoder",
        resource_is_there="corpora.alignment.encoder.is_installed",
    ),
    "tags": Step(gettext_noop("Tag words"), "tagging.annotate.tag_document"),
    "beads": Step(gettext_noop("Align sentences"), "carmel_site.aligning.beads"),
    "links": Step(gettext_noop("Link words"), "carmel_site.aligning.links"),
    "senses": Step(gettext_noop("Choose senses"), "wsd.annotate.disambiguate_work"),
    "train": Step(gettext_noop("Train a model"), "corpora.review.retraining.train_model"),
}


def plan(work_id: int) -> None:
    """Queue whatever the work lacks, or has in a stale state.

    This runs after every upload, correction, job and install, so resuming, repairing and
    re-annotating are one mechanism.
    """
    work = Work.objects.filter(pk=work_id).first()
    if work is None:
        Job.objects.filter(work_id=work_id).delete()
        return
    with writing(work.project_id):
        planner = Planner(work.project_id, work.pk)
        _want_steps(planner, work, list(work.documents.all()))
        planner.drop_unwanted()


def plan_all() -> None:
    for work_id in Work.objects.values_list("pk", flat=True):
        plan(work_id)


def _want_steps(planner: Planner, work: Work, documents: list[Document]) -> None:
    inventory = inventory_name(work)
    words = {each: planner.want("read", [each.pk], _subject(each)) for each in documents}
    reads = list(words.values())
    for each in documents:
        taggers = Taggers(work.project_id, each.language)
        # Once it has run, it also clears what a tagger that is no longer used has left.
        if taggers.names or planner.has("tags", [each.pk]):
            words[each] = planner.want(
                "tags", [each.pk], _subject(each), inputs=taggers.inputs, needs=[words[each]]
            )
    tagged = [each for each in documents if each.language in TAGGED_LANGUAGES]
    wordnets = None
    if tagged and not work.inventories.exists():
        wordnets = planner.want("wordnets", [], "", inputs=[inventory])

    profile, method = encoder.profile_of(work.project), encoder.link_method_of(work.project)
    resources = [inventory, encoder.installed_name() if profile == "best" else ""]
    beads = {}
    for each in documents[1:]:
        original = documents[0]
        beads[each] = planner.want(
            "beads",
            [original.pk, each.pk],
            _subject(original, each),
            inputs=[
                aligners.bead_model_name(profile),
                *resources,
                count_corrections(BEADS, original, each),
            ],
            needs=[words[original], words[each]],
            after=[wordnets],
        )
    links = [
        planner.want(
            "links",
            [one.pk, other.pk],
            _subject(one, other),
            inputs=[
                aligners.link_model_name(method),
                evidence_level(one, other),
                count_corrections(LINKS, one, other),
            ],
            needs=[beads[each] for each in (one, other) if each in beads],
        )
        for one, other in combinations(documents, 2)
    ]
    if tagged:
        # A document whose job failed holds up no other: senses use the links that there are.
        planner.want(
            "senses",
            [work.pk],
            "",
            inputs=[inventory, count_corrections(TAGS, *documents)],
            after=[*reads, *words.values(), wordnets, *beads.values(), *links],
        )


def _subject(*documents: Document) -> str:
    return " ↔ ".join(
        f"{each.language} ({each.translator})" if each.translator else each.language
        for each in documents
    )
