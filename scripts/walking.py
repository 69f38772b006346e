"""Lists the site's routes, and makes addresses of them, for tests and benchmarks."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from django.urls import get_resolver

QUERY = "?source=en&target=fr&q=bank&layer=tags&language=en&lemma=bank"


def routes(resolver: Any = None, prefix: str = "") -> Iterator[str]:
    """With `#` for an id, and `api/` for `api/v1/`."""
    for entry in (resolver or get_resolver()).url_patterns:
        route = prefix + str(entry.pattern)
        if hasattr(entry, "url_patterns"):
            yield from routes(entry, route)
        else:
            yield re.sub(r"<int:\w+>", "#", route).replace("slug:", "").replace("api/v1/", "api/")


def address(route: str, ids: Mapping[str, object]) -> str:
    url = re.sub(r"((?:bin/)?\w+)/#", lambda part: f"{part[1]}/{ids[part[1]]}", route)
    url = url.replace("<language>", "fr").replace("<scope>", "en").replace("<layer>", "tags")
    url = url.replace("<extension>", "csv" if "download" in url else "tmx")
    return "/" + url.replace("api/", "api/v1/")
