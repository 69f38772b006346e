"""All of a lemma's or a form's occurrences, to be settled together."""

from collections import defaultdict
from typing import Any

from corpora.projects.models import Project, User
from corpora.review.layers import layer_named
from corpora.review.resolution import resolve
from corpora.search.concordance import Line, lines_of
from corpora.search.corpus import Corpus
from corpora.search.engine.query import quoted
from corpora.search.searching import Search
from corpora.texts.models import Sentence

MOST_LISTED = 200


def unreviewed(
    user: User, project: Project, layer: str, language: str, **tests: str
) -> dict[str, Any]:
    """`tests` are attributes of the search, with their exact values."""
    rules, corpus = layer_named(layer), Corpus(project)
    wanted = [f"{name}={quoted(value)}" for name, value in tests.items() if value]
    search = Search(
        corpus, corpus.chosen(language), f"[{' & '.join([*wanted, f'reviewed!={quoted(layer)}'])}]"
    )
    by_document: dict[Any, list[Line]] = defaultdict(list)
    for line in lines_of(corpus, search.page(0, MOST_LISTED)):
        by_document[line.document].append(line)
    results = []
    for document, lines in by_document.items():
        sentences = list(
            Sentence.objects.filter(pk__in=[line.sentence.pk for line in lines]).only("given")
        )
        found, present = resolve(sentences, layer, user), rules.presenter(document)
        for line in lines:
            own = found.get(line.words[0])
            results.append(
                {
                    "sentence": line.sentence.pk,
                    "version": line.sentence.version,
                    "word": line.words[0],
                    **{"left": line.shown_left, "match": line.match, "right": line.shown_right},
                    "linked": [word for beside in line.aligned for word in beside.linked],
                    "value": own and present(own.value),
                    "confidence": own and own.confidence,
                }
            )
    return {"count": search.count, "results": results}
