"""The inventory browser: a lemma's senses, their translations, and their examples in the corpus."""

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.http import HttpResponse
from django.shortcuts import render
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.language.codes import TAGGED_LANGUAGES, direction, language_code
from corpora.projects.models import Project
from corpora.projects.permissions import abilities, find
from corpora.projects.rest import Endpoint
from corpora.projects.web import SignedInRequest, checked_query
from corpora.search.api import LineSerializer
from corpora.search.engine.query import quoted
from corpora.texts.models import documents_of, language_name
from wsd import inventories
from wsd.engine.inventory import TAG_OF_PART, Concept

if TYPE_CHECKING:
    from corpora.search.concordance import Line

EXAMPLES, MOST_ABOVE = 2, 4


@dataclass
class SenseEntry:
    concept: str
    tag: str
    gloss: str
    lemmas: dict[str, list[str]]
    above: list[str]  # a word for each hypernym, the nearest first
    count: int
    query: str
    examples: "list[Line]"


def senses_of(project: Project, language: str, lemma: str) -> list[SenseEntry]:
    """The inventories' senses, and then any other that the corpus gives it."""
    from corpora.search.concordance import lines_of
    from corpora.search.corpus import Corpus
    from corpora.search.searching import Found, Search

    inventory, corpus, test = (
        inventories.inventory_of(project),
        Corpus(project),
        f"lemma={quoted(lemma)}%c",
    )
    counts, examples = Counter[str](), dict[str, list[Found]]()
    for text, starts, ends in Search(corpus, corpus.chosen(language), f"[{test}]").found:
        for at, number in enumerate(text.values("sense", starts).tolist()):
            for key in filter(None, corpus.terms["sense"].values[number].split(",")):
                counts[key] += 1
                if counts[key] <= EXAMPLES:
                    examples.setdefault(key, []).append(
                        Found(text, starts[at : at + 1], ends[at : at + 1])
                    )
    found = [(key, own) for key, matches in examples.items() for own in matches]
    lines = lines_of(corpus, [own for _, own in found])
    entries = []
    for key in dict.fromkeys([*inventory.senses(language_code(language), lemma), *counts]):
        concept = inventory.concept(key) or Concept(key, "", {}, [])
        above = filter(
            None, map(inventory.concept, list(inventory.ancestors(key))[1 : 1 + MOST_ABOVE])
        )
        entries.append(
            SenseEntry(
                key,
                TAG_OF_PART.get(key[-1], ""),
                concept.gloss,
                concept.lemmas,
                [
                    (own.lemmas.get(language) or own.lemmas.get("en") or [own.key])[0]
                    for own in above
                ],
                counts[key],
                f"[{test} & sense={quoted(key)}]",
                [line for (own, _), line in zip(found, lines, strict=False) if own == key],
            )
        )
    return sorted(entries, key=lambda entry: -entry.count)


class LemmaSerializer(serializers.Serializer[Any]):
    language = serializers.CharField(default="en")
    lemma = serializers.CharField(default="", max_length=200)


def senses_page(request: SignedInRequest, pk: int) -> HttpResponse:
    project, given = find(request.user, Project, pk), checked_query(LemmaSerializer, request.GET)
    codes = dict.fromkeys([*documents_of(pk).values_list("language", flat=True), *TAGGED_LANGUAGES])
    language = language_code(given["language"]) if "language" in request.GET else next(iter(codes))
    context = {
        "project": project,
        "may": abilities(request.user, pk),
        "languages": {code: language_name(code) for code in codes},
        "language": language,
        "direction": direction(language),
        "lemma": given["lemma"],
        "entries": senses_of(project, language, given["lemma"]) if given["lemma"] else [],
        "inventories": project.inventories.all(),
    }
    return render(request, "wsd/senses.html", context)


class SenseEntrySerializer(serializers.Serializer[Any]):
    concept = serializers.CharField()
    tag = serializers.CharField()
    gloss = serializers.CharField(allow_blank=True)
    lemmas = serializers.DictField(child=serializers.ListField(child=serializers.CharField()))
    above = serializers.ListField(child=serializers.CharField())
    count = serializers.IntegerField()
    examples = LineSerializer(many=True)


class SensesSerializer(serializers.Serializer[Any]):
    results = SenseEntrySerializer(many=True)


class NewSenseSerializer(serializers.Serializer[Any]):
    language = serializers.CharField()
    lemma = serializers.CharField(max_length=200)
    tag = serializers.CharField()
    gloss = serializers.CharField(default="", max_length=1000, help_text="For a new concept.")
    concept = serializers.CharField(default="", max_length=100, help_text="Or one that there is.")


class Senses(Endpoint):
    @extend_schema(parameters=[LemmaSerializer], responses=SensesSerializer)
    def get(self, request: Request, pk: int) -> Response:
        project, given = self.find(Project), self.given(LemmaSerializer)
        return Response(
            SensesSerializer(
                {"results": senses_of(project, **given) if given["lemma"] else []}
            ).data
        )

    @extend_schema(request=NewSenseSerializer, responses={201: NewSenseSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add a missing sense."""
        project, given = self.find(Project), self.given(NewSenseSerializer)
        return Response(
            given | {"concept": inventories.add_sense(self.user, project, **given)}, 201
        )
