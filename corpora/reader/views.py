from http import HTTPStatus
from itertools import groupby
from typing import NamedTuple

from django.core.exceptions import BadRequest, PermissionDenied
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString

from corpora.alignment.parallel import aligned_documents, column, links_in
from corpora.exchange.forms import ASIDE_LABELS
from corpora.jobs.models import State
from corpora.language.errors import Refusal
from corpora.projects.models import User
from corpora.projects.permissions import abilities, find
from corpora.projects.web import SignedInRequest, explain, status_of
from corpora.reader.cards import card_for
from corpora.reader.forms import CardForm, PlaceForm
from corpora.reader.markup import sentence_html
from corpora.reader.passages import MOST_COLUMNS, ROWS_PER_PAGE, Page, read_page
from corpora.review import decisions
from corpora.review.layers import layers
from corpora.review.models import Decision
from corpora.texts.models import Document, Sentence, Work
from corpora.texts.outputs import XPOS
from tagging.universal import UPOS
from wsd.layer import word_layers


class Cell(NamedTuple):
    document: Document
    # Runs of text, with no label, and of passages set aside, under the label of their kind.
    runs: list[tuple[object, list[tuple[Sentence, SafeString]]]]


def read(request: SignedInRequest, pk: int) -> HttpResponse:
    work = find(request.user, Work, pk)
    place, chosen = PlaceForm(request.GET), request.GET.getlist("documents")
    if not place.is_valid() or not all(each.isdecimal() and len(each) < 19 for each in chosen):
        raise BadRequest
    given = {name: value for name, value in place.cleaned_data.items() if value is not None}
    page = read_page(work, [int(each) for each in chosen], **given)
    context = {
        "project": work.project,
        "work": work,
        "page": page,
        "rows": _cells(page, request.user),
        "available": aligned_documents(work),
        "pending": work.project.jobs.filter(work_id=pk).exclude(state=State.DONE).exists(),
        "most_columns": MOST_COLUMNS,
        "columns": "&".join(f"documents={document.pk}" for document in page.documents),
        "previous": max(page.start - ROWS_PER_PAGE, 0),
        "first_sentence": next(sentence for cell in page.rows[0] for sentence in cell),
    }
    return render(request, "reader/read.html", context)


def _cells(page: Page, viewer: User) -> list[list[Cell]]:
    links = links_in(page.documents, page.rows, viewer)
    decided = {
        (document.pk, word)
        for index, document in enumerate(page.documents)
        for layer in word_layers(column(page.rows, index), viewer).values()
        for word, annotation in layer.items()
        if annotation.by_people
    }

    def cell(document: Document, sentences: list[Sentence]) -> Cell:
        runs = [
            (ASIDE_LABELS.get(aside), [(s, sentence_html(s, links, decided)) for s in run])
            for aside, run in groupby(sentences, lambda sentence: sentence.aside)
        ]
        return Cell(document, runs)

    return [list(map(cell, page.documents, row)) for row in page.rows]


def card(request: SignedInRequest, pk: int, word: int) -> HttpResponse:
    sentence = find(request.user, Sentence, pk)
    problem, status = "", HTTPStatus.OK
    if request.method == "POST":
        try:
            _decide(request, sentence, word)
        except Refusal as refusal:
            problem, status = explain(refusal), status_of(refusal)
        except PermissionDenied as denial:
            problem, status = str(denial), HTTPStatus.FORBIDDEN
        sentence = find(request.user, Sentence, pk)
    context = {
        "card": card_for(sentence, word, request.user),
        "document": sentence.document,
        "may": abilities(request.user, sentence.document.work.project_id),
        "tagset": UPOS,
        "editors": [(name, layer.label) for name, layer in layers().items() if name != XPOS],
        "problem": problem,
    }
    return render(request, "reader/card.html", context, status=status)


def _decide(request: SignedInRequest, sentence: Sentence, word: int) -> None:
    form = CardForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    fields = form.cleaned_data
    if fields["undo"]:
        decision = find(request.user, Decision, fields["undo"])
        decisions.undo(request.user, decision.batch, only=decision)
    else:
        decisions.decide(
            request.user,
            sentence,
            version=fields["version"],
            layer=fields["layer"],
            word_id=word,
            value=form.value(),
        )
