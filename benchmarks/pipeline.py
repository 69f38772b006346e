"""`carmel process` on whole books, from the files to the exports."""

import os
import tempfile
from pathlib import Path
from unittest.mock import patch

from benchmarks.running import measure
from carmel_site.home import carmel_home
from corpora.language.encoder import FOLDER_NAME
from scripts.serving import CARMEL

DEMO = Path(__file__).parents[1] / "carmel_site" / "demo"


def report(data: Path) -> None:
    def texts(folder: Path, *languages: str) -> list[str]:
        volumes = (",".join(map(str, sorted(folder.glob(f"{code}*.txt")))) for code in languages)
        return [f"{code}={files}" for code, files in zip(languages, volumes, strict=True)]

    books, encoder = data / "books", carmel_home() / "resources" / FOLDER_NAME
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, CARMEL_HOME=home):
        print(
            "Install the wordnets:",
            measure(CARMEL, "install", "wordnets", "--from", data / "nltk_data"),
        )
        measure(CARMEL, "process", *texts(DEMO, "en", "fr"), "-o", home)  # compiles the kernels
        for name, arguments in {
            "The demo, en fr": texts(DEMO, "en", "fr"),
            "Gautier, fr en": texts(books / "gautier_espagne", "fr", "en"),
            "Verne, fr en it": texts(books / "verne_80days", "fr", "en", "it"),
            "Borrow, en es": texts(books / "borrow_bible_in_spain", "en", "es"),
            "Ibn Battuta, ar": texts(books / "ibn_battuta", "ar"),
        }.items():
            print(f"{name}:", measure(CARMEL, "process", *arguments, "-o", home), flush=True)
        Path(home, "resources", FOLDER_NAME).symlink_to(encoder)
        arguments = [*texts(books / "gautier_espagne", "fr", "en"), "--profile", "best"]
        print("Gautier, best:", measure(CARMEL, "process", *arguments, "-o", home))
