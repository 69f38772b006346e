"""The lexicon that the links give: for people to read, and for other works to learn from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.db.models import Case, F, Q, QuerySet, Sum, When

from corpora.alignment.models import Equivalent, Lexicon
from corpora.jobs.runner import Run
from corpora.language.folding import fold
from corpora.projects.bulk import insert_rows
from corpora.projects.models import Project
from corpora.texts.models import Document, Sentence

EXAMPLES = 2
TRANSLATIONS_SHOWN = 8
CONTEXT = 70  # characters on each side of an example's word
_ENTRIES_PER_TRANSACTION = 1000


Place = tuple[str, int, int]  # a lemma, its sentence and its word id


def _in_order(one: Document, other: Document) -> bool:
    return (one.language, one.pk) < (other.language, other.pk)


def _lexicons(project_id: int, *languages: str) -> QuerySet[Lexicon]:
    first, second = sorted(languages)
    return Lexicon.objects.filter(
        ready=True, first__work__project=project_id, first__language=first, second__language=second
    )


def other_lexicons(one: Document, other: Document) -> QuerySet[Lexicon]:
    """Those of the project's other texts in the same two languages."""
    return _lexicons(one.work.project_id, one.language, other.language).exclude(_of(one, other))


def _of(one: Document, other: Document) -> Q:
    return Q(first=one, second=other) | Q(first=other, second=one)


def own_lexicon(one: Document, other: Document) -> QuerySet[Lexicon]:
    return _lexicons(one.work.project_id, one.language, other.language).filter(_of(one, other))


def all_links(project_id: int) -> Iterator[tuple[tuple[str, str], tuple[str, str], int]]:
    """Two lemmas, each with its language, and how often one pair of documents links them."""
    lexicons = Lexicon.objects.filter(ready=True, first__work__project=project_id)
    for pk, first, second in lexicons.values_list("pk", "first__language", "second__language"):
        entries = Equivalent.objects.filter(lexicon=pk)
        for a, b, count in entries.values_list("first_lemma", "second_lemma", "count"):
            yield (first, a), (second, b), count


def evidence_level(one: Document, other: Document) -> int:
    """Goes up each time that the other texts double, which is when linking again is worth it."""
    size = other_lexicons(one, other).aggregate(words=Sum("first__word_count", default=0))["words"]
    return int(8 * size // (one.word_count + other.word_count + 1) + 1).bit_length()


def counts_from(
    lexicons: QuerySet[Lexicon], one: Document, other: Document
) -> dict[tuple[str, str], float]:
    """(lemma of one, lemma of the other) -> links."""
    columns = ("first_lemma", "second_lemma")[:: 1 if _in_order(one, other) else -1]
    entries = Equivalent.objects.filter(lexicon__in=lexicons)
    return {(a, b): total for a, b, total in entries.values_list(*columns).annotate(Sum("count"))}


def save_lexicon(
    run: Run, one: Document, other: Document, links: Iterable[tuple[Place, Place]]
) -> None:
    """links: the surest first."""
    step = 1 if _in_order(one, other) else -1
    first, second = (one, other)[::step]
    found: dict[tuple[str, str], list[tuple[Place, ...]]] = defaultdict(list)
    for link in links:
        places = link[::step]
        found[places[0][0], places[1][0]].append(places)
    with run.writing():
        lexicon = Lexicon.objects.create(first=first, second=second)
    entries = [
        {
            "lexicon_id": lexicon.pk,
            "first_lemma": a,
            "second_lemma": b,
            "first_folded": fold(a),
            "second_folded": fold(b),
            "count": len(seen),
            "examples": [(one[1:], other[1:]) for one, other in seen[:EXAMPLES]],
        }
        for (a, b), seen in found.items()
        if any(map(str.isalpha, a)) and any(map(str.isalpha, b))
    ]
    for start in range(0, len(entries), _ENTRIES_PER_TRANSACTION):
        with run.writing():
            insert_rows(Equivalent, entries[start : start + _ENTRIES_PER_TRANSACTION])
    with run.writing():
        Lexicon.objects.filter(first=first, second=second).exclude(pk=lexicon.pk).delete()
        Lexicon.objects.filter(pk=lexicon.pk).update(ready=True)


def language_pairs(project: Project) -> list[tuple[str, str]]:
    """Both directions of each pair; from an original first."""
    lexicons = Lexicon.objects.filter(ready=True, first__work__project=project)
    lexicons = lexicons.order_by("first__work", F("first") + F("second"))  # earliest uploads first
    pairs: dict[tuple[str, str], None] = {}
    for first, second, reverse in lexicons.values_list(
        "first__language", "second__language", "second__original"
    ):
        both = [(first, second), (second, first)]
        pairs |= dict.fromkeys(both[::-1] if reverse else both)
    return list(pairs)


@dataclass
class Quotation:
    work: int
    document: int
    sentence: int
    before: str
    word: str
    after: str


@dataclass
class Translation:
    lemma: str
    count: int
    examples: list[list[Quotation]]


@dataclass
class Entry:
    lemma: str
    count: int
    translations: list[Translation]


class LexiconView:
    """A project's lexicon from one language into another."""

    def __init__(self, project: Project, source: str, target: str) -> None:
        self._step = 1 if source <= target else -1
        own, other = ("first", "second")[:: self._step]
        self._entries = Equivalent.objects.filter(
            lexicon__in=_lexicons(project.pk, source, target)
        ).annotate(lemma=F(f"{own}_lemma"), folded=F(f"{own}_folded"), other=F(f"{other}_lemma"))

    def headwords(self, query: str = "") -> "QuerySet[Equivalent, tuple[str, int]]":
        """Lemmas and their counts: the one asked for, then those that start like it, by count."""
        key = fold(query.strip())
        found = (
            self._entries.filter(folded__startswith=key)
            .values_list("lemma")
            .annotate(total=Sum("count"))
        )
        return found.order_by(Case(When(folded=key, then=0), default=1), "-total", "lemma")

    def entries(self, headwords: Iterable[tuple[str, int]]) -> list[Entry]:
        totals = dict(headwords)
        rows = self._entries.filter(lemma__in=totals).order_by("-count", "other")
        merged: dict[str, dict[str, tuple[int, list[list[list[int]]]]]] = defaultdict(dict)
        for lemma, other, count, examples in rows.values_list(
            "lemma", "other", "count", "examples"
        ):
            total, kept = merged[lemma].get(other, (0, []))
            merged[lemma][other] = total + count, (kept + examples)[:EXAMPLES]
        shown = {
            lemma: sorted(merged[lemma].items(), key=lambda item: -item[1][0])[:TRANSLATIONS_SHOWN]
            for lemma in totals
        }
        ids = {
            place[0]
            for own in shown.values()
            for _, (_, examples) in own
            for pair in examples
            for place in pair
        }
        sentences = Sentence.objects.select_related("document").in_bulk(ids)

        def quoted(examples: list[list[list[int]]]) -> list[list[Quotation]]:
            pairs = (
                [_quote(sentences.get(pk), word) for pk, word in pair[:: self._step]]
                for pair in examples
            )
            return [[a, b] for a, b in pairs if a and b]

        return [
            Entry(
                lemma,
                totals[lemma],
                [Translation(other, n, quoted(seen)) for other, (n, seen) in own],
            )
            for lemma, own in shown.items()
        ]


def _quote(sentence: Sentence | None, word_id: int) -> Quotation | None:
    """None if the word has gone since the links were counted."""
    word = next((word for word in sentence.words if word.id == word_id), None) if sentence else None
    if not sentence or not word:
        return None
    before, after = sentence.text[: word.start], sentence.text[word.end :]
    if len(before) > CONTEXT:
        before = "… " + before[-CONTEXT:].partition(" ")[2]
    if len(after) > CONTEXT:
        after = after[:CONTEXT].rpartition(" ")[0] + " …"
    written = sentence.text[word.start : word.end]
    return Quotation(
        sentence.document.work_id, sentence.document_id, sentence.pk, before, written, after
    )
