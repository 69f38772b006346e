"""The step that gives a work's words their senses."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial

from django.db.models import Count, Max, Sum

from corpora.alignment import encoder
from corpora.alignment.parallel import Parallel, groups_of
from corpora.jobs.runner import Run
from corpora.language.errors import ResourceMissing, gettext_noop
from corpora.projects.models import SenseMethod
from corpora.review.models import Decision
from corpora.texts.models import Document, Output, Work
from corpora.texts.outputs import LINKS, SENSES, TAGS, row, save_outputs
from corpora.texts.reading import BATCH
from wsd import bundled
from wsd.engine import ili, knn
from wsd.engine.passage import Choice, Passage
from wsd.engine.scorer import Scorer
from wsd.engine.taught import Taught
from wsd.in_use import sense_inputs, sense_model_name, taught_models
from wsd.inventories import inventory_name, inventory_of
from wsd.reading import dice_of, read_stretch, stretches

Method = Callable[[Passage], Iterable[Choice]]


def _method(work: Work, languages: Sequence[str]) -> Method:
    project, inventory = work.project, inventory_of(work)
    if project.sense_method == SenseMethod.SCORER:
        weights = bundled.load_weights(encoder.profile_of(project))
        taught = {
            m.scope: Taught.loads(bytes(m.content)) for m in taught_models(project.pk, languages)
        }
        return Scorer(
            inventory, bundled.load_concepts(), weights, dice_of(project.pk), taught
        ).choose
    if project.sense_method in (SenseMethod.ILI, SenseMethod.ILI_HIERARCHY):
        similarity = ili.same_concept if project.sense_method == SenseMethod.ILI else ili.nearness
        return partial(ili.choose, inventory, similarity=similarity)
    examples = knn.by_lemma(
        example
        for stretch in stretches(project.pk, (), only_reviewed=True)
        for example in knn.examples_in(stretch.passage, stretch.passage.settled)
    )
    return partial(
        knn.choose,
        inventory,
        classifiers={key: knn.Classifier(own) for key, own in examples.items()},
        bilingual=project.sense_method == SenseMethod.KNN_BILINGUAL,
        dice=dice_of(project.pk) if project.sense_method == SenseMethod.KNN_DICE else None,
    )


def _stamp(document: Document, start: int, end: int) -> object:
    """Changes with all that the senses of those sentences are chosen from."""
    sentences = document.sentences.filter(position__gte=start, position__lt=end)
    own = {"sentence__in": sentences.values("pk").order_by()}
    return (
        sentences.aggregate(Sum("pk"), Max("edited")),
        Output.objects.filter(**own, layer__in=(TAGS, LINKS)).aggregate(Max("pk"), Count("pk")),
        Decision.objects.filter(**own, layer__in=(TAGS, LINKS, SENSES)).aggregate(Max("pk")),
    )


def disambiguate_work(run: Run, work_id: int) -> None:
    work = Work.objects.get(pk=work_id)
    if not inventory_name(work):
        raise ResourceMissing(
            gettext_noop("Senses need the wordnets, and start once those are there.")
        )
    documents = list(work.documents.all())
    basis, name = sense_inputs(work, documents), sense_model_name(work)
    method = cache(partial(_method, work, [each.language for each in documents]))
    parallels = list(map(Parallel, groups_of(work)))
    starts = [(own, start) for own in parallels for start in range(0, len(own), BATCH)]
    for done, (parallel, start) in enumerate(starts, 1):
        cuts = parallel.cuts[start : start + BATCH + 1]
        stamps = list(map(_stamp, parallel.documents, cuts[0].tolist(), cuts[-1].tolist()))
        if run.memo.is_new(basis, stamps, cuts.tolist()):
            rows = parallel.rows(start, start + BATCH)
            stretch = read_stretch(parallel.documents, rows, "/best/" in name)
            found = defaultdict(list)
            for word, concept, confidence, runner_up in method()(stretch.passage):
                sentence, word_id = stretch.places[word]
                found[sentence.pk].append(row(word_id, concept, confidence, runner_up))
            for document, own in zip(parallel.documents, stretch.sentences, strict=True):
                save_outputs(run, document, SENSES, name, [(s, found[s.pk]) for s in own])
        run.report(done / len(starts))
