"""The geometry of the charts that parts/chart.html draws."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

LEFT, RIGHT, TOP, BOTTOM = 52, 545, 12, 205
_TICKS = 5

Point = tuple[float, float]


class Dot(NamedTuple):
    x: float
    y: float
    label: str


class Chart(NamedTuple):
    x_title: str
    y_title: str
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    series: list[tuple[str, list[Dot]]]


def _ticks(values: Sequence[float], least_step: float) -> list[float]:
    """Round numbers that span the values."""
    low, high = min(values), max(values)
    rough = max((high - low) / _TICKS, least_step)
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
    first = math.floor(low / step)
    return [round(k * step, 6) for k in range(first, max(math.ceil(high / step), first + 1) + 1)]


def _text(value: float) -> str:
    return f"{value:,.2f}".rstrip("0").rstrip(".")


def line_chart(
    series: Mapping[str, Sequence[Point]], x_title: str, y_title: str, least_x_step: float = 1
) -> Chart | None:
    """None if there is nothing to draw."""
    points = [point for own in series.values() for point in own]
    if not points:
        return None
    xs, ys = _ticks([x for x, _ in points], least_x_step), _ticks([y for _, y in points], 0.1)

    def across(x: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * (x - xs[0]) / (xs[-1] - xs[0]), 1)

    def up(y: float) -> float:
        return round(BOTTOM + (TOP - BOTTOM) * (y - ys[0]) / (ys[-1] - ys[0]), 1)

    return Chart(
        x_title,
        y_title,
        [(across(x), _text(x)) for x in xs],
        [(up(y), _text(y)) for y in ys],
        [
            (name, [Dot(across(x), up(y), f"{_text(x)}: {_text(y)}") for x, y in own])
            for name, own in series.items()
        ],
    )
