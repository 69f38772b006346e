"""The calls upward: the pipeline's steps and its plan, both named in the settings."""

from typing import NamedTuple

from django.conf import settings
from django.utils.module_loading import import_string


class Step(NamedTuple):
    """Functions go by their dotted paths, so that only workers import the engines."""

    label: str
    function: str  # (run, *arguments)
    resource_is_there: str = ""  # () -> bool, for a step that may wait


def step_of(kind: str) -> Step:
    steps: dict[str, Step] = import_string(settings.STEPS)
    return steps[kind]


def plan(work_id: int | None) -> None:
    """Queue whatever the work lacks. Call it inside the transaction that changed the work."""
    if work_id is not None:
        import_string(settings.PLAN)(work_id)
