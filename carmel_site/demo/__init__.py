"""The demo project: a short model-written narrative in five languages, with its own senses.

The concepts in senses.tsv are keyed as in WordNet 3.0, so that they merge with the real wordnets.
"""

import csv
from pathlib import Path

from django.core.files.base import ContentFile
from django.db import transaction

from corpora.exchange.uploads import upload
from corpora.language.codes import TAGGED_LANGUAGES
from corpora.projects.membership import give_demo_to_administrators
from corpora.projects.models import Project
from corpora.texts.catalogue import create_work
from corpora.texts.models import Work
from wsd.engine.inventory import Definition, Sense
from wsd.engine.inventory_files import Entries
from wsd.inventories import store
from wsd.models import OwnInventory

FOLDER = Path(__file__).parent
LICENCE = "MIT"


@transaction.atomic
def create_demo() -> Project:
    """Uploads the texts, once; the pipeline does the rest, as for any other book."""
    project, created = Project.objects.get_or_create(is_demo=True, defaults={"name": "Demo"})
    if created:
        work = create_work(
            None, project, title="A Letter for the Mountains", author="Model-written"
        )
        add_demo_senses(work)
        for language in TAGGED_LANGUAGES:
            path = FOLDER / f"{language}.txt"
            upload(
                None, work, [ContentFile(path.read_bytes(), path.name)], language, licence=LICENCE
            )
    give_demo_to_administrators()
    return project


def add_demo_senses(work: Work) -> None:
    """A lemma's senses are listed commonest first."""
    rows = list(
        csv.DictReader((FOLDER / "senses.tsv").read_text("utf-8").splitlines(), delimiter="\t")
    )
    senses = [
        Sense(language, lemma, row["concept"], 1 - rank / (2 * len(rows)))
        for rank, row in enumerate(rows)
        for language in TAGGED_LANGUAGES
        for lemma in filter(None, row[language].split(","))
    ]
    definitions = {row["concept"]: Definition(row["gloss"]) for row in rows}
    own = OwnInventory(project=work.project, work=work, name="Demo senses", licence=LICENCE)
    store(own, Entries(senses, definitions))
