"""What the tests share, apart from fixtures."""

import csv
import subprocess
import threading
import zipfile
from collections import Counter
from contextlib import contextmanager
from http.server import ThreadingHTTPServer

from django.core.files.base import ContentFile

from carmel_site.demo import FOLDER
from corpora.exchange import uploads
from corpora.exchange.exports import Export
from corpora.exchange.exports.selection import Selection
from corpora.jobs.runner import run_next
from corpora.review import decisions
from corpora.texts.models import Sentence
from scripts.serving import CARMEL

DEMO = {path.stem: path.read_text("utf-8") for path in FOLDER.glob("*.txt")}
BIN = CARMEL.parent
RIVER_BANK, MONEY_BANK, HILL = "09213565-n", "08420278-n", "09303008-n"


def run_jobs():
    while run_next():
        pass


def states(work):
    jobs = work.project.jobs.filter(work_id=work.pk).exclude(kind="index")
    return {job.key: job.state for job in jobs}


def add_text(work, language, text, **fields):
    files = [ContentFile(text.encode(), "book.txt")]
    return uploads.upload(None, work, files, language, **fields).documents[0]


def find_word(work, opening, form, language=""):
    """The sentence that starts so, and the id of its first word with that form."""
    own = Sentence.objects.filter(document__work=work, document__language__startswith=language)
    sentence = own.get(text__startswith=opening)
    return sentence, next(word.id for word in sentence.words if word.form == form)


def decide(user, place, value, layer="senses", **options):
    sentence, word = place
    return decisions.decide(
        user, sentence, version=sentence.version, layer=layer, word_id=word, value=value, **options
    )


def exported(subject, extension="conllu", viewer=None, **filters):
    content = b"".join(Export(Selection(subject, viewer, **filters), extension))
    return content if content.startswith(b"PK") else content.decode()


@contextmanager
def serving_on_loopback(handler):
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    with server:
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def assert_valid_conllu(*paths):
    command = [BIN / "udvalidate", "--lang", "ud", "--level", "1", *paths]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def write_nltk_data(folder):
    """The demo's senses in the layout of NLTK's packages, with the real files' oddities."""
    rows = list(
        csv.DictReader((FOLDER / "senses.tsv").read_text("utf-8").splitlines(), delimiter="\t")
    )

    def tab(language, kind):
        return "# A wordnet\n" + "".join(
            f"{row['concept']}\t{kind}\t{lemma}\n"
            for row in rows
            for lemma in row[language].split(",")
        )

    def pointers(row):
        """A hill is a kind of bank here."""
        return f"001 @ {RIVER_BANK[:8]} n 0000" if row["concept"] == HILL else "000"

    numbers, index = Counter(), ""
    for row in rows:
        for lemma in row["en"].split(","):
            numbers[lemma] += 1
            kind = "_nvar".index(row["concept"][-1])
            index += f"{lemma}%{kind}:00:00:: {row['concept'][:8]} {numbers[lemma]} 0\n"
    packages = {
        "wordnet": {"index.sense": index}
        | {
            f"data.{name}": "  1 A licence\n"
            + "".join(
                f'{row["concept"][:8]} 00 {part} 01 word 0 {pointers(row)} | {row["gloss"]}; "so"\n'
                for row in rows
                if row["concept"].endswith(part)
            )
            for name, part in (("noun", "n"), ("verb", "v"), ("adj", "a"), ("adv", "r"))
        },
        "omw-1.4": {
            "fra/wn-data-fra.tab": tab("fr", "fra:lemma"),
            "mcr/wn-data-spa.tab": tab("es", "lemma"),
            "ita/wn-data-ita.tab": tab("it", "ita:lemma"),
            "iwn/wn-data-ita.tab": f"{RIVER_BANK}\tita:def\t0\tuna sponda\n",
            "arb/wn-data-arb.tab": tab("ar", "arb:lemma")
            + f"{RIVER_BANK}\tarb:lemma\tشَاطِئ\n"
            + f"{RIVER_BANK}\tarb:lemma:root\tضفف\n",
        },
        "extended_omw": {
            "wikt/wn-wikt-fra.tab": f"{RIVER_BANK}\tfra:lemma\tcôte\n"
            + f"{MONEY_BANK}\tfra:lemma\tcôté\n",
            "wikt/wn-wikt-spa.tab": f"{RIVER_BANK}\tals:lemma\tbreg\n",
            "wikt/wn-wikt-ita.tab": "99999999-n\tita:lemma\tniente\n",
            "wikt/wn-wikt-arb.tab": f"{MONEY_BANK}\tarn:lemma\tبنك\n",
        },
    }
    (folder / "corpora").mkdir()
    for package, files in packages.items():
        with zipfile.ZipFile(folder / "corpora" / f"{package}.zip", "w") as archive:
            for name, content in files.items():
                archive.writestr(f"{package}/{name}", content)
    return folder
