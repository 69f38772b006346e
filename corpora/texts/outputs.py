"""Stores machine output."""

from collections.abc import Sequence
from typing import Any

from corpora.jobs.runner import Run
from corpora.texts.models import Document, Output, Sentence
from corpora.texts.words import touch, unchanged

TAGS, XPOS, BEADS, LINKS, SENSES = "tags", "xpos", "beads", "links", "senses"
TEXT, THEMES = "text", "themes"
CONFIDENCE_DIGITS = 3

Row = list[Any]  # word id, value, confidence, evidence: all as JSON gives them back


def row(word_id: int, value: Any, confidence: float, evidence: Any = None) -> Row:
    return [word_id, value, round(confidence, CONFIDENCE_DIGITS), evidence]


def save_outputs(
    run: Run,
    document: Document,
    layer: str,
    model: str,
    results: Sequence[tuple[Sentence, list[Row]]],
    other: Document | None = None,
) -> None:
    """Write one batch: only what differs, and nothing for sentences edited in the meantime."""
    stored = Output.objects.filter(layer=layer, other_document=other)
    known = stored.filter(sentence__in=[sentence.pk for sentence, _ in results])
    before = {pk: rest for pk, *rest in known.values_list("sentence", "model", "values")}
    changed = [
        (s, rows) for s, rows in results if before.get(s.pk) != ([model, rows] if rows else None)
    ]
    if not changed:
        return
    with run.writing():
        current = unchanged([sentence for sentence, _ in changed])
        stored.filter(sentence__in=current).delete()
        Output.objects.bulk_create(
            Output(
                sentence_id=sentence.pk,
                layer=layer,
                other_document=other,
                model=model,
                values=rows,
                least_confidence=min(each[2] for each in rows),
            )
            for sentence, rows in changed
            if rows and sentence.pk in current
        )
        touch(document, (sentence for sentence, _ in changed if sentence.pk in current))
