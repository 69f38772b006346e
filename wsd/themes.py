"""Finds a project's themes, lets people shape them, and gives them to passages."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import regex
from django.db.models import Max

from corpora.alignment.parallel import Parallel, column, groups_of
from corpora.jobs import queue
from corpora.jobs.runner import Run
from corpora.language.codes import TAGGED_LANGUAGES
from corpora.language.errors import InputError, TooLarge, gettext_noop
from corpora.projects.locking import writing
from corpora.projects.models import Project, User
from corpora.projects.permissions import Permission, require
from corpora.review.resolution import resolve
from corpora.texts.catalogue import plan_project
from corpora.texts.models import Document, Sentence, Work, documents_of
from corpora.texts.outputs import SENSES, TAGS, THEMES, row, save_outputs
from corpora.texts.reading import BATCH
from wsd.engine.inventory import Concept, Inventory
from wsd.in_use import themes_name
from wsd.inventories import inventory_of
from wsd.models import Theme, ThemeMap

USUAL_COUNT, MOST_THEMES = 12, 50
PASSAGE_WORDS = 200
STRETCHES = 60  # of a book, in its chart
SEED_SENSES, WORDS_SHOWN = 2, 12
# Nouns carry themes, and verbs a little.
PART_WEIGHTS = {"n": 1.0, "v": 0.15}


Wording = defaultdict[str, Counter[str]]  # for each concept, the lemmas that the corpus has


class Passage(NamedTuple):
    row: int
    sentences: list[list[Sentence]]  # of each document
    bag: Any  # a Counter of concepts, with weights


def _passages(documents: list[Document]) -> Iterator[list[Passage]]:
    """A batch at a time. All languages add to a passage's concepts."""
    parallel = Parallel(documents)
    for start in range(0, len(parallel), BATCH):
        rows, found, size = parallel.rows(start, start + BATCH), list[Passage](), PASSAGE_WORDS
        senses = [resolve(column(rows, k), SENSES) for k in range(len(documents))]
        for number, cells in enumerate(rows, start):
            if size >= PASSAGE_WORDS or (
                size > PASSAGE_WORDS / 4 and any(s.starts_chapter for s in cells[0])
            ):
                size = 0
                found.append(Passage(number, [[] for _ in documents], Counter()))
            size += max(sum(len(s.packed_words) for s in cell) for cell in cells)
            for cell, known, own in zip(cells, senses, found[-1].sentences, strict=True):
                own += cell
                for sense in (known[w[0]] for s in cell for w in s.packed_words if w[0] in known):
                    if weight := PART_WEIGHTS.get(sense.value[-1:]):
                        found[-1].bag[sense.value.partition(",")[0]] += (
                            weight * sense.confidence / len(cells)
                        )
        yield found


def _count_wording(batch: list[Passage], documents: list[Document], found: Wording) -> None:
    """A wordnet's first word for a concept is often an odd one: "cervix" for a neck."""
    side = next((k for k, each in enumerate(documents) if each.language == "en"), 0)
    sentences = [sentence for passage in batch for sentence in passage.sentences[side]]
    tags = resolve(sentences, TAGS)
    for word, sense in resolve(sentences, SENSES).items():
        if word in tags and (lemma := tags[word].value[1]):
            found[sense.value.partition(",")[0]][lemma] += 1


def _word_for(concept: Concept, wording: Wording) -> str:
    listed = concept.lemmas.get("en") or next(iter(concept.lemmas.values()), [concept.key])
    return (wording[concept.key] or Counter(listed)).most_common(1)[0][0]


def _seed_concepts(inventory: Inventory, seeds: str, languages: list[str]) -> set[str]:
    """A word's commonest senses, or a concept, with all that is below."""
    from simplemma import lemmatize

    found = set[str]()
    for word in filter(None, map(str.strip, regex.split("[,;،]", seeds))):
        lemmas = ((code, own) for code in languages for own in (word, lemmatize(word, code)))
        senses = next(filter(None, (inventory.senses(*each, "NOUN") for each in lemmas)), {})
        for key in [word] if inventory.concept(word) else list(senses)[:SEED_SENSES]:
            found |= inventory.descendants(key).keys()
    return found


def find_themes(run: Run) -> None:
    """The step. Themes go on from what they were, so that their names stay true."""
    from wsd.engine import themes as engine

    project = Project.objects.get(pk=run.job.project_id)
    bags, wording = list[Any](), Wording(Counter)
    for work in project.works.order_by("id"):
        for documents in groups_of(work):
            for batch in _passages(documents):
                bags += (each.bag for each in batch if each.bag)
                _count_wording(batch, documents, wording)
                run.report(0.5)
    if len(bags) < engine.FEWEST_PASSAGES:
        raise InputError(gettext_noop("Themes need more text that has senses."))
    used = documents_of(project.pk).values_list("language", flat=True)
    languages = [code for code in dict.fromkeys([*used, "en"]) if code in TAGGED_LANGUAGES]
    inventory, earlier = inventory_of(project), None
    # People may add or seed a theme while this runs.
    while earlier != (earlier := list(project.themes.values_list("pk", "seeds"))) and earlier:
        themes = list(project.themes.all())
        starts = [
            engine.Start(_seed_concepts(inventory, t.seeds, languages), t.concepts) for t in themes
        ]
        found = engine.find_themes(bags, starts)
        with run.writing():
            for theme, concepts in zip(themes, found, strict=True):
                named = filter(None, map(inventory.concept, list(concepts)[: 2 * WORDS_SHOWN]))
                words = (_word_for(concept, wording) for concept in named)
                shown = list(dict.fromkeys(words))[:WORDS_SHOWN]
                Theme.objects.filter(pk=theme.pk).update(concepts=concepts, words=shown)
            plan_project(project.pk)


def assign_themes(run: Run, work_id: int) -> None:
    """The step."""
    from wsd.engine.themes import shares_of

    work = Work.objects.get(pk=work_id)
    themes = [theme for theme in work.project.themes.all() if theme.concepts]
    name, starts, shares = themes_name(work.project_id), [], []
    for number, documents in enumerate(groups_of(work)):
        for batch in _passages(documents):
            found: Any = np.zeros((len(batch), 1))
            if themes:
                found = shares_of([each.bag for each in batch], [each.concepts for each in themes])
            best = [
                [row(0, themes[own.argmax()].number, round(float(own.max()), 1))]
                if own.any()
                else []
                for own in found
            ]
            for k, document in enumerate(documents):
                results = [
                    (s, own)
                    for p, own in zip(batch, best, strict=True)
                    for s in p.sentences[k]
                    if not s.aside
                ]
                save_outputs(run, document, THEMES, name, results)
            if not number:
                starts += [each.row for each in batch]
                shares += list(found)
            run.report(0.5)
    parts = np.array_split(np.arange(len(starts)), min(STRETCHES, len(starts))) if starts else []
    means = np.array([np.mean([shares[at] for at in own], axis=0) for own in parts]).round(2).T
    drawn = {str(theme.number): own.tolist() for theme, own in zip(themes, means, strict=False)}
    with run.writing():
        fields = {"rows": [starts[own[0]] for own in parts], "shares": drawn}
        ThemeMap.objects.update_or_create(work=work, defaults=fields)


def _add(project: Project, count: int, **fields: Any) -> list[Theme]:
    if project.themes.count() + count > MOST_THEMES:
        raise TooLarge(gettext_noop("A project has %(limit)d themes at most."), limit=MOST_THEMES)
    last = project.themes.aggregate(last=Max("number", default=0))["last"]
    made = [project.themes.create(number=last + k + 1, **fields) for k in range(count)]
    queue.run_once(project.pk, "find themes")
    return made


def request_themes(user: User, project: Project, count: int = USUAL_COUNT) -> None:
    """Find them again, with as many new ones as make that count."""
    require(user, Permission.RUN_JOBS, project.pk)
    with writing(project.pk):
        _add(project, max(count - project.themes.count(), 0))


def add_theme(user: User, project: Project, name: str = "", seeds: str = "") -> Theme:
    """With no seeds, its name is its seed. Others stand beside it, to take what it should not."""
    require(user, Permission.RUN_JOBS, project.pk)
    if not (name or seeds):
        raise InputError(gettext_noop("Give a name, or seed words."))
    with writing(project.pk):
        is_first = not project.themes.exists()
        (theme,) = _add(project, 1, name=name, seeds=seeds or name)
        _add(project, (USUAL_COUNT - 1) * is_first)
    return theme


def change_theme(
    user: User, theme: Theme, version: int, merge_into: Theme | None = None, **fields: Any
) -> None:
    require(user, Permission.RUN_JOBS, theme.project_id)
    with writing(theme.project_id):
        seeds = Theme.objects.values_list("seeds", flat=True).get(pk=theme.pk)
        theme.change(version, **fields)
        if merge_into:
            _merge(theme, merge_into)
        elif theme.seeds != seeds:
            queue.run_once(theme.project_id, "find themes")


def _merge(theme: Theme, target: Theme) -> None:
    if target == theme or target.project_id != theme.project_id:
        raise InputError(gettext_noop("Merge it into another theme of this project."))
    weights = Counter(theme.concepts) + Counter(target.concepts)
    length = float(np.linalg.norm(list(weights.values())))
    target.change(
        target.version,
        name=target.name or theme.name,
        seeds=", ".join(filter(None, [target.seeds, theme.seeds]))[:1000],
        concepts={key: round(weight / length, 4) for key, weight in weights.items()},
        words=list(
            dict.fromkeys(w for both in zip(target.words, theme.words, strict=False) for w in both)
        )[:WORDS_SHOWN],
    )
    Theme.objects.filter(pk=theme.pk).delete()
    plan_project(theme.project_id)


def remove_theme(user: User, theme: Theme) -> None:
    require(user, Permission.RUN_JOBS, theme.project_id)
    with writing(theme.project_id):
        theme.delete()
        plan_project(theme.project_id)
