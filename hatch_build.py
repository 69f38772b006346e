"""Compiles the catalogues of messages as the package is built, so that it needs no gettext."""

from pathlib import Path
from typing import Any

import polib
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Catalogues(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        for source in Path(self.root).glob("carmel_site/locale/*/LC_MESSAGES/*.po"):
            polib.pofile(source).save_as_mofile(str(source.with_suffix(".mo")))
        build_data["artifacts"].append("*.mo")
