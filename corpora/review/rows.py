"""The two queries behind every annotation that is shown.

They are in plain SQL: a request makes a dozen, and Django takes longer to build one than to run it.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
from django.db import connection

from corpora.projects.bulk import listed
from corpora.texts.models import Document


class Ruling(NamedTuple):
    """What resolution needs of a decision."""

    pk: int
    word_id: int
    author_id: int
    author: str
    blind: bool
    adjudicates: bool
    undoes_id: int | None
    redoes: bool
    value: Any


def _fetch(query: str, sentences: Sequence[int], layer: str, other: Document | None) -> list[Any]:
    beside = f"= {other.pk:d}" if other else "IS NULL"
    scope = f"sentence_id IN {listed(sentences)} AND layer = %s AND other_document_id {beside}"
    with connection.cursor() as cursor:
        cursor.execute(query.format(scope=scope), [layer])
        return list(cursor.fetchall())


def outputs_of(sentences: Sequence[int], layer: str, other: Document | None) -> list[str]:
    """Each sentence's rows, as JSON."""
    query = 'SELECT "values" FROM texts_output WHERE {scope}'
    return [text for (text,) in _fetch(query, sentences, layer, other)]


def decisions_on(sentences: Sequence[int], layer: str, other: Document | None) -> list[Ruling]:
    """The newest first."""
    query = """
        SELECT own.id, word_id, author_id, username, blind, adjudicates, undoes_id, redoes, value
        FROM review_decision own JOIN projects_user author ON author.id = author_id
        WHERE {scope} ORDER BY own.id DESC
    """.strip()
    rows = _fetch(query, sentences, layer, other)
    return [Ruling._make((*row[:-1], msgspec.json.decode(row[-1] or "null"))) for row in rows]
