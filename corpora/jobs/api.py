from django.db.models import Case, QuerySet, When
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.jobs import queue
from corpora.jobs.models import ACTIVE, Job
from corpora.projects.models import Project
from corpora.projects.rest import Children, Endpoint


class JobSerializer(serializers.ModelSerializer[Job]):
    work = serializers.IntegerField(source="work_id", allow_null=True)

    class Meta:
        model = Job
        fields = (
            "id",
            "work",
            "kind",
            "subject",
            "state",
            "progress",
            "message",
            "started",
            "finished",
        )


class Jobs(Children):
    """Queued and running jobs come first, so the first page tells whether all have ended."""

    serializer_class = JobSerializer
    parent, relation = Project, "jobs"
    filterset_fields = ("state", "kind")

    def get_queryset(self) -> QuerySet[Job]:
        return (
            super().get_queryset().order_by(Case(When(state__in=ACTIVE, then=0), default=1), "id")
        )


class JobAction(Endpoint):
    @extend_schema(request=None, responses=JobSerializer)
    def post(self, request: Request, pk: int, action: str) -> Response:
        """Cancel a job, or run it again with all that depends on it."""
        queue.ACTIONS[action](self.user, self.find(Job))
        return Response(JobSerializer(self.find(Job)).data)
