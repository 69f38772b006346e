from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.alignment.parallel import column, links_in
from corpora.projects.models import User
from corpora.projects.rest import Endpoint
from corpora.reader.cards import card_for
from corpora.reader.passages import read_page
from corpora.review.layers import layers
from corpora.review.resolution import Annotation, Annotations, Origin, reviewed_layers
from corpora.texts.models import Document, Sentence, Work
from corpora.texts.outputs import SENSES, TAGS, XPOS
from tagging.api import DerivationSerializer, GuessSerializer
from wsd.layer import word_layers


class AnnotationSerializer(serializers.Serializer[Annotation]):
    value = serializers.JSONField(help_text="As a decision gives it.")
    confidence = serializers.FloatField()
    origin = serializers.ChoiceField(list(Origin))
    decision = serializers.IntegerField(source="decision.pk", allow_null=True)
    author = serializers.CharField(source="decision.author", allow_null=True)


class WordSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    form = serializers.CharField()
    tags = AnnotationSerializer(allow_null=True)
    xpos = AnnotationSerializer(allow_null=True, help_text="In the project's own tag set.")
    senses = AnnotationSerializer(allow_null=True)


class _Built(serializers.Serializer[Any]):
    """Only describes what the view has built: a page has thousands, and fields take 80 µs each."""

    def to_representation(self, instance: dict[str, Any]) -> dict[str, Any]:
        return instance


class PlacedWordSerializer(_Built, WordSerializer):
    start = serializers.IntegerField(help_text="Of its token, in code points.")
    end = serializers.IntegerField()


class SentenceSerializer(serializers.ModelSerializer[Sentence]):
    words = PlacedWordSerializer(many=True, source="annotated_words")
    reviewed = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Sentence
        fields = (
            *("id", "document", "position", "version", "text", "aside"),
            *("starts_paragraph", "starts_chapter", "reviewed", "words"),
        )


def _annotate(sentences: Sequence[Any], viewer: User) -> None:
    """Give one document's sentences the attributes that SentenceSerializer reads."""
    found = word_layers(sentences, viewer)
    tags, own_tags, senses = (_shown(sentences, name, found[name]) for name in (TAGS, XPOS, SENSES))
    for sentence in sentences:
        sentence.reviewed = reviewed_layers(sentence, found)
        sentence.annotated_words = [
            {"id": pk, "start": start, "end": end, "form": form}
            | {TAGS: tags.get(pk), XPOS: own_tags.get(pk), SENSES: senses.get(pk)}
            for pk, start, end, form in sentence.packed_words
        ]


def _shown(sentences: Sequence[Sentence], layer: str, found: Annotations) -> dict[int, Any]:
    if not found:
        return {}
    present = layers()[layer].presenter(sentences[0].document)
    return {
        word: {
            "value": present(own.value),
            "confidence": own.confidence,
            "origin": own.origin,
            "decision": own.decision and own.decision.pk,
            "author": own.decision and own.decision.author,
        }
        for word, own in found.items()
    }


class Sentences(Endpoint):
    serializer_class = SentenceSerializer

    def get_queryset(self) -> QuerySet[Sentence]:
        return self.find(Document).sentences.filter(document__ready=True)

    @extend_schema(responses=SentenceSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        sentences = self.paginate_queryset(self.get_queryset()) or []
        _annotate(sentences, self.user)
        return self.get_paginated_response(SentenceSerializer(sentences, many=True).data)


class PlaceSerializer(serializers.Serializer[Any]):
    documents = serializers.ListField(child=serializers.IntegerField(), required=False)
    row = serializers.IntegerField(min_value=0, required=False)
    chapter = serializers.IntegerField(required=False)
    sentence = serializers.IntegerField(min_value=0, max_value=2**63 - 1, required=False)


class ChapterSerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField()
    heading = serializers.CharField()
    row = serializers.IntegerField()


class LinkSerializer(_Built):
    document = serializers.IntegerField()
    word = serializers.IntegerField()
    other_document = serializers.IntegerField()
    other_word = serializers.IntegerField()
    confidence = serializers.FloatField()


class PageSerializer(serializers.Serializer[Any]):
    documents = serializers.ListField(child=serializers.IntegerField())
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    total = serializers.IntegerField()
    chapters = ChapterSerializer(many=True)
    rows = serializers.ListField(child=serializers.ListField(child=SentenceSerializer(many=True)))
    links = LinkSerializer(many=True)


class Passage(Endpoint):
    @extend_schema(parameters=[PlaceSerializer], responses=PageSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A page of the reader. Each row has, for each document, a list of sentences."""
        page = read_page(self.find(Work), **self.given(PlaceSerializer))
        for index in range(len(page.documents)):
            _annotate(column(page.rows, index), self.user)
        links = [
            dict(zip(LinkSerializer._declared_fields, (*word, *other, confidence), strict=True))
            for word, others in links_in(page.documents, page.rows, self.user).items()
            for other, confidence in others.items()
            if word < other
        ]
        shown = {"documents": [each.pk for each in page.documents], "end": page.end, "links": links}
        return Response(PageSerializer(vars(page) | shown).data)


class SenseOptionSerializer(serializers.Serializer[Any]):
    concept = serializers.CharField()
    gloss = serializers.CharField()
    synonyms = serializers.ListField(child=serializers.CharField())
    shared_with = serializers.ListField(child=serializers.CharField())
    settled_on = serializers.ListField(child=serializers.CharField())
    is_own = serializers.BooleanField()


class WordCardSerializer(WordSerializer):
    evidence = serializers.ListField(child=serializers.CharField())
    options = SenseOptionSerializer(many=True)
    runners_up = GuessSerializer(many=True)
    xpos_runners_up = GuessSerializer(many=True)
    derivations = DerivationSerializer(many=True)


class CardSerializer(serializers.Serializer[Any]):
    written = serializers.CharField()
    version = serializers.IntegerField(source="sentence.version")
    words = WordCardSerializer(many=True)


class WordCard(Endpoint):
    @extend_schema(responses=CardSerializer)
    def get(self, request: Request, pk: int, word: int) -> Response:
        """The word's token: its annotations, their evidence, and the senses to choose from."""
        card = card_for(self.find(Sentence), word, self.user)
        for name in (TAGS, XPOS):
            present = layers()[name].presenter(card.sentence.document)
            for own in card.words:
                if found := getattr(own, name):
                    setattr(own, name, found.with_value(present(found.value)))
        return Response(CardSerializer(card).data)
