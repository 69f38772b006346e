"""How far a share that was measured on a sample can be trusted."""

from math import sqrt

_Z_95 = 1.96


def interval(right: int, total: int) -> tuple[float, float]:
    """Wilson's, at 95%.

    >>> [round(each, 2) for each in interval(79, 100)]
    [0.7, 0.86]
    """
    centre = right + _Z_95**2 / 2
    reach = _Z_95 * sqrt(right * (total - right) / total + _Z_95**2 / 4)
    return (centre - reach) / (total + _Z_95**2), (centre + reach) / (total + _Z_95**2)
