from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.projects.rest import Endpoint, version_field
from corpora.review import decisions
from corpora.review.models import Decision
from corpora.texts.models import Sentence


class SeenVersionSerializer(serializers.Serializer[Any]):
    version = version_field()


class NewDecisionSerializer(SeenVersionSerializer):
    layer = serializers.CharField(help_text="tags, xpos, links or senses")
    word = serializers.IntegerField(source="word_id")
    value = serializers.JSONField(
        help_text='Tags: {"tag": "NOUN", "lemma": "sea"}, and for Arabic "root" and "pattern". '
        'Xpos: a code. Senses: a concept, or "" for none.'
    )
    other_document = serializers.IntegerField(
        min_value=1,
        max_value=2**63 - 1,
        required=False,
        help_text="For links, whose value is word ids.",
    )
    blind = serializers.BooleanField(default=False)
    adjudicates = serializers.BooleanField(default=False)


class DecisionSerializer(serializers.Serializer[Decision]):
    id = serializers.IntegerField()
    version = serializers.IntegerField(source="sentence.version", help_text="The sentence's, now.")


class Decisions(Endpoint):
    @extend_schema(request=NewDecisionSerializer, responses={201: DecisionSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Confirm or correct one word of the sentence."""
        sentence = self.find(Sentence)
        decision = decisions.decide(self.user, sentence, **self.given(NewDecisionSerializer))
        return Response(DecisionSerializer(decision).data, HTTPStatus.CREATED)


class Undo(Endpoint):
    @extend_schema(request=SeenVersionSerializer, responses={201: DecisionSerializer})
    def post(self, request: Request, pk: int) -> Response:
        undone = self.find(Decision)
        decision = decisions.undo(self.user, undone, **self.given(SeenVersionSerializer))
        return Response(DecisionSerializer(decision).data, HTTPStatus.CREATED)
