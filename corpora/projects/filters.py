"""Template filters that every page has."""

from django import template
from django.template.defaultfilters import floatformat

register = template.Library()


@register.filter
def percent(share: float | str | None, digits: int = 0) -> str:
    return f"{floatformat(100 * share, digits)}%" if isinstance(share, int | float) else "–"


@register.filter
def in_words(value: object) -> str:
    """A layer's value, whatever its shape."""
    parts = (
        value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
    )
    return " · ".join(str(part) for part in parts if part)
