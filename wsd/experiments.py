"""Repeats the sense paper's experiments on a team's own corpus."""

from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from django.utils.translation import gettext

from corpora.alignment.lexicon import all_links, language_pairs
from corpora.jobs import queue
from corpora.jobs.runner import Run
from corpora.language.codes import language_code
from corpora.language.errors import Conflict, gettext_noop
from corpora.projects.locking import writing
from corpora.projects.models import Project, User
from corpora.projects.permissions import Permission, require
from corpora.review.models import Order
from corpora.review.queues import Place, create_queue
from corpora.review.resolution import resolve
from corpora.texts.outputs import SENSES
from wsd.inventories import inventory_of
from wsd.models import Experiment

SAMPLE = 100
BANDS = ("0–0.25", "0.25–0.5", "0.5–0.75", "0.75–1")


def start(user: User, project: Project, source: str, target: str, seed: int = 0) -> Experiment:
    require(user, Permission.RUN_JOBS, project.pk)
    source, target = language_code(source), language_code(target)
    if (source, target) not in language_pairs(project) or source == target:
        raise Conflict(gettext_noop("No work has linked words in these two languages."))
    with writing(project.pk):
        made = project.experiments.create(source=source, target=target, seed=seed)
        queue.run_once(project.pk, "experiment", [made.pk], f"{source} → {target}")
    return made


def run_experiment(run: Run, pk: int) -> None:
    """The step."""
    from wsd.engine import experiments, knn
    from wsd.engine.dice import Dice
    from wsd.reading import stretches

    own = Experiment.objects.get(pk=pk)
    if own.result:
        return
    languages, inventory, dice = (
        (own.source, own.target),
        inventory_of(own.project),
        Dice(all_links(own.project_id)),
    )
    pairs, settled, examples = list[experiments.Pair](), {}, list[tuple[knn.Key, knn.Example]]()
    for _, _, passage, places in stretches(own.project_id, languages, only_reviewed=False):
        run.report(0.5)
        for pair in experiments.pairs_in(inventory, passage, languages, dice):
            pairs.append(pair)
            if pair.is_settled(0):
                sentence, word = places[pair.words[0]]
                settled[sentence.pk, word] = Place(sentence.pk, word, expected=pair.shared[0])
        labels = {
            w: key for w, key in passage.settled.items() if passage.languages[w] == own.source
        }
        examples += knn.examples_in(passage, labels)
    rows = {
        f"{key[1]} ({key[2]})": experiments.compare_contexts(key, found, own.target, dice, own.seed)
        for key, found in sorted(knn.by_lemma(examples).items())
        if experiments.is_testable(found)
    }
    own.result = {
        "reductions": [experiments.reduction(pairs, side) for side in range(2)],
        "bands": [experiments.by_dice(pairs, side) for side in range(2)],
        "lemmas": list(rows.items()),
        "total": experiments.pooled(list(rows.values())),
    }
    sample = Random(own.seed).sample(list(settled.values()), min(SAMPLE, len(settled)))
    with run.writing():
        if sample:
            name = f"ili · {own.source} → {own.target}"
            about: dict[str, Any] = {
                "name": name,
                "layer": SENSES,
                "order": Order.RANDOM,
                "seed": own.seed,
            }
            own.queue = create_queue(None, own.project, sample, **about)
        own.save()


class Precision(NamedTuple):
    size: int
    reviewed: int
    right: int
    low: float | None = None
    high: float | None = None


def precision_of(experiment: Experiment) -> Precision:
    from wsd.engine.intervals import interval

    tasks = list(experiment.queue.tasks.select_related("sentence")) if experiment.queue else []
    documents = {task.sentence.document_id for task in tasks}
    found = {
        pk: resolve(
            [t.sentence for t in tasks if t.sentence.document_id == pk], SENSES, with_machine=False
        )
        for pk in documents
    }
    answers = ((task, found[task.sentence.document_id].get(task.word_id or 0)) for task in tasks)
    marks = [
        task.expected in own.value.split(",") for task, own in answers if own and own.by_people
    ]
    return Precision(
        len(tasks), len(marks), sum(marks), *(interval(sum(marks), len(marks)) if marks else ())
    )


class Table(NamedTuple):
    number: int  # the paper's
    title: str
    header: list[str]
    rows: list[list[Any]]


def _percent(part: float | None, whole: float = 1) -> float | None:
    return round(100 * part / whole, 1) if part is not None and whole else None


def tables_of(experiment: Experiment) -> Iterator[Table]:
    if not (result := experiment.result):
        return
    languages, sides, own = (
        [experiment.source, experiment.target],
        result["reductions"],
        precision_of(experiment),
    )
    yield Table(
        1,
        gettext("What the linked word rules out"),
        ["", *languages],
        [
            [gettext("Pairs in both wordnets"), *(pairs for pairs, _, _ in sides)],
            [gettext("Senses eliminated, %"), *(_percent(share) for _, share, _ in sides)],
            [gettext("Words left with one sense"), *(settled for _, _, settled in sides)],
            [gettext("The same, %"), *(_percent(settled, pairs) for pairs, _, settled in sides)],
            [gettext("Of those, reviewed in the sample"), own.reviewed, None],
            [gettext("Precision, %"), _percent(own.right, own.reviewed), None],
            [gettext("Its interval at 95, from"), _percent(own.low), None],
            [gettext("Its interval at 95, to"), _percent(own.high), None],
        ],
    )
    yield Table(
        2,
        gettext("Senses eliminated, %, by the pair’s Dice in a third language"),
        ["", *BANDS],
        [
            *(
                [code, *(_percent(b[1]) for b in own)]
                for code, own in zip(languages, result["bands"], strict=True)
            ),
            [gettext("Pairs"), *(band[0] for band in result["bands"][0])],
        ],
    )
    header = [
        *(gettext("Lemma"), gettext("Trained"), gettext("Tested"), gettext("Monolingual, %")),
        *(
            gettext("Bilingual, %"),
            gettext("With a Dice, %"),
            gettext("Chosen by Dice, %"),
            gettext("Oracle, %"),
        ),
    ]
    lemmas = [*result["lemmas"], [gettext("All"), result["total"]]] if result["lemmas"] else []
    rows: list[list[Any]] = [
        [name, *row[:2], *(_percent(n, row[1]) for n in row[2:])] for name, row in list[Any](lemmas)
    ]
    yield Table(
        4, gettext("knn on the reviewed senses, with and without the translation"), header, rows
    )
