"""The steps that turn uploads into a corpus, and the plan that keeps them up to date."""

from itertools import combinations

from django.conf import settings
from django.db.models import Max, Sum
from django.db.models.functions import Length
from django.utils.translation import gettext_noop

from corpora.alignment import encoder
from corpora.alignment.layer import realigning_inputs, relinking_inputs
from corpora.jobs.models import Job
from corpora.jobs.queue import Planner
from corpora.jobs.runner import Run
from corpora.jobs.steps import Step
from corpora.language.codes import TAGGED_LANGUAGES
from corpora.projects.locking import writing
from corpora.review.decisions import corrections
from corpora.texts.models import Document, SourceFile, Work
from corpora.texts.outputs import BEADS, LINKS, SENSES, TAGS
from tagging.in_use import Taggers
from wsd.in_use import sense_inputs, themes_name
from wsd.inventories import wordnet_name

SHORT_WORK = 20_000  # words, in all its documents: each step takes seconds
BYTES_IN_A_WORD = 5

STEPS = {
    "read": Step(gettext_noop("Split into sentences"), "corpora.exchange.importing.read_document"),
    "wordnets": Step(
        gettext_noop("Get the wordnets"),
        "wsd.wordnets.install_when_needed",
        resource_is_there="wsd.wordnets.are_at_hand",
    ),
    "encoder": Step(
        gettext_noop("Install the encoder"),
        "carmel_site.pipeline.install_encoder",
        resource_is_there="corpora.alignment.encoder.is_installed",
    ),
    "tags": Step(gettext_noop("Tag words"), "tagging.annotate.tag_document"),
    "beads": Step(gettext_noop("Align sentences"), "corpora.alignment.beads.align_documents"),
    "links": Step(gettext_noop("Link words"), "corpora.alignment.links.link_documents"),
    "senses": Step(gettext_noop("Choose senses"), "wsd.annotate.disambiguate_work"),
    "themes": Step(gettext_noop("Give passages their themes"), "wsd.themes.assign_themes"),
    "index": Step(gettext_noop("Prepare the search"), "corpora.search.indexing.index_work"),
    "train": Step(
        gettext_noop("Train a model"),
        "corpora.review.retraining.train_model",
        resource_is_there="corpora.alignment.encoder.is_installed",
    ),
    "find themes": Step(gettext_noop("Find themes"), "wsd.themes.find_themes"),
    "experiment": Step(gettext_noop("Run an experiment"), "wsd.experiments.run_experiment"),
    "snapshot": Step(gettext_noop("Make a snapshot"), "corpora.exchange.snapshots.freeze"),
}


def plan(work_id: int) -> None:
    """Queue whatever the work lacks, or has in a stale state.

    This runs after every upload, correction, job and install, so resuming, repairing and
    re-annotating are one mechanism.
    """
    work = Work.objects.filter(pk=work_id).select_related("project").first()
    if work is None:
        Job.objects.filter(work_id=work_id).delete()
        return
    if work.binned:
        return
    with writing(work.project_id):
        documents = list(work.documents.all())
        planner = Planner(work.project_id, work.pk, _words_in(documents) <= SHORT_WORK)
        _want_steps(planner, work, documents)
        planner.drop_unwanted()


def _words_in(documents: list[Document]) -> int:
    words = sum(each.word_count for each in documents)
    if unread := [each for each in documents if not each.ready]:
        files = SourceFile.objects.filter(document__in=unread)
        words += files.aggregate(size=Sum(Length("content"), default=0))["size"] // BYTES_IN_A_WORD
    return int(words)


def plan_all() -> None:
    for work_id in Work.objects.values_list("pk", flat=True):
        plan(work_id)


def install_encoder(run: Run) -> None:
    if not encoder.is_installed():
        encoder.install(report=run.report)
    plan_all()


def _want_steps(planner: Planner, work: Work, documents: list[Document]) -> None:
    words = {each: planner.want("read", [each.pk], _subject(each)) for each in documents}
    earlier = list(words.values())
    for each in documents:
        taggers = Taggers(work.project_id, each.language)
        # Once it has run, it also clears what a tagger that is no longer used has left.
        if taggers.names or planner.has("tags", [each.pk]):
            inputs = [taggers.inputs, each.edits]
            words[each] = planner.want(
                "tags", [each.pk], _subject(each), inputs=inputs, needs=[words[each]]
            )
    has_senses = any(each.language in TAGGED_LANGUAGES for each in documents)
    wordnets = None
    if has_senses and not work.inventories.exists():
        wordnets = planner.want("wordnets", [], "", inputs=[wordnet_name(work)])
    earlier += [*words.values(), wordnets, *_want_alignment(planner, work, words, wordnets)]
    last = None
    if has_senses or work.project.inventories.exists():
        # A document whose job failed holds up no other: senses use the links that there are.
        latest = corrections([TAGS, LINKS, SENSES], *documents).aggregate(Max("pk"))
        inputs = [sense_inputs(work, documents), latest, [each.edits for each in documents]]
        last = planner.want("senses", [work.pk], "", inputs=inputs, after=earlier)
        if (themes := themes_name(work.project_id)) or planner.has("themes", [work.pk]):
            last = planner.want("themes", [work.pk], "", inputs=[themes], needs=[last])
        earlier.append(last)
    if any(each.ready for each in documents) and not settings.IS_SCRATCH:
        # Corrections may keep the other steps going all day, so it waits only for first runs.
        first_runs = [job for job in earlier if job and not job.runs]
        is_held_up = has_senses and last is None and not planner.has("senses", [work.pk])
        runs = planner.runs_besides("index")
        planner.want(
            "index", [work.pk], "", inputs=runs, needs=[None] * is_held_up, after=first_runs
        )


def _want_alignment(
    planner: Planner, work: Work, words: dict[Document, Job | None], wordnets: Job | None
) -> list[Job | None]:
    documents, beads = list(words), {}
    for each in documents[1:]:
        pair = documents[0], each
        beads[each] = planner.want(
            "beads",
            [own.pk for own in pair],
            _subject(*pair),
            inputs=[
                realigning_inputs(work),
                corrections([BEADS], *pair).aggregate(Max("pk")),
                [own.edits for own in pair],
            ],
            needs=[words[own] for own in pair],
            after=[wordnets],
        )
    links = [
        planner.want(
            "links",
            [one.pk, other.pk],
            _subject(one, other),
            inputs=relinking_inputs(one, other),
            needs=[beads[each] for each in (one, other) if each in beads],
        )
        for one, other in combinations(documents, 2)
    ]
    return [*beads.values(), *links]


def _subject(*documents: Document) -> str:
    return " ↔ ".join(
        f"{each.language} ({each.translator})" if each.translator else each.language
        for each in documents
    )
