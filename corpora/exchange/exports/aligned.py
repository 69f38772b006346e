"""The formats that set texts side by side: TMX, Moses, spreadsheets, HTML, and the lexicon."""

from collections.abc import Iterator
from html import escape

from django.db.models import Sum

from corpora.alignment.models import Equivalent
from corpora.exchange.exports.selection import Selection, file_names, text_of
from corpora.exchange.exports.words import linked_beads, pairs_of
from corpora.formats import tmx
from corpora.formats.containers import write_zip
from corpora.texts.models import Document

_STYLE = (
    "body{margin:2rem auto;max-width:90rem;padding:0 1rem;font:1.05rem/1.6 Georgia,serif}"
    "table{width:100%;border-collapse:collapse;table-layout:fixed}"
    "td,th{padding:.3rem .8rem;vertical-align:top;text-align:start}"
    "tr.opens td{padding-top:1rem}tr.chapter td{padding-top:2rem;font-weight:bold}"
    "th{border-bottom:1px solid;font-weight:normal}td:lang(ar){font-size:1.25em}"
)


def as_tmx(selection: Selection) -> Iterator[str]:
    groups = selection.aligned_groups()
    originals = {documents[0].language for documents in groups}
    notes = [
        each.kept.get("note")
        or f"{each.label}: " + "; ".join(f"{k} = {v}" for k, v in selection.header(each).items())
        for documents in groups
        for each in documents
    ]
    units = (unit for documents in groups for unit in _units(selection, documents))
    return tmx.write(units, originals.pop() if len(originals) == 1 else None, notes)


def _units(selection: Selection, documents: list[Document]) -> Iterator[tmx.Unit]:
    for beads in selection.beads(documents):
        for cells, origin, _ in beads:
            variants = [
                tmx.Variant(
                    document.language,
                    text_of(cell),
                    {
                        "document": document.label,
                        "sentences": " ".join(s.stable_id(document) for s in cell).replace(
                            "+", " "
                        ),
                    },
                )
                for document, cell in zip(documents, cells, strict=True)
                if cell
            ]
            if len(variants) > 1:
                kept = next(sentence.kept or {} for cell in cells for sentence in cell)
                yield tmx.Unit(
                    documents[0].language,
                    variants,
                    origin,
                    kept.get("tuid", ""),
                    kept.get("properties", ()),
                )


def moses(selection: Selection) -> Iterator[bytes]:
    """For each pair of languages: two files of words, their links, and ids and origins."""
    names = file_names([each for documents in selection.aligned_groups() for each in documents])
    pairs = [sorted(pair, key=names.__getitem__) for pair in pairs_of(selection)]

    def lines(codes: tuple[str, str], part: int) -> Iterator[str]:
        for pair in (own for own in pairs if (names[own[0]], names[own[1]]) == codes):
            for beads in linked_beads(selection, pair):
                found = []
                for bead, links in (each for each in beads if all(each[0].cells)):
                    sides = [[word for s in cell for word in s.packed_words] for cell in bead.cells]
                    if part < 2:
                        found.append(" ".join(word[3].replace(" ", "_") for word in sides[part]))
                        continue
                    a, b = ({word[0]: at for at, word in enumerate(own)} for own in sides)
                    ids = (
                        " ".join(s.stable_id(d) for s in cell)
                        for d, cell in zip(pair, bead.cells, strict=True)
                    )
                    about = "\t".join([*ids, bead.origin, " ".join(link[2] for link in links)])
                    found.append(
                        " ".join(f"{a[i]}-{b[j]}" for i, j, _ in links) if part == 2 else about
                    )
                yield "".join(f"{line}\n" for line in found)

    return write_zip(
        (f"corpus.{'-'.join(codes)}.{end}", lines(codes, part))
        for codes in dict.fromkeys((names[a], names[b]) for a, b in pairs)
        for part, end in enumerate((*codes, "align", "meta"))
    )


def table(selection: Selection) -> Iterator[list[object]]:
    groups = selection.all_groups()
    names = file_names([each for documents in groups for each in documents])
    columns = list(dict.fromkeys(names.values()))
    yield [
        *(name.rstrip("0123456789") for name in columns),
        "origin",
        "confidence",
        "work",
        "sentences",
    ]
    for documents in groups:
        for beads in selection.beads(documents):
            for cells, origin, confidence in beads:
                texts = {
                    names[each]: text_of(cell) for each, cell in zip(documents, cells, strict=True)
                }
                ids = " ".join(
                    s.stable_id(each)
                    for each, cell in zip(documents, cells, strict=True)
                    for s in cell
                )
                yield [
                    *(texts.get(name, "") for name in columns),
                    origin.value,
                    confidence,
                    documents[0].work.title,
                    ids,
                ]


def edition(selection: Selection) -> Iterator[str]:
    groups = selection.all_groups()
    yield (
        f'<!doctype html>\n<html lang="{groups[0][0].language if groups else "en"}">'
        '<meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width">'
        f"<title>{escape(str(selection.subject))}</title>"
        f"<style>{_STYLE}</style>\n"
    )
    for documents in groups:
        work = documents[0].work
        heads = "".join(
            f"<th>{escape(' · '.join([d.language_name, *d.details.values()]))}</th>"
            for d in documents
        )
        yield f'<h1 dir="auto">{escape(work.title)}</h1>'
        yield f'<p dir="auto">{escape(work.author)}</p>\n<table><tr>{heads}</tr>\n'
        for beads in selection.beads(documents):
            lines = []
            for cells, origin, _ in beads:
                first = next(sentence for cell in cells for sentence in cell)
                kind = (
                    "chapter" if first.starts_chapter else "opens" if first.starts_paragraph else ""
                )
                row = "".join(
                    f'<td lang="{each.language}" dir="{each.direction}">'
                    f"{escape(text_of(cell))}</td>"
                    for each, cell in zip(documents, cells, strict=True)
                )
                lines.append(f'<tr class="{kind}" data-origin="{origin}">{row}</tr>\n')
            yield "".join(lines)
        yield "</table>\n"
    yield "</html>\n"


def lexicon(selection: Selection) -> Iterator[list[object]]:
    documents = [each for own in selection.aligned_groups() for each in own]
    yield ["language", "lemma", "other language", "other lemma", "links"]
    entries = Equivalent.objects.filter(
        lexicon__ready=True, lexicon__first__in=documents, lexicon__second__in=documents
    )
    columns = "lexicon__first__language", "first_lemma", "lexicon__second__language", "second_lemma"
    rows = (
        entries.values_list(*columns)
        .annotate(links=Sum("count"))
        .order_by(columns[0], columns[2], "-links", columns[1], columns[3])
    )
    yield from map(list, rows.iterator())
