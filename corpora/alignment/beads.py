"""The step that aligns a translation's sentences with the original's."""

from bisect import bisect_left
from itertools import pairwise

from corpora.alignment import bundled, encoder
from corpora.alignment.engine.bead_features import SentenceToAlign
from corpora.alignment.engine.bitext import Bitext
from corpora.alignment.engine.rungs import FREE, Bead, Rungs, ladder_of_units
from corpora.alignment.engine.sentences import align_sentences
from corpora.alignment.fixing import store_ladder
from corpora.alignment.layer import realigning_inputs
from corpora.alignment.lexical import dictionary_of, whole_text
from corpora.alignment.models import LETTERS, Alignment
from corpora.jobs.runner import Memo, Run
from corpora.review.decisions import corrections
from corpora.texts.models import Document
from corpora.texts.outputs import BEADS


def align_documents(run: Run, source_id: int, target_id: int) -> None:
    source, target = (Document.objects.get(pk=pk) for pk in (source_id, target_id))
    profile = encoder.profile_of(source.work.project)
    name = bundled.bead_model_name(profile)
    with run.writing():
        _start_from_what_is_known(source, target)
    stored = Alignment.objects.filter(source=source, target=target)
    fixed = _fixed_beads(stored.first())
    layout = [list(each.sentences.values_list("pk", "aside")) for each in (source, target)]
    basis = realigning_inputs(source.work)
    if not run.memo.is_new(
        basis, layout, repr(fixed), corrections([BEADS], source, target).count()
    ):
        return  # a mended word moves no bead
    if (known := stored.first()) and FREE not in known.origins:
        return
    (source_text, rows), (target_text, columns) = _read(source), _read(target)
    run.report(0.2)
    vectors = encoder.load().word_vectors if profile == "best" else None
    bitext = Bitext(
        source_text, target_text, (dictionary_of(source), dictionary_of(target)), vectors
    )
    while True:
        places = {
            tuple((bisect_left(rows, i), bisect_left(columns, j)) for i, j in bead): origin
            for bead, origin in fixed.items()
        }
        ladder = align_sentences(
            bitext,
            bundled.load_bead_model(profile),
            [(start, end) for start, end in places],
            lambda done: run.report(0.4 + 0.6 * done),
        )
        cuts = list(map(tuple, ladder.cuts.tolist()))
        with run.writing():
            now = Document.objects.filter(pk__in=[source_id, target_id]).values_list("pk", "edits")
            if dict(now) != {source_id: source.edits, target_id: target.edits}:
                run.memo = Memo()  # someone mended the text, so this job is stale and runs again
                return
            if fixed != (fixed := _fixed_beads(stored.first())):
                continue
            found = Rungs(
                [[rows[i], columns[j]] for i, j in cuts],
                ladder.confidence.round(3).tolist(),
                "".join(places.get(bead, FREE) for bead in pairwise(cuts)),
            )
            store_ladder(source, target, found, model=name, is_translation=ladder.is_translation)
            return


def _fixed_beads(alignment: Alignment | None) -> dict[Bead, str]:
    return {b: own for b, own in alignment.ladder.beads() if own != FREE} if alignment else {}


def _start_from_what_is_known(source: Document, target: Document) -> None:
    """The beads from when the other one was the original, or else those of their common file."""
    stored = Alignment.objects.filter(source=source, target=target)
    turned = Alignment.objects.filter(source=target, target=source).first()
    if turned:
        ladder = turned.ladder._replace(cuts=[cut[::-1] for cut in turned.cuts])
        turned.delete()
    elif not stored.exists() and source.options.get("bundle", 0) == target.options.get("bundle"):
        ladder = ladder_of_units(*map(_units, (source, target)))
    else:
        return
    store_ladder(source, target, ladder)


def _units(document: Document) -> list[tuple[int, str] | None]:
    kept = document.sentences.values_list("kept__unit", "aside")
    return [(unit[0], LETTERS[unit[1]]) if unit and not aside else None for unit, aside in kept]


def _read(document: Document) -> tuple[list[SentenceToAlign], list[int]]:
    """The sentences that are not set aside, and the position of each cut between them."""
    text, positions = [], []
    for sentence, _, _, lemmas, _ in whole_text(document):
        if not sentence.aside:
            layout = sentence.starts_paragraph, sentence.starts_chapter
            text.append(SentenceToAlign(sentence.text, lemmas, *layout))
            positions.append(sentence.position)
    return text, [0, *positions[1:], document.length]
