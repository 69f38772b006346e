"""Records that people have confirmed a bead, or set one by hand."""

from collections.abc import Sequence

from django.http import Http404

from corpora.alignment.models import Alignment
from corpora.language.errors import InputError, gettext_noop
from corpora.projects.locking import writing
from corpora.projects.models import User
from corpora.projects.permissions import Permission, require
from corpora.review.decisions import record
from corpora.review.models import Decision
from corpora.texts.models import Document
from corpora.texts.outputs import BEADS
from corpora.texts.reading import sentences_between


def alignment_of(translation: Document) -> Alignment:
    original = translation.work.documents.first()
    alignment = Alignment.objects.filter(source=original, target=translation).first()
    if not alignment:
        raise Http404
    return alignment


def fix_bead(
    user: User, translation: Document, version: int, start: Sequence[int], end: Sequence[int]
) -> Alignment:
    """Make the sentences between two cuts one bead, which no job will change.

    Beads that it overlaps give way, confirmed or not, and a job aligns what is left of them.
    """
    project_id = translation.work.project_id
    require(user, Permission.DECIDE, project_id)
    bead = [list(start), list(end)]
    with writing(project_id):
        alignment = alignment_of(translation)
        documents = alignment.source, alignment.target
        sides = [sentences_between(d, start[k], end[k]) for k, d in enumerate(documents)]
        # A passage that is set aside goes with the sentence before it, so no cut falls before one.
        cuts_aside = any(
            cut[k] > 0 and document.sentences.filter(position=cut[k]).exclude(aside="").exists()
            for k, document in enumerate(documents)
            for cut in bead
        )
        inside = all(start[k] <= end[k] <= document.length for k, document in enumerate(documents))
        if not inside or cuts_aside or all(s.aside for side in sides for s in side):
            message = gettext_noop(
                "A bead must hold a sentence, and run from one sentence up to a later one."
            )
            raise InputError(message)
        is_new = bead not in (alignment.cuts[k : k + 2] for k in range(len(alignment.cuts)))
        alignment.change(version, **_with_bead(alignment, bead))
        record(
            Decision(
                author=user,
                layer=BEADS,
                sentence=(sides[0] or sides[1])[0],
                other_document=documents[bool(sides[0])],
                value=[[sentence.pk for sentence in side] for side in sides],
                corrects=is_new,
            )
        )
    return alignment


def _with_bead(alignment: Alignment, bead: list[list[int]]) -> dict[str, object]:
    start, end = bead
    before = [
        cut for cut in alignment.cuts if cut != start and cut[0] <= start[0] and cut[1] <= start[1]
    ]
    after = [cut for cut in alignment.cuts if cut != end and cut[0] >= end[0] and cut[1] >= end[1]]
    cuts = [*before, start, end, *after]

    def keys(ladder: list[list[int]]) -> list[tuple[int, ...]]:
        return [(*ladder[k], *ladder[k + 1]) for k in range(len(ladder) - 1)]

    old = keys(alignment.cuts)
    confidence = dict(zip(old, alignment.confidence, strict=True)) | {(*start, *end): 1.0}
    fixed = {old[k] for k in alignment.fixed} | {(*start, *end)}
    return {
        "cuts": cuts,
        "confidence": [confidence.get(key, 0.0) for key in keys(cuts)],
        "fixed": [k for k, key in enumerate(keys(cuts)) if key in fixed],
    }
