"""What an export holds: which sentences and rows, and which of their annotations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import QuerySet

from corpora.alignment.fixing import alignment_between
from corpora.alignment.models import ORIGINS
from corpora.alignment.parallel import Parallel, Row, aligned_documents, groups_of
from corpora.formats.books import GENERATOR
from corpora.jobs.models import Job, State
from corpora.language.codes import language_code
from corpora.language.errors import Conflict, gettext_noop
from corpora.projects.models import Project, User
from corpora.review.resolution import Annotations, Origin, reviewed_layers
from corpora.texts.models import Document, Output, Removal, Sentence, Work, documents_of
from corpora.texts.outputs import BEADS, LINKS, SENSES, TAGS, THEMES, XPOS
from corpora.texts.reading import BATCH
from wsd.layer import word_layers

Exportable = Project | Work | Document
REVIEWABLE = (TAGS, XPOS, SENSES, BEADS)
_WEAKEST_FIRST = list(Origin)


class Annotated(NamedTuple):
    sentences: list[Sentence]
    layers: dict[str, Annotations]


class Bead(NamedTuple):
    cells: Row
    origin: Origin
    confidence: float


@dataclass
class Selection:
    subject: Exportable
    viewer: User | None = None
    languages: Sequence[str] = ()
    reviewed: str = ""  # a layer
    least_confidence: float = 0
    since: int | None = None  # a revision of the project

    @cached_property
    def project(self) -> Project:
        own = self.subject
        pk = (
            own.pk
            if isinstance(own, Project)
            else (own if isinstance(own, Work) else own.work).project_id
        )
        return Project.objects.get(pk=pk)

    @cached_property
    def _in_works(self) -> list[Document]:
        found, own = documents_of(self.project.pk), self.subject
        if not isinstance(own, Project):
            found = found.filter(work=own.pk if isinstance(own, Work) else own.work_id)
        return list(
            found.filter(language__in=map(language_code, self.languages))
            if self.languages
            else found
        )

    @cached_property
    def documents(self) -> list[Document]:
        found = [
            each
            for each in self._in_works
            if not isinstance(self.subject, Document) or each == self.subject
        ]
        if not found and self.since is None:
            raise Conflict(
                gettext_noop("There is nothing to export until a document has been read.")
            )
        return found

    @cached_property
    def groups(self) -> list[list[Document]]:
        """A translation comes with its original; the original, or a work, with all translations."""
        works = dict.fromkeys(each.work for each in self.documents)
        groups = [
            [each for each in aligned_documents(work) if each in self._in_works] for work in works
        ]
        if isinstance(self.subject, Document) and groups and groups[0][:1] != [self.subject]:
            groups = [
                [each for index, each in enumerate(groups[0]) if index == 0 or each == self.subject]
            ]
        return [documents for documents in groups if documents[1:]]

    def aligned_groups(self) -> list[list[Document]]:
        if not self.groups and self.since is None:
            raise Conflict(
                gettext_noop("There is nothing to export until a translation has been aligned.")
            )
        return self.groups

    def all_groups(self) -> list[list[Document]]:
        """Also each document that is aligned with none."""
        return self.groups + [
            [each] for each in self.documents if not any(each in own for own in self.groups)
        ]

    def removals(self) -> QuerySet[Removal]:
        found, own = self.project.removals.filter(revision__gt=self.since or 0), self.subject
        if isinstance(own, Work):
            found = found.filter(work_id=own.pk)
        if isinstance(own, Document):
            found = found.filter(document_number=own.number)
        if self.languages:
            found = found.filter(language__in=map(language_code, self.languages))
        return found if self.since is not None else found.none()

    def unfinished(self, work_id: int) -> list[str]:
        """The layers that a job has yet to finish. One that waits holds up those after it."""
        order = ["read", TAGS, BEADS, LINKS, SENSES, THEMES]
        jobs = Job.objects.filter(work_id=work_id, kind__in=order).exclude(state=State.DONE)
        places = [order.index(kind) for kind in jobs.values_list("kind", flat=True)]
        last = len(order) - (not self.project.themes.exists())
        return order[max(min(places), 1) : last] if places else []

    def header(self, document: Document) -> dict[str, object]:
        """What a document's own file said of its work and its models stands."""
        work, stated = document.work, document.kept.get("header", {})
        about = {"title": work.title, "author": work.author, "work_year": work.year}
        if stated.get("generator") == GENERATOR:
            about = {name: stated.get(name) for name in about}
        outputs = Output.objects.filter(
            sentence__in=document.sentences.values("pk")[:BATCH]
        ).order_by()
        models = " ".join(sorted(outputs.values_list("model", flat=True).distinct())) or "none"
        found = (
            about | {"language": document.language} | document.details | {"generator": GENERATOR}
        )
        found |= {
            "models": stated.get("models", models),
            "unfinished": " ".join(self.unfinished(work.pk)),
        }
        return {name: value for name, value in found.items() if value}

    def annotate(self, sentences: list[Sentence]) -> Annotated:
        layers = word_layers(sentences, self.viewer)
        if self.reviewed in layers:
            sentences = [
                s for s in sentences if reviewed_layers(s, {self.reviewed: layers[self.reviewed]})
            ]
        if least := self.least_confidence:
            layers = {
                name: {w: a for w, a in own.items() if a.confidence >= least}
                for name, own in layers.items()
            }
        return Annotated(sentences, layers)

    def batches(self, document: Document) -> Iterator[Annotated]:
        wanted = document.sentences.filter(
            aside="", revision__gt=-1 if self.since is None else self.since
        )
        settled = self._in_reviewed_beads(document) if self.reviewed == BEADS else None
        last = -1
        while sentences := list(wanted.filter(position__gt=last)[:BATCH]):
            last = sentences[-1].position
            yield self.annotate([s for s in sentences if settled is None or s.pk in settled])

    def _in_reviewed_beads(self, document: Document) -> set[int]:
        own = next((own for own in groups_of(document.work) if document in own and own[1:]), None)
        beads = (bead for batch in self.beads(own) for bead in batch) if own else ()
        return {sentence.pk for bead in beads for cell in bead.cells for sentence in cell}

    def beads(self, documents: list[Document]) -> Iterator[list[Bead]]:
        """Rows, without what is set aside. Each is as weak as the weakest bead in it."""
        parallel, original = Parallel(documents), documents[0].work.documents.all()[0]
        found = (
            (k, alignment_between(original.pk, each.pk))
            for k, each in enumerate(documents)
            if each != original
        )
        ladders = [(k, own.ladder) for k, own in found if own and documents[1:]]
        for rows in parallel.batches():
            beads = []
            for row in rows:
                cells = [[sentence for sentence in cell if not sentence.aside] for cell in row]
                places = [(own, own.bead_at(1, s.position)) for k, own in ladders for s in cells[k]]
                if not places and documents[0] == original:
                    places = [
                        (own, own.bead_at(0, s.position)) for _, own in ladders for s in cells[0]
                    ]
                origin = min(
                    (ORIGINS[own.origins[at]] for own, at in places),
                    key=_WEAKEST_FIRST.index,
                    default=Origin.MACHINE,
                )
                beads.append(
                    Bead(
                        cells, origin, min((own.confidence[at] for own, at in places), default=1.0)
                    )
                )
            yield self._wanted(beads)

    def _wanted(self, beads: list[Bead]) -> list[Bead]:
        since = -1 if self.since is None else self.since
        beads = [
            bead
            for bead in beads
            if bead.confidence >= self.least_confidence
            and any(sentence.revision > since for cell in bead.cells for sentence in cell)
            and (self.reviewed != BEADS or bead.origin not in (Origin.MACHINE, Origin.GIVEN))
        ]
        if self.reviewed in ("", BEADS) or not beads:
            return beads
        columns = ([s for bead in beads for s in bead.cells[k]] for k in range(len(beads[0].cells)))
        kept = {sentence.pk for own in columns for sentence in self.annotate(own).sentences}
        return [bead for bead in beads if all(s.pk in kept for cell in bead.cells for s in cell)]


def text_of(cell: Sequence[Sentence]) -> str:
    return " ".join(sentence.text for sentence in cell)


def file_names(documents: Sequence[Document]) -> dict[Document, str]:
    """A work's second document in one language is en2, a third en3."""
    names = {}
    for at, each in enumerate(documents):
        number = sum(
            (own.work_id, own.language) == (each.work_id, each.language)
            for own in documents[: at + 1]
        )
        names[each] = f"{each.language}{number if number > 1 else ''}"
    return names
