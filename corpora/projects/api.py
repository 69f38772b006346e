from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.projects import accounts, membership
from corpora.projects.models import Member, Project, User
from corpora.projects.permissions import require_administrator, visible
from corpora.projects.rest import Children, Editable, Endpoint, VersionedSerializer


class ProjectSerializer(VersionedSerializer):
    class Meta:
        model = Project
        fields = ("id", "name", "version")


class MemberSerializer(VersionedSerializer):
    username = serializers.CharField(source="user.username", read_only=True)

    class Meta:
        model = Member
        fields = ("id", "username", "role", "version")


class NewMemberSerializer(MemberSerializer):
    username = serializers.CharField(source="user.username")


class AccountSerializer(serializers.Serializer[User]):
    id = serializers.IntegerField(read_only=True)
    username = serializers.CharField()


class PasswordLinkSerializer(serializers.Serializer[Any]):
    link = serializers.URLField()


class TokenSerializer(serializers.Serializer[Any]):
    token = serializers.CharField()


class Projects(generics.ListCreateAPIView[Project], Endpoint):
    serializer_class = ProjectSerializer

    def get_queryset(self) -> QuerySet[Project]:
        return visible(self.user, Project)

    def perform_create(self, serializer: serializers.BaseSerializer[Project]) -> None:
        serializer.instance = membership.create_project(self.user, **serializer.validated_data)


class OneProject(Editable):
    serializer_class = ProjectSerializer
    model = Project
    change = membership.change_project


class Members(generics.CreateAPIView[Member], Children):
    serializer_class = NewMemberSerializer
    parent, relation = Project, "members"

    def perform_create(self, serializer: serializers.BaseSerializer[Member]) -> None:
        data = serializer.validated_data
        serializer.instance = membership.add_member(
            self.user, self.holder, data["user"]["username"], data["role"]
        )


class OneMember(generics.DestroyAPIView[Member], Editable):
    serializer_class = MemberSerializer
    model = Member
    change = membership.change_member

    def perform_destroy(self, instance: Member) -> None:
        membership.remove_member(self.user, instance)


class Accounts(generics.ListCreateAPIView[User], Endpoint):
    """For administrators."""

    serializer_class = AccountSerializer

    def get_queryset(self) -> QuerySet[User]:
        require_administrator(self.user)
        return User.objects.order_by("username")

    def perform_create(self, serializer: serializers.BaseSerializer[User]) -> None:
        serializer.instance = accounts.create_user(self.user, **serializer.validated_data)


class PasswordLink(Endpoint):
    @extend_schema(request=None, responses=PasswordLinkSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """For administrators: a one-time link with which a user chooses a password."""
        require_administrator(self.user)
        path = accounts.password_path(self.user, get_object_or_404(User, pk=pk))
        return Response({"link": request.build_absolute_uri(path)})


class NewToken(Endpoint):
    @extend_schema(request=None, responses=TokenSerializer)
    def post(self, request: Request) -> Response:
        """A new API token, which ends your present one."""
        return Response({"token": accounts.replace_token(self.user)})
