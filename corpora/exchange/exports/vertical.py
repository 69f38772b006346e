"""Writes vertical files, and their alignment for CWB and for Sketch Engine."""

from collections.abc import Iterator
from xml.sax.saxutils import escape

from corpora.exchange.exports.selection import Selection, file_names
from corpora.exchange.exports.words import attributes, listed, pairs_of
from corpora.formats.containers import write_zip


def write(selection: Selection) -> Iterator[bytes]:
    """A corpus for each language, as CWB and Sketch Engine want them."""
    names, numbers = file_names(selection.documents), dict[int, int]()

    def corpus(name: str) -> Iterator[str]:
        count = 0
        for document in (each for each in names if names[each] == name):
            yield f"<text{attributes({'id': document.label, **selection.header(document)})}>\n"
            for batch in listed(selection, document):
                lines = []
                for sentence, words, _ in batch:
                    numbers[sentence.pk], count = count, count + 1
                    lines.append(f"<s{attributes({'id': sentence.stable_id(document)})}>\n")
                    lines += (
                        "\t".join(escape(value or "_") for value in row[:10]) + "\n"
                        for _, row in words
                    )
                    lines.append("</s>\n")
                yield "".join(lines)
            yield "</text>\n"

    def alignment(codes: tuple[str, str], for_cwb: bool) -> Iterator[str]:
        yield f"{codes[0].upper()}\t{codes[1].upper()}\ts\t{{id}}\n" if for_cwb else ""
        for pair in (own for own in pairs if (names[own[0]], names[own[1]]) == codes):
            for beads in selection.beads(pair):
                rows = (
                    [[s for s in cell if s.pk in numbers] for cell in bead.cells] for bead in beads
                )
                if for_cwb:
                    ids = (
                        [
                            " ".join(s.stable_id(d) for s in cell)
                            for d, cell in zip(pair, row, strict=True)
                        ]
                        for row in rows
                        if all(row)
                    )
                else:
                    ids = (
                        [_span([numbers[s.pk] for s in cell]) for cell in row]
                        for row in rows
                        if any(row)
                    )
                yield "".join("\t".join(row) + "\n" for row in ids)

    pairs = [pair for pair in pairs_of(selection) if set(pair) <= names.keys()]
    members = [(f"{name}.vrt", corpus(name)) for name in dict.fromkeys(names.values())]
    for codes in dict.fromkeys((names[a], names[b]) for a, b in pairs):
        members += [
            (f"{'-'.join(codes)}.{end}", alignment(codes, end == "cwb")) for end in ("cwb", "ske")
        ]
    return write_zip(members)


def _span(numbers: list[int]) -> str:
    return "-1" if not numbers else ",".join(map(str, sorted({numbers[0], numbers[-1]})))
