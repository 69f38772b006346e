"""Stores machine output."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from corpora.jobs.runner import Run
from corpora.projects.bulk import insert_rows
from corpora.texts.models import Document, Output, Sentence
from corpora.texts.words import touch, unchanged

TAGS, XPOS, BEADS, LINKS, SENSES = "tags", "xpos", "beads", "links", "senses"
TEXT, THEMES = "text", "themes"
CONFIDENCE_DIGITS = 3

Row = list[Any]  # word id, value, confidence, evidence: all as JSON gives them back
_confidence = itemgetter(2)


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
    known = stored.filter(sentence__among=[sentence.pk for sentence, _ in results])
    before = {pk: rest for pk, *rest in known.values_list("sentence", "model", "values")}
    changed = [
        (s, rows) for s, rows in results if before.get(s.pk) != ([model, rows] if rows else None)
    ]
    if not changed:
        return
    with run.writing():
        current = unchanged([sentence for sentence, _ in changed])
        stored.filter(sentence__among=current).delete()
        shared = {"layer": layer, "other_document_id": other and other.pk, "model": model}
        made = [
            shared
            | {"sentence_id": s.pk, "values": rows, "least_confidence": min(map(_confidence, rows))}
            for s, rows in changed
            if rows and s.pk in current
        ]
        insert_rows(Output, made)
        touch(document, (sentence for sentence, _ in changed if sentence.pk in current))
