"""Template filters that every page has."""

from django import template
from django.template.defaultfilters import floatformat

register = template.Library()


@register.filter
def percent(share: float | str | None, digits: int = 0) -> str:
    return f"{floatformat(100 * share, digits)}%" if isinstance(share, int | float) else "–"
