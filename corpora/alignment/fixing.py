"""The layer of beads. A ladder cannot be overlaid, so a decision changes it as it is recorded.

A decision names its cuts by the numbers of the sentences that follow them, 0 for the end, and the
older document first. Those stay true as the text is mended.
"""

from collections.abc import Callable, Hashable, Sequence
from itertools import pairwise
from typing import Any

from django.db.models import Q
from django.http import Http404
from django.utils.translation import gettext_lazy as _

from corpora.alignment.engine.rungs import FREE, Cut, Edit, Rungs, after_edit, is_rising
from corpora.alignment.models import LETTERS, ORIGINS, Alignment
from corpora.language.errors import Conflict, InputError, gettext_noop
from corpora.projects.fields import stale
from corpora.projects.locking import writing
from corpora.projects.models import User
from corpora.projects.permissions import Permission, granted
from corpora.review.decisions import Manner, record
from corpora.review.layers import Layer
from corpora.review.models import Batch, Decision, Task
from corpora.review.resolution import Origin
from corpora.texts.models import Document, Sentence
from corpora.texts.outputs import BEADS
from corpora.texts.reading import BATCH
from corpora.texts.words import touch

MOST_BEADS = 100  # in one decision
REMEMBERED_CHANGES = 100
_ADJUDICATED = LETTERS[Origin.ADJUDICATED]


def alignment_of(translation: Document) -> Alignment:
    found = alignment_between(translation.work.documents.all()[0].pk, translation.pk)
    if not found or found.target_id != translation.pk:
        raise Http404
    return found


def alignment_between(one: int, other: int | None) -> Alignment | None:
    both = Alignment.objects.filter(Q(source=one, target=other) | Q(source=other, target=one))
    return both.select_related("source__work", "target__work").first()


def set_beads(
    user: User,
    translation: Document,
    version: int,
    cuts: list[Cut],
    realign: bool = False,
    **how: Any,
) -> Batch:
    """Make beads of the sentences between these cuts, which no job will change.

    Beads that they overlap give way, confirmed or not, and a job aligns what is left of them.
    """
    project_id = translation.work.project_id
    manner = Manner(**how).checked(user, project_id, BEADS)
    with writing(project_id):
        alignment = alignment_of(translation)
        _check_is_current(alignment, version, cuts[0], cuts[-1])
        sentences = _following(alignment, cuts)
        before = alignment.ladder.part(*alignment.ladder.around(cuts[0], cuts[-1]))
        is_new = before.cuts != cuts
        if _ADJUDICATED in before.origins and Permission.ADJUDICATE not in granted(
            user, project_id
        ):
            raise Conflict(gettext_noop("A curator has settled one of these beads."))
        side = int(cuts[0][0] == cuts[-1][0])
        documents = alignment.source, alignment.target
        made = Decision(
            layer=BEADS,
            sentence=sentences[side][cuts[0][side]],
            other_document=documents[1 - side],
            value=_numbered(alignment, cuts),
            corrects=is_new or realign,
        )
        if manner.blind and not _has_twin(user, made):
            made.corrects = False
        else:
            made.before = before._replace(cuts=_numbered(alignment, before.cuts))._asdict()
            _store(alignment, _confirmed(cuts, manner.adjudicates))
        return record(user, [made], manner)


def _check_is_current(alignment: Alignment, version: int, start: Cut, end: Cut) -> None:
    """People may work on different parts of one ladder at the same time."""
    later = [change for change in alignment.changes if change[0] > version]
    if len(later) != alignment.version - version or any(
        first[k] < end[k] and start[k] < last[k] for _, first, last in later for k in range(2)
    ):
        raise stale()


def _following(alignment: Alignment, cuts: list[Cut]) -> list[dict[int, Sentence]]:
    """On each side, the sentence after each cut. Refuses cuts that make no beads."""
    found, is_sound = [], is_rising(cuts)
    for k, document in enumerate((alignment.source, alignment.target)):
        own = {s.position: s for s in document.sentences.filter(position__in=[c[k] for c in cuts])}
        first = document.sentences.filter(aside="").values_list("position", flat=True)[0]
        # A passage that is set aside goes with the sentence before it, so no cut falls before one.
        inner = (cut[k] for cut in cuts if cut[k] not in (0, document.length))
        is_sound &= all(at > first and at in own and not own[at].aside for at in inner)
        found.append(own)
    if not is_sound:
        message = gettext_noop(
            "A bead must hold a sentence, and run from one sentence up to a later one."
        )
        raise InputError(message)
    return found


def _sides(alignment: Alignment) -> tuple[tuple[Document, Document], int]:
    return (
        alignment.source,
        alignment.target,
    ), 1 if alignment.source_id < alignment.target_id else -1


def _translated(alignment: Alignment, cuts: list[Cut], known: str, wanted: str) -> list[Cut]:
    columns = []
    for k, document in enumerate(_sides(alignment)[0]):
        own = document.sentences.filter(**{f"{known}__in": [cut[k] for cut in cuts]})
        end = {"position": document.length, "number": 0}
        found = dict(own.values_list(known, wanted)) | {end[known]: end[wanted]}
        if not found.keys() >= {cut[k] for cut in cuts}:
            raise Conflict(gettext_noop("The text has been changed since. Undo that first."))
        columns.append([found[cut[k]] for cut in cuts])
    return list(map(list, zip(*columns, strict=True)))


def _numbered(alignment: Alignment, cuts: list[Cut]) -> list[Cut]:
    step = _sides(alignment)[1]
    return [cut[::step] for cut in _translated(alignment, cuts, "position", "number")]


def placed(alignment: Alignment, numbered: list[Cut]) -> list[Cut]:
    step = _sides(alignment)[1]
    return _translated(alignment, [cut[::step] for cut in numbered], "number", "position")


def _has_twin(user: User, made: Decision) -> bool:
    """Whether someone else, just as blind, set the same beads."""
    same = {"sentence": made.sentence, "other_document": made.other_document, "layer": BEADS}
    others = Decision.objects.filter(**same, blind=True, batch__stands=True).exclude(author=user)
    values = list(others.values_list("value", flat=True))
    return bool(values) and all(value == made.value for value in values)


def _confirmed(cuts: list[Cut], adjudicates: bool) -> Rungs:
    letter = _ADJUDICATED if adjudicates else LETTERS[Origin.PERSON]
    return Rungs(cuts, [1.0] * (len(cuts) - 1), letter * (len(cuts) - 1))


def _save(alignment: Alignment, ladder: Rungs, start: Cut, end: Cut) -> None:
    changes = [*alignment.changes, [alignment.version + 1, start, end]][-REMEMBERED_CHANGES:]
    Alignment.objects.filter(pk=alignment.pk).update(
        **ladder._asdict(),
        version=alignment.version + 1,
        changes=changes,
        revision=touch(alignment.target, []),
    )


def _store(alignment: Alignment, stretch: Rungs) -> None:
    first, end = alignment.ladder.around(stretch.cuts[0], stretch.cuts[-1])
    start, stop = alignment.cuts[first], alignment.cuts[end]
    for k, document in enumerate((alignment.source, alignment.target)):
        touch(
            document,
            document.sentences.filter(position__gte=start[k], position__lt=stop[k]).only("pk"),
        )
    _save(alignment, alignment.ladder.with_stretch(stretch), start, stop)


class BeadLayer(Layer):
    name, label = BEADS, _("Sentence alignment")
    has_other_document, is_by_word = True, False

    def units(self, decision: Decision) -> set[Hashable]:
        return set(pairwise(map(tuple, decision.value)))

    def presenter(self, document: Document) -> Callable[[Any], list[str]]:
        def present(value: Any) -> list[str]:
            cuts = value["cuts"] if isinstance(value, dict) else value
            return [f"{a or '∎'}:{b or '∎'}" for a, b in cuts]

        return present

    def is_settled(self, task: Task) -> bool:
        alignment = alignment_between(task.sentence.document_id, task.other_document_id)
        if not alignment:
            return True
        side = int(task.sentence.document_id == alignment.target_id)
        letter = alignment.origins[alignment.ladder.bead_at(side, task.sentence.position)]
        return ORIGINS[letter] not in (Origin.MACHINE, Origin.GIVEN)

    def restore(self, decision: Decision, forward: bool) -> None:
        alignment = alignment_between(decision.document_id, decision.other_document_id)
        if not alignment or not decision.before:
            return
        made = _confirmed(placed(alignment, decision.value), decision.adjudicates)
        earlier = Rungs(**decision.before | {"cuts": placed(alignment, decision.before["cuts"])})
        wanted = made if forward else earlier
        try:
            _following(alignment, wanted.cuts)
        except InputError as error:
            raise Conflict(
                gettext_noop("The text has been changed since. Undo that first.")
            ) from error
        now = alignment.ladder.part(*alignment.ladder.around(wanted.cuts[0], wanted.cuts[-1]))
        expected = {*made.beads(), *earlier.beads()}
        if any(bead not in expected and bead[1] != FREE for bead in now.beads()):
            raise Conflict(gettext_noop("These beads have been changed since. Undo that first."))
        _store(alignment, wanted)

    def follow_edit(
        self, document: Document, old: Sequence[Sentence], new: Sequence[Sentence]
    ) -> None:
        edit = Edit(old[0].position, [not s.aside for s in old], [not s.aside for s in new])
        if edit.were_text == edit.are_text:
            return
        text = list(document.sentences.filter(aside="").values_list("position", flat=True))
        for alignment in Alignment.objects.filter(Q(source=document) | Q(target=document)):
            side = int(alignment.target_id == document.pk)
            ladder = after_edit(alignment.ladder, side, edit, text, document.length)
            # All later positions have moved.
            first = alignment.cuts[alignment.ladder.bead_at(side, edit.start)]
            _save(
                alignment,
                ladder,
                first,
                [max(both) for both in zip(ladder.cuts[-1], alignment.cuts[-1], strict=True)],
            )


def store_ladder(source: Document, target: Document, ladder: Rungs, **fields: Any) -> None:
    """A whole one, inside `writing`. The sentences of the beads that change are stamped."""
    earlier = Alignment.objects.filter(source=source, target=target).first()
    new = set(ladder.beads()) - set(earlier.ladder.beads() if earlier else ())
    for k, document in enumerate((source, target)):
        positions = [at for (start, end), _ in new for at in range(start[k], end[k])]
        if len(positions) > BATCH:
            touch(document, None)
        elif positions:
            touch(document, document.sentences.filter(position__in=positions).only("pk"))
    fields |= ladder._asdict() | {
        "revision": touch(target, []) if new or not earlier else earlier.revision
    }
    Alignment.objects.update_or_create(source=source, target=target, defaults=fields)
