"""The step that aligns a translation's sentences with the original's."""

from bisect import bisect_left

import numpy as np

from corpora.alignment import bundled, encoder
from corpora.alignment.engine.bead_features import SentenceToAlign
from corpora.alignment.engine.bitext import Bitext
from corpora.alignment.engine.sentences import align_sentences
from corpora.alignment.lexical import Dictionaries, lemmatised
from corpora.alignment.models import Alignment
from corpora.jobs.runner import Run
from corpora.texts.models import Document
from corpora.texts.words import touch


def align_documents(
    run: Run, source: Document, target: Document, dictionaries: Dictionaries
) -> None:
    (source_text, rows), (target_text, columns) = _read(source), _read(target)
    run.report(0.2)
    profile = encoder.profile_of(source.work.project)
    vectors = encoder.load().word_vectors if profile == "best" else None
    bitext = Bitext(source_text, target_text, (dictionaries(source), dictionaries(target)), vectors)
    stored = Alignment.objects.filter(source=source, target=target)
    while True:
        fixed = _fixed_beads(stored.first())
        kept = [
            (
                (bisect_left(rows, start[0]), bisect_left(columns, start[1])),
                (bisect_left(rows, end[0]), bisect_left(columns, end[1])),
            )
            for start, end in fixed
        ]
        ladder = align_sentences(
            bitext,
            bundled.load_bead_model(profile),
            kept,
            lambda done: run.report(0.4 + 0.6 * done),
        )
        cuts = [[rows[i], columns[j]] for i, j in ladder.cuts.tolist()]
        starts = {tuple(start) for start, _ in fixed}
        sizes = np.diff(ladder.cuts, axis=0)
        with run.writing():
            if _fixed_beads(stored.first()) != fixed:
                continue  # someone fixed a bead in the meantime
            Alignment.objects.update_or_create(
                source=source,
                target=target,
                defaults={
                    "model": bundled.bead_model_name(profile),
                    "is_translation": ladder.is_translation,
                    "cuts": cuts,
                    "confidence": ladder.confidence.round(3).tolist(),
                    "fixed": [k for k, cut in enumerate(cuts) if tuple(cut) in starts],
                    "paired_share": float(sizes[sizes[:, 0] > 0, 1].sum() / len(target_text)),
                },
            )
            touch(target, [])
            return


def _fixed_beads(alignment: Alignment | None) -> list[list[list[int]]]:
    return alignment.fixed_beads() if alignment else []


def _read(document: Document) -> tuple[list[SentenceToAlign], list[int]]:
    """The sentences that are not set aside, and the position of each cut between them."""
    text, positions = [], []
    for sentence, lemmas, _ in lemmatised(document):
        if not sentence.aside:
            layout = sentence.starts_paragraph, sentence.starts_chapter
            text.append(SentenceToAlign(sentence.text, lemmas, *layout))
            positions.append(sentence.position)
    return text, [0, *positions[1:], document.length]
