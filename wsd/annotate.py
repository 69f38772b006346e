"""The step that gives a work's words their senses."""

from collections.abc import Sequence

from corpora.alignment.parallel import Parallel, Row, aligned_documents, column, links_in
from corpora.jobs.runner import Run
from corpora.language.errors import ResourceMissing, gettext_noop
from corpora.review.resolution import resolve
from corpora.texts.models import Document, Work
from corpora.texts.outputs import SENSES, TAGS, row, save_outputs
from wsd.engine.ili import Witness, choose_sense
from wsd.engine.inventory import PART_OF_SPEECH, Inventory
from wsd.inventories import inventory_name, inventory_of


def disambiguate_work(run: Run, work_id: int) -> None:
    work = Work.objects.get(pk=work_id)
    name = inventory_name(work)
    if not name:
        raise ResourceMissing(
            gettext_noop("Senses need the wordnets, and start once those are there.")
        )
    inventory, aligned = inventory_of(work), aligned_documents(work)
    alone = [[each] for each in work.documents.filter(ready=True) if each not in aligned]
    parallels = [Parallel(documents) for documents in (aligned, *alone) if documents]
    total, done = sum(map(len, parallels)), 0
    for parallel in parallels:
        for rows in parallel.batches():
            _disambiguate(run, parallel.documents, rows, inventory, f"ili/{name}")
            done += len(rows)
            run.report(done / total)


def _disambiguate(
    run: Run, documents: Sequence[Document], rows: list[Row], inventory: Inventory, model: str
) -> None:
    content_words = {}
    for index, document in enumerate(documents):
        for word, annotation in resolve(column(rows, index), TAGS).items():
            tag, lemma, *_ = annotation.value
            if tag in PART_OF_SPEECH:
                senses = inventory.senses(document.language, lemma, tag)
                content_words[document.pk, word] = Witness(index, document.language, lemma, senses)
    links = links_in(documents, rows)
    for index, document in enumerate(documents):
        results = []
        for sentence in column(rows, index):
            found = []
            for word, *_ in sentence.packed_words:
                own = content_words.get((document.pk, word))
                if own and own.senses:
                    linked = links.get((document.pk, word), ())
                    witnesses = [content_words[key] for key in linked if key in content_words]
                    choice = choose_sense(document.language, own.senses, witnesses)
                    evidence = [len(own.senses), choice.kept, list(map(list, choice.shared))]
                    found.append(row(word, choice.concept, choice.confidence, evidence))
            results.append((sentence, found))
        save_outputs(run, document, SENSES, model, results)
