"""Streams a document, a work or a project, from one consistent state."""

import hashlib
from collections.abc import Callable, Generator, Iterable, Iterator
from importlib.metadata import version
from typing import NamedTuple

from corpora.exchange.exports import aligned, json_lines, tei, treebank, vertical, words, wsd
from corpora.exchange.exports.selection import Selection
from corpora.formats import tables
from corpora.language.errors import InputError, gettext_noop
from corpora.projects.locking import reading

_TEXT, _ZIP = "text/plain; charset=utf-8", "application/zip"
_NEED_ALIGNMENT = ("tmx", "moses", "lexicon")
# Fewer, larger writes are much faster through a web server.
_CHUNK = 1 << 16


class Format(NamedTuple):
    label: str
    extension: str
    media_type: str
    write: Callable[[Selection], Iterable[str] | Iterable[bytes]]


def _table(
    label: str, rows: Callable[[Selection], Iterable[Iterable[object]]], extension: str
) -> Format:
    return Format(
        label,
        extension,
        tables.MEDIA_TYPES[extension],
        lambda own: tables.write(rows(own), extension),
    )


FORMATS = {
    "conllu": Format("CoNLL-U", "conllu", _TEXT, treebank.write),
    "tmx": Format("TMX", "tmx", "application/x-tmx+xml; charset=utf-8", aligned.as_tmx),
    "tei": Format("TEI", "xml", "application/tei+xml; charset=utf-8", tei.write),
    "jsonl": Format("JSON Lines", "jsonl", "application/jsonl; charset=utf-8", json_lines.write),
    "vertical": Format(
        gettext_noop("Vertical, for CWB and Sketch Engine"), "zip", _ZIP, vertical.write
    ),
    "moses": Format(gettext_noop("Moses, with Pharaoh links"), "zip", _ZIP, aligned.moses),
    "wsd": Format(gettext_noop("WSD XML, with its key file"), "zip", _ZIP, wsd.write),
    "tagged": Format("word/TAG", "txt", _TEXT, words.slashed),
    "html": Format(
        gettext_noop("A side-by-side edition, in HTML"),
        "html",
        "text/html; charset=utf-8",
        aligned.edition,
    ),
    "csv": _table(gettext_noop("Aligned sentences, as CSV"), aligned.table, "csv"),
    "xlsx": _table(gettext_noop("Aligned sentences, as XLSX"), aligned.table, "xlsx"),
    "words-csv": _table(gettext_noop("Words, as CSV"), words.table, "csv"),
    "words-xlsx": _table(gettext_noop("Words, as XLSX"), words.table, "xlsx"),
    "lexicon": _table(gettext_noop("The lexicon, as CSV"), aligned.lexicon, "csv"),
}


def export_format(name: str) -> Format:
    if name not in FORMATS:
        raise InputError(
            gettext_noop("The format must be one of: %(names)s."), names=", ".join(FORMATS)
        )
    return FORMATS[name]


class Export:
    """Holds one state of the database from when it is made until it is read through, or closed."""

    def __init__(self, selection: Selection, name: str) -> None:
        self.format, self._selection, self.headers = (
            export_format(name),
            selection,
            dict[str, str](),
        )
        self._chunks = self._run(name)
        next(self._chunks)  # so that a refusal comes before any of the answer

    def _run(self, name: str) -> Generator[bytes, None, None]:
        with reading():
            own = self._selection
            unfinished = {
                layer
                for pk in {each.work_id for each in own.documents}
                for layer in own.unfinished(pk)
            }
            themes = list(own.project.themes.values_list("number", "name", "words"))
            state = (
                version("carmel"),
                name,
                own.project.created,
                own.project.revision,
                own.project.version,
                themes,
            )
            asked = (
                own.subject.pk,
                own.viewer,
                own.languages,
                own.reviewed,
                own.least_confidence,
                own.since,
            )
            digest = hashlib.sha256(repr((state, asked, sorted(unfinished))).encode()).hexdigest()
            self.headers |= {
                "ETag": f'W/"{digest[:32]}"',
                "Carmel-Revision": str(own.project.revision),
                "Carmel-Unfinished": " ".join(sorted(unfinished)),
            }
            if name in _NEED_ALIGNMENT:
                own.aligned_groups()
            yield b""
            held, size = [], 0
            for part in self.format.write(own):
                held.append(part.encode() if isinstance(part, str) else part)
                size += len(held[-1])
                if size >= _CHUNK:
                    yield b"".join(held)
                    held, size = [], 0
            yield b"".join(held)

    def __iter__(self) -> Iterator[bytes]:
        return self._chunks

    def close(self) -> None:
        self._chunks.close()
