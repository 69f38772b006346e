from http import HTTPStatus
from typing import Any, cast

from django.db.models import QuerySet
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.editors import items
from corpora.projects.models import Project, User
from corpora.projects.permissions import Permission, require, visible
from corpora.projects.rest import Children, Editable, Endpoint, VersionedSerializer, id_field
from corpora.review import claims, history, queues
from corpora.review.agreement import agreement_of
from corpora.review.api import BatchSerializer
from corpora.review.models import Batch, Comment, Order, Queue, Task
from corpora.search.asking import Filters
from corpora.texts.models import Sentence
from corpora.texts.outputs import SENSES, TAGS, XPOS

_ITEM = OpenApiTypes.OBJECT


class ItemQuerySerializer(serializers.Serializer[Any]):
    word = id_field(default=None)
    other = id_field(default=None, help_text="For beads and links: the other document.")


class Item(Endpoint):
    @extend_schema(parameters=[ItemQuerySerializer], responses=_ITEM)
    def get(self, request: Request, pk: int, layer: str) -> Response:
        """The sentence as that layer's editor shows it."""
        return Response(
            items.item_of(self.user, self.find(Sentence), layer, **self.given(ItemQuerySerializer))
        )


class TaskItem(Endpoint):
    @extend_schema(responses=_ITEM)
    def get(self, request: Request, pk: int) -> Response:
        """As an editor shows it. A curator also gets the blind answers, once all are in."""
        return Response(items.task_item(self.user, self.find(Task)))


class NextSerializer(serializers.Serializer[Any]):
    skip = id_field(default=None, allow_null=True, help_text="A task that you pass over.")
    adjudicates = serializers.BooleanField(default=False, help_text="Take the next one in dispute.")


class NextItem(Endpoint):
    @extend_schema(request=NextSerializer, responses={200: _ITEM, 204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Take the next task, which nobody else then gets for 20 minutes. Empty if none is left."""
        queue, given = self.find(Queue), self.given(NextSerializer)
        if given["adjudicates"]:
            require(self.user, Permission.ADJUDICATE, queue.project_id)
            disputed = queue.tasks.filter(
                pk__in=agreement_of(queue).disputed, pk__gt=given["skip"] or 0
            )
            task = disputed.filter(
                is_open=False, sentence__aside="", sentence__document__work__binned=None
            ).first()
        else:
            task = claims.next_task(self.user, queue, given["skip"])
        if not task:
            return Response(status=HTTPStatus.NO_CONTENT)
        return Response(
            items.task_item(self.user, task) | {"left": queue.tasks.filter(is_open=True).count()}
        )


class Usernames(serializers.SlugRelatedField[User]):
    def __init__(self, **options: Any) -> None:
        super().__init__(slug_field="username", queryset=User.objects.all(), **options)


class QueueSerializer(VersionedSerializer):
    assignees = Usernames(many=True, required=False)
    size = serializers.IntegerField(read_only=True)
    done = serializers.IntegerField(read_only=True)

    class Meta:
        model = Queue
        read_only_fields = ("layer", "order", "seed", "copies")
        fields = ("id", "name", *read_only_fields, "assignees", "size", "done", "version")


class NewQueueSerializer(Filters):
    name = serializers.CharField(max_length=200)
    layer = serializers.CharField()
    order = serializers.ChoiceField(Order.choices, default=Order.DOUBT)
    size = serializers.IntegerField(min_value=1, max_value=queues.MOST_TASKS, default=100)
    seed = serializers.IntegerField(min_value=0, max_value=2**31 - 1, default=0)
    copies = serializers.IntegerField(min_value=1, max_value=queues.MOST_COPIES, default=1)
    assignees = Usernames(many=True, default=list)
    by_word = serializers.BooleanField(default=False, help_text="For tags: single words.")
    checks = serializers.BooleanField(
        default=True, help_text="Mix in sentences of the check sample."
    )
    chapter = id_field(default=None, allow_null=True)
    lemma = serializers.CharField(default="", allow_blank=True)
    q = serializers.CharField(
        default="", allow_blank=True, help_text="Only the matches of this search."
    )
    other_language = serializers.CharField(
        default="", allow_blank=True, help_text="For beads and links."
    )


class Queues(Children):
    serializer_class = QueueSerializer
    parent, relation = Project, "queues"
    filterset_fields = ("layer",)

    def get_queryset(self) -> QuerySet[Queue]:
        return queues.with_progress(super().get_queryset().prefetch_related("assignees"))

    @extend_schema(request=NewQueueSerializer, responses={201: QueueSerializer})
    def post(self, request: Request, pk: int) -> Response:
        from corpora.editors.selection import make_queue

        given = self.given(NewQueueSerializer)
        names = (str(field.source) for field in Filters().fields.values())
        filters = {name: given.pop(name) for name in names}
        made = make_queue(self.user, self.holder, filters=filters, **given)
        return Response(
            QueueSerializer(self.get_queryset().get(pk=made.pk)).data, HTTPStatus.CREATED
        )


class OneQueue(generics.DestroyAPIView[Queue], Editable):
    serializer_class = QueueSerializer
    model = Queue
    change = queues.change_queue

    def get_queryset(self) -> QuerySet[Queue]:
        return queues.with_progress(visible(self.user, Queue))

    def perform_destroy(self, instance: Queue) -> None:
        queues.remove_queue(self.user, instance)


class PairSerializer(serializers.Serializer[Any]):
    people = serializers.ListField(child=serializers.CharField())
    items = serializers.IntegerField()
    observed = serializers.FloatField(help_text="For beads and links, the F-score.")
    kappa = serializers.FloatField(allow_null=True)


class AgreementSerializer(serializers.Serializer[Any]):
    pairs = PairSerializer(many=True)
    alpha = serializers.FloatField(allow_null=True)
    disputed = serializers.ListField(child=serializers.IntegerField(), help_text="Tasks.")
    settled = serializers.IntegerField()


class Agreement(Endpoint):
    @extend_schema(responses=AgreementSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return Response(AgreementSerializer(agreement_of(self.find(Queue))).data)


class LikeSerializer(serializers.Serializer[Any]):
    layer = serializers.ChoiceField([TAGS, XPOS, SENSES])
    language = serializers.CharField()
    word = serializers.CharField(default="")
    lemma = serializers.CharField(default="")
    tag = serializers.CharField(default="")
    xpos = serializers.CharField(default="")


class Occurrences(Endpoint):
    @extend_schema(parameters=[LikeSerializer], responses=_ITEM)
    def get(self, request: Request, pk: int) -> Response:
        """The first 200 unreviewed words that have these values, for one batch to settle."""
        from corpora.editors.occurrences import unreviewed

        return Response(unreviewed(self.user, self.find(Project), **self.given(LikeSerializer)))


class ChangeSerializer(serializers.Serializer[Any]):
    sentence = serializers.IntegerField()
    form = serializers.CharField(allow_blank=True)
    before = serializers.JSONField(allow_null=True)
    after = serializers.JSONField(allow_null=True)


class HistoryEntrySerializer(serializers.Serializer[Any]):
    batch = BatchSerializer()
    changes = ChangeSerializer(many=True, help_text="The first five.")


class History(Children):
    serializer_class = HistoryEntrySerializer
    parent, relation = Project, "batches"
    filterset_fields = ("layer", "author__username", "stands")

    def get_queryset(self) -> QuerySet[Batch]:
        return super().get_queryset().select_related("author")

    def paginate_queryset(self, queryset: Any) -> list[Any]:
        return history.entries(super().paginate_queryset(queryset) or [], self.user, self.holder.pk)


class ProgressSerializer(serializers.Serializer[Any]):
    person = serializers.CharField()
    layer = serializers.CharField()
    decisions = serializers.IntegerField()
    corrections = serializers.IntegerField()


class Progress(Endpoint):
    @extend_schema(responses=ProgressSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        return self.get_paginated_response(
            ProgressSerializer(
                self.paginate_queryset(cast(Any, history.progress_of(self.find(Project).pk))),
                many=True,
            ).data
        )


class CommentSerializer(serializers.ModelSerializer[Comment]):
    author = serializers.CharField(source="author.username", read_only=True)
    word = id_field(source="word_id", required=False, allow_null=True)

    class Meta:
        model = Comment
        read_only_fields = ("sentence", "created")
        fields = ("id", "author", "text", "word", "layer", *read_only_fields)


class Comments(generics.CreateAPIView[Comment], Children):
    serializer_class = CommentSerializer
    parent, relation = Sentence, "comments"

    def perform_create(self, serializer: serializers.BaseSerializer[Comment]) -> None:
        serializer.instance = history.add_comment(
            self.user, self.holder, **serializer.validated_data
        )


class OneComment(Endpoint):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        history.remove_comment(self.user, self.find(Comment))
        return Response(status=HTTPStatus.NO_CONTENT)
