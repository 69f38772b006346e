from http import HTTPStatus
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.projects.models import Project
from corpora.projects.permissions import visible
from corpora.projects.rest import Endpoint, id_field, version_field
from corpora.review import decisions, repair
from corpora.review.models import Batch, Decision, Task
from corpora.texts.models import Sentence

MOST_SENTENCES = 1000  # in one batch

_VALUE_HELP = (
    'Tags: {"tag": "NOUN", "lemma": "sea"}, and for Arabic "root" and "pattern". Xpos: a code. '
    'Senses: a concept, or "" for none. Links: the ids of the other document’s words.'
)


class MannerSerializer(serializers.Serializer[Any]):
    blind = serializers.BooleanField(default=False)
    adjudicates = serializers.BooleanField(default=False)
    task = id_field(default=None, allow_null=True, help_text="The one that this answers.")

    def validate_task(self, pk: int | None) -> Task | None:
        tasks = visible(self.context["request"].user, Task).select_related("queue")
        return get_object_or_404(tasks, pk=pk) if pk else None


class _LayerSerializer(MannerSerializer):
    layer = serializers.CharField(help_text="tags, xpos, links or senses")
    other_document = id_field(default=None, allow_null=True, help_text="For links.")


class WordValueSerializer(serializers.Serializer[Any]):
    word = serializers.IntegerField(source="word_id")
    value = serializers.JSONField(help_text=_VALUE_HELP)


class NewDecisionSerializer(_LayerSerializer, WordValueSerializer):
    version = version_field()


class SentenceChangeSerializer(serializers.Serializer[Any]):
    id = id_field()
    version = version_field()
    words = WordValueSerializer(many=True)


class NewBatchSerializer(_LayerSerializer):
    sentences = serializers.ListField(child=SentenceChangeSerializer(), max_length=MOST_SENTENCES)


class DecisionSerializer(serializers.Serializer[Decision]):
    id = serializers.IntegerField()
    batch = serializers.IntegerField(source="batch_id")
    version = serializers.IntegerField(source="sentence.version", help_text="The sentence's, now.")


class BatchSerializer(serializers.ModelSerializer[Batch]):
    author = serializers.CharField(source="author.username")

    class Meta:
        model = Batch
        fields = (
            *("id", "author", "created", "layer", "size", "corrections"),
            *("task", "undoes", "redoes", "stands"),
        )


class Decisions(Endpoint):
    @extend_schema(request=NewDecisionSerializer, responses={201: DecisionSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Confirm or correct one word of the sentence."""
        sentence = self.find(Sentence)
        decision = decisions.decide(self.user, sentence, **self.given(NewDecisionSerializer))
        return Response(DecisionSerializer(decision).data, HTTPStatus.CREATED)


class ManyDecisions(Endpoint):
    @extend_schema(request=NewBatchSerializer, responses={201: BatchSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Confirm or correct words of several sentences: all of them, or none."""
        project, given = self.find(Project), self.given(NewBatchSerializer)
        changes = [
            decisions.Change(s["id"], s["version"], {w["word_id"]: w["value"] for w in s["words"]})
            for s in given.pop("sentences")
        ]
        layer, other = given.pop("layer"), given.pop("other_document")
        manner = decisions.Manner(**given)
        batch = decisions.decide_all(self.user, project.pk, layer, changes, other, manner)
        return Response(BatchSerializer(batch).data, HTTPStatus.CREATED)


class UndoDecision(Endpoint):
    @extend_schema(request=None, responses={201: BatchSerializer})
    def post(self, request: Request, pk: int) -> Response:
        decision = self.find(Decision)
        batch = decisions.undo(self.user, decision.batch, only=decision)
        return Response(BatchSerializer(batch).data, HTTPStatus.CREATED)


class UndoBatch(Endpoint):
    @extend_schema(request=None, responses={201: BatchSerializer})
    def post(self, request: Request, pk: int, redo: bool) -> Response:
        """Take a batch back, or bring it back. A curator may do so with anyone's."""
        batch = decisions.undo(self.user, self.find(Batch), redo)
        return Response(BatchSerializer(batch).data, HTTPStatus.CREATED)


class RepairSerializer(serializers.Serializer[Any]):
    version = version_field()
    action = serializers.ChoiceField(repair.ACTIONS)
    text = serializers.CharField(required=False, help_text="For retype.")
    word = id_field(required=False, help_text="For words; for split, the second half's first.")
    forms = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="For words."
    )
    length = serializers.IntegerField(
        min_value=1, max_value=repair.MOST_SENTENCES, default=1, help_text="For aside and restore."
    )


class Repairs(Endpoint):
    @extend_schema(request=RepairSerializer, responses={201: BatchSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Mend the text: retype, split clitics, split, merge with the next, set aside, restore."""
        batch = repair.repair(self.user, self.find(Sentence), **self.given(RepairSerializer))
        return Response(BatchSerializer(batch).data, HTTPStatus.CREATED)
