from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.jobs.models import TrainedModel
from corpora.projects.models import Project
from corpora.projects.rest import Children, Endpoint
from corpora.review import retraining, schedules
from corpora.review.models import Schedule


class TrainedModelSerializer(serializers.ModelSerializer[TrainedModel]):
    class Meta:
        model = TrainedModel
        fields = (
            *("id", "layer", "scope", "number", "method", "created", "active"),
            *("checked", "score", "rival_score", "verdict"),
        )


class TrainingSerializer(serializers.Serializer[Any]):
    layer = serializers.CharField()
    scope = serializers.CharField(max_length=10, help_text="The language; for links two, as en-fr.")
    method = serializers.CharField(default="")


class UseSerializer(serializers.Serializer[Any]):
    active = serializers.BooleanField()


class Models(Children):
    serializer_class = TrainedModelSerializer
    parent, relation = Project, "trained_models"
    filterset_fields = ("layer", "scope", "active")

    @extend_schema(request=TrainingSerializer, responses={202: None})
    def post(self, request: Request, pk: int) -> Response:
        """Train a model, as a job. It is put to use if it proves better."""
        retraining.request_training(self.user, self.holder, **self.given(TrainingSerializer))
        return Response(status=HTTPStatus.ACCEPTED)


class OneModel(Endpoint):
    @extend_schema(responses=TrainedModelSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return Response(TrainedModelSerializer(self.find(TrainedModel)).data)

    @extend_schema(request=UseSerializer, responses=TrainedModelSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Put it to use, or go back to the bundled model."""
        model = self.find(TrainedModel)
        retraining.set_active(self.user, model, **self.given(UseSerializer))
        return Response(TrainedModelSerializer(model).data)


class ScheduleSerializer(serializers.ModelSerializer[Schedule]):
    class Meta:
        model = Schedule
        read_only_fields = ("fired", "firings")
        fields = ("layer", "scope", "method", "cron", "after", *read_only_fields)


class Schedules(Children):
    serializer_class = ScheduleSerializer
    parent, relation = Project, "schedules"

    def post(self, request: Request, pk: int) -> Response:
        """Set when a model is trained again. With no `cron` and no `after`: only on demand."""
        schedule = schedules.set_schedule(self.user, self.holder, **self.given(ScheduleSerializer))
        return Response(ScheduleSerializer(schedule).data)
