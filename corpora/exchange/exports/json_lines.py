"""Writes JSON Lines, which hold everything, and suit nightly pulls."""

import json
from collections.abc import Iterator

from corpora.exchange.exports.selection import Selection
from corpora.exchange.exports.words import (
    COLUMNS,
    linked_beads,
    listed,
    pairs_of,
)
from wsd.layer import themes_of


def _json(**fields: object) -> str:
    # Some readers split lines at these.
    return (
        json.dumps(fields, ensure_ascii=False)
        .replace("\u2028", "\\u2028")
        .replace("\u2029", "\\u2029")
        + "\n"
    )


def write(selection: Selection) -> Iterator[str]:
    documents, count = selection.documents, 0
    themes = {theme.number: str(theme) for theme in selection.project.themes.defer("concepts")}
    yield _json(
        type="export",
        project=selection.project.name,
        revision=selection.project.revision,
        since=selection.since,
    )
    for removal in selection.removals().iterator():
        yield _json(type="removed", document=removal.document, sentence=removal.sentence or None)
    for document in documents:
        if selection.since is not None and document.revision <= selection.since:
            continue
        yield _json(
            type="document",
            id=document.label,
            original=document.original,
            **selection.header(document),
        )
        for batch in listed(selection, document):
            count, own = (
                count + len(batch),
                themes_of([each.sentence for each in batch]) if themes else {},
            )
            yield "".join(
                _json(
                    type="sentence",
                    id=sentence.stable_id(document),
                    document=document.label,
                    position=sentence.position,
                    text=sentence.text,
                    reviewed=reviewed,
                    theme=themes.get(own.get(sentence.pk, 0)),
                    words=[
                        {"id": word.id, "start": word.start, "end": word.end}
                        | {
                            name: value
                            for name, value in zip(COLUMNS, row, strict=True)
                            if value not in ("", None)
                        }
                        for word, row in words
                    ],
                )
                for sentence, words, reviewed in batch
            )
    for pair in pairs_of(selection):
        for beads in linked_beads(selection, pair):
            yield "".join(
                _json(
                    type="bead",
                    documents=[each.label for each in pair],
                    sentences=[
                        [s.stable_id(d) for s in cell]
                        for d, cell in zip(pair, bead.cells, strict=True)
                    ],
                    origin=bead.origin,
                    confidence=bead.confidence,
                    links=links,
                )
                for bead, links in beads
            )
    yield _json(type="end", sentences=count)
