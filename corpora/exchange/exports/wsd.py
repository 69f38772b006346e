"""Writes the XML and the key files of Raganato's framework."""

from collections.abc import Iterator
from functools import cache
from xml.sax.saxutils import escape

from corpora.exchange.exports.selection import Selection
from corpora.exchange.exports.words import Row, attributes, listed
from corpora.formats.containers import write_zip
from wsd.inventories import inventory_of

_RAGANATO_TAGS = {
    "PROPN": "NOUN",
    "AUX": "VERB",
    "PUNCT": ".",
    "CCONJ": "CONJ",
    "SCONJ": "ADP",
    "PART": "PRT",
    "SYM": "X",
    "INTJ": "X",
}


def write(selection: Selection) -> Iterator[bytes]:
    documents, sense_key = selection.documents, cache(inventory_of(selection.project).sense_key)

    def part(language: str, is_key: bool) -> Iterator[str]:
        yield (
            ""
            if is_key
            else f'<?xml version="1.0" encoding="UTF-8"?>\n'
            f'<corpus lang="{language}" source="Carmel">\n'
        )
        for document in (each for each in documents if each.language == language):
            yield "" if is_key else f'<text id="d{document.number}">\n'
            for batch in listed(selection, document):
                lines = []
                for sentence, words, _ in batch:
                    label = f"d{document.number}.s{sentence.number}"
                    lines += [] if is_key else [f'<sentence id="{label}">\n']
                    lines += (
                        line(f"{label}.t{word.id}", row, language, is_key) for word, row in words
                    )
                    lines += [] if is_key else ["</sentence>\n"]
                yield "".join(lines)
            yield "" if is_key else "</text>\n"
        yield "" if is_key else "</corpus>\n"

    def line(label: str, row: Row, language: str, is_key: bool) -> str:
        if is_key:
            keys = (
                sense_key(row.lemma, key) if language == "en" else key
                for key in row.sense.split(",")
            )
            return f"{label} {' '.join(keys)}\n" if row.sense else ""
        about = {
            "lemma": (row.lemma or row.word).replace(" ", "_"),
            "pos": _RAGANATO_TAGS.get(row.tag, row.tag or "X"),
        }
        if row.sense:
            own = attributes({"id": label, **about, "origin": row.sense_origin})
            return f"<instance{own}>{escape(row.word)}</instance>\n"
        return f"<wf{attributes(about)}>{escape(row.word)}</wf>\n"

    languages = dict.fromkeys(each.language for each in documents)
    names = (("data.xml", False), ("gold.key.txt", True))
    return write_zip(
        (f"{code}.{name}", part(code, is_key)) for code in languages for name, is_key in names
    )
