"""Model parts that every app shares."""

from typing import Any, ClassVar

from django.db import models

from corpora.language.errors import Conflict, gettext_noop
from corpora.language.folding import one_line

# The column holds 2**31 - 1, and a write adds one.
LARGEST_VERSION = 2**31 - 2


def stale() -> Conflict:
    return Conflict(
        gettext_noop(
            "Someone changed this after you opened it. Nothing was saved: "
            "look at it again, then repeat your change."
        )
    )


class LineField(models.CharField):  # type: ignore[type-arg]
    """A name or title: stored normalised and on one line, so that it is safe in any export."""

    def pre_save(self, model_instance: models.Model, add: bool) -> Any:
        setattr(
            model_instance,
            self.attname,
            self.get_prep_value(self.value_from_object(model_instance)),
        )
        return super().pre_save(model_instance, add)

    def get_prep_value(self, value: Any) -> Any:
        return one_line(value) if isinstance(value, str) else value


class InProject(models.Model):
    """Something that belongs to a project, and exists only for its members."""

    PROJECT_PATH: ClassVar[str] = "project"

    class Meta:
        abstract = True


class Versioned(models.Model):
    version = models.PositiveIntegerField(default=1)

    class Meta:
        abstract = True

    def change(self, seen_version: int, **fields: object) -> None:
        """Write the fields, unless someone else has written since `seen_version`."""
        rows = type(self)._default_manager.filter(pk=self.pk, version=seen_version)
        if not rows.update(version=seen_version + 1, **fields):
            raise stale()
        self.refresh_from_db(fields=["version", *fields])
