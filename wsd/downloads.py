"""Fetches NLTK's data packages.

NLTK's own downloader refuses proxies and mirrors on a private network, which is where labs are.
"""

import hashlib
from collections.abc import Callable, Sequence
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import urlopen

from lxml import etree

SECONDS_OF_SILENCE = 20
_CHUNK = 1 << 18


class DownloadError(Exception):
    pass


def download_packages(
    index_url: str, names: Sequence[str], folder: Path, report: Callable[[float], None]
) -> dict[str, Path]:
    try:
        with urlopen(index_url, timeout=SECONDS_OF_SILENCE) as response:
            index = etree.parse(response, etree.XMLParser(resolve_entities=False))
        listed = {package.attrib["id"]: package.attrib for package in index.iter("package")}
        total, done = sum(int(listed[name]["size"]) for name in names), 0
        for name in names:
            url, digest = (
                urljoin(index_url, listed[name]["url"]),
                hashlib.md5(usedforsecurity=False),
            )
            with (
                urlopen(url, timeout=SECONDS_OF_SILENCE) as response,
                (folder / f"{name}.zip").open("wb") as file,
            ):
                while done <= total and (chunk := response.read(_CHUNK)):
                    digest.update(chunk)
                    done += file.write(chunk)
                    report(done / total)
            if digest.hexdigest() != listed[name]["checksum"]:
                raise DownloadError(f"{name} arrived damaged or cut short")
    except KeyError as error:
        raise DownloadError(f"the index lacks {error}") from error
    except (OSError, HTTPException, ValueError, etree.XMLSyntaxError) as error:
        raise DownloadError(str(error)) from error
    return {name: folder / f"{name}.zip" for name in names}
