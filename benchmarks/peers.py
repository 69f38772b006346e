"""Other tools, with their own defaults. `pip install ".[peers]"` installs them."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import eflomal
import systran_align
from nltk.translate import gale_church
from nltk.translate.gdfa import grow_diag_final_and

from corpora.formats.beads import Bead
from corpora.formats.pharaoh import Link, read_links

Sides = Sequence[Sequence[Sequence[str]]]


def by_gale_church(source: Sequence[str], target: Sequence[str]) -> list[Bead]:
    """NLTK gives pairs of sentences; those that touch make one bead."""
    groups: list[tuple[set[int], set[int]]] = []
    for i, j in gale_church.align_blocks([*map(len, source)], [*map(len, target)]):
        if not groups or not (i in groups[-1][0] or j in groups[-1][1]):
            groups.append((set(), set()))
        groups[-1][0].add(i)
        groups[-1][1].add(j)
    left = [
        set(range(len(text))).difference(*(g[k] for g in groups))
        for k, text in enumerate((source, target))
    ]
    return [(tuple(a), tuple(b)) for a, b in (*groups, (left[0], ()), ((), left[1]))]


def _lines(sides: Sides) -> list[list[str]]:
    return [[" ".join(tokens).lower() for tokens in side] for side in sides]


def by_eflomal(sides: Sides, judged: int, stem_length: int) -> list[set[Link]]:
    """Its two directions, intersected and by grow-diag-final-and."""
    aligner = eflomal.Aligner(source_prefix_len=stem_length, target_prefix_len=stem_length)
    with tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, "forward"), Path(folder, "backward")
        aligner.align(
            *_lines(sides), links_filename_fwd=str(paths[0]), links_filename_rev=str(paths[1])
        )
        forward, backward = (path.read_text().split("\n")[:judged] for path in paths)
    grown = {
        (line, i, j)
        for line in range(judged)
        for i, j in grow_diag_final_and(
            len(sides[0][line]), len(sides[1][line]), forward[line], backward[line]
        )
    }
    one, other = (read_links("\n".join(lines), "eflomal").sure for lines in (forward, backward))
    return [one & other, grown]


def by_systran(sides: Sides, judged: int) -> list[set[Link]]:
    """fast_align, with the options that its authors advise. It symmetrises by itself."""
    source, target = _lines(sides)
    with tempfile.TemporaryDirectory() as folder:
        text, forward, backward = (
            str(Path(folder, name)) for name in ("text", "forward", "backward")
        )
        pairs = (f"{a} ||| {b}\n" for a, b in zip(source, target, strict=True) if a and b)
        Path(text).write_text("".join(pairs), "utf-8")
        systran_align.generate_alignment_probabilities(
            text,
            forward,
            backward,
            favor_diagonal=True,
            optimize_tension=True,
            variational_bayes=True,
        )
        aligner = systran_align.Aligner(forward, backward)
        found: list[list[tuple[int, int]]] = [
            aligner.align(a.split(), b.split())["alignments"] if a and b else []
            for a, b in zip(source, target, strict=True)
        ]
    return [{(line, i, j) for line in range(judged) for i, j in found[line]}]
