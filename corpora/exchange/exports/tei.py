"""Writes TEI, with stand-off links."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any
from urllib.parse import quote
from xml.sax.saxutils import escape, quoteattr

from corpora.exchange.exports.selection import Selection
from corpora.exchange.exports.words import Listed, attributes, linked_beads, listed, pairs_of
from corpora.texts.models import Document


def write(selection: Selection) -> Iterator[str]:
    documents, written = selection.documents, set[int]()
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<teiCorpus xmlns="http://www.tei-c.org/ns/1.0">\n'
    origins = ("carmel", "machine", "given", "checked", "person", "adjudicated")
    agents = "".join(
        f'<respStmt xml:id="{own}"><resp>annotation</resp><name>{own}</name></respStmt>'
        for own in origins
    )
    yield _tei_header({"title": str(selection.subject)}, agents)
    for document in documents:
        header = selection.header(document)
        yield f"<TEI>\n{_tei_header(header)}"
        yield f'<text xml:lang="{document.language}" resp="#carmel"><body><div>\n'
        tag = ""
        for batch in listed(selection, document):
            parts = []
            for own in batch:
                sentence, wanted = own.sentence, "head" if own.sentence.starts_chapter else "p"
                if sentence.starts_paragraph or "head" in (tag, wanted) or not tag:
                    parts.append(
                        (f"</{tag}>\n" + "</div><div>\n" * (wanted == "head") if tag else "")
                        + f"<{(tag := wanted)}>"
                    )
                written.add(sentence.pk)
                parts.append(_tei_sentence(document, own))
            yield "".join(parts)
        yield (f"</{tag}>" if tag else "<p/>") + "</div></body></text>\n</TEI>\n"
    pairs = [pair for pair in pairs_of(selection) if set(pair) <= set(documents)]
    if pairs:
        yield f"<TEI>\n{_tei_header({'title': 'Links'})}<standOff>\n"
    for pair in pairs:
        yield '<linkGrp type="alignment">\n'
        for beads in linked_beads(selection, pair):
            lines = []
            for bead, links in beads:
                if all(bead.cells) and all(s.pk in written for cell in bead.cells for s in cell):
                    targets = " ".join(
                        f"#d{d.number}-s{s.number}"
                        for d, cell in zip(pair, bead.cells, strict=True)
                        for s in cell
                    )
                    lines.append(
                        f'<link type="bead" target="{targets}" resp="#{bead.origin}"'
                        f' cert="{bead.confidence}"/>\n'
                    )
                    lines += (
                        f'<link type="word" target="#d{pair[0].number}-w{a} '
                        f'#d{pair[1].number}-w{b}" resp="#{origin}"/>\n'
                        for a, b, origin in links
                    )
            yield "".join(lines)
        yield "</linkGrp>\n"
    yield "</standOff>\n</TEI>\n" * bool(pairs) + "</teiCorpus>\n"


def _tei_header(about: dict[str, Any], agents: str = "") -> str:
    own = {name: escape(str(value)) for name, value in about.items()}
    author = f"<author>{own['author']}</author>" if "author" in own else ""
    source = "; ".join(f"{name} = {value}" for name, value in own.items())
    return (
        f"<teiHeader><fileDesc><titleStmt><title>{own.get('title', '')}</title>"
        f"{author}{agents}</titleStmt>"
        f"<publicationStmt><p>{own.get('licence', '')}</p></publicationStmt>"
        f"<sourceDesc><p>{source}</p></sourceDesc></fileDesc></teiHeader>\n"
    )


def _tei_sentence(document: Document, own: Listed) -> str:
    text, parts, done = own.sentence.text, [], 0
    for _, group in groupby(own.words, lambda each: each[0].start):
        token = list(group)
        start, end = token[0][0].start, token[0][0].end
        tags = [
            attributes(
                {
                    "xml:id": f"d{document.number}-w{word.id}",
                    "norm": word.form * bool(token[1:]),
                    "lemma": row.lemma,
                    "pos": row.tag,
                    "msd": row.xpos,
                    "resp": row.tag_origin and f"#{row.tag_origin}",
                    "ana": " ".join(f"synset:{quote(key)}" for key in row.sense.split(",") if key),
                    "subtype": row.sense_origin,
                    "type": "sense" * bool(row.sense_origin),
                }
            )
            for word, row in token
        ]
        inner = "".join(f"<w{each}/>" for each in tags) if token[1:] else ""
        parts.append(
            f"{escape(text[done:start])}<w{'' if inner else tags[0]}>"
            f"{escape(text[start:end])}{inner}</w>"
        )
        done = end
    label = quoteattr(own.sentence.stable_id(document))
    return f'<s xml:id="d{document.number}-s{own.sentence.number}" n={label}>{"".join(parts)}</s>\n'
