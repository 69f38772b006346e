"""The alignment map: position against position, in stretches that a page can draw."""

from typing import NamedTuple

import numpy as np

from corpora.alignment.models import Alignment

SIZE = 300  # of the drawing; also the most stretches that it has
SURE, DOUBTFUL = 0.9, 0.7


class Stretch(NamedTuple):
    x1: float
    y1: float
    x2: float
    y2: float
    kind: str  # sure, likely, doubtful or unpaired
    percent: int  # the mean confidence
    bead: int  # its first, which is also a row of the reader

    @property
    def width(self) -> float:
        return round(self.x2 - self.x1, 1)


def stretches(alignment: Alignment) -> list[Stretch]:
    cuts, confidence = np.array(alignment.cuts), np.array(alignment.confidence)
    points = (SIZE * cuts / cuts[-1]).round(1)
    is_paired = np.diff(cuts, axis=0).min(axis=1) > 0
    starts = np.unique(np.linspace(0, len(confidence), SIZE + 1).astype(int))
    found = []
    for start, end in zip(starts[:-1].tolist(), starts[1:].tolist(), strict=True):
        mean = float(confidence[start:end].mean())
        kind = "sure" if mean >= SURE else "likely" if mean >= DOUBTFUL else "doubtful"
        if is_paired[start:end].mean() < 0.5:
            kind = "unpaired"
        (x1, y1), (x2, y2) = points[start].tolist(), points[end].tolist()
        found.append(Stretch(x1, y1, x2, y2, kind, round(100 * mean), start))
    return found


def least_certain(found: list[Stretch]) -> Stretch | None:
    paired = (stretch for stretch in found if stretch.kind != "unpaired")
    return min(paired, key=lambda stretch: stretch.percent, default=None)
