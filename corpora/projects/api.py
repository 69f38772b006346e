from http import HTTPStatus
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.projects import accounts, invitations, membership
from corpora.projects.models import Invitation, Member, Project, Token, User
from corpora.projects.permissions import require_administrator, require_whole_account, visible
from corpora.projects.rest import Children, Editable, Endpoint, VersionedSerializer, id_field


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


class VisibleProject(serializers.PrimaryKeyRelatedField[Project]):
    def get_queryset(self) -> QuerySet[Project]:
        return visible(self.context["request"].user, Project)


class TokenSerializer(serializers.ModelSerializer[Token]):
    project = VisibleProject(
        queryset=Project.objects.none(), pk_field=id_field(), required=False, allow_null=True
    )

    class Meta:
        model = Token
        fields = ("id", "name", "read_only", "project", "created")
        read_only_fields = ("created",)


class NewTokenSerializer(TokenSerializer):
    token = serializers.CharField(read_only=True)

    class Meta(TokenSerializer.Meta):
        fields = (*TokenSerializer.Meta.fields, "token")  # type: ignore[assignment]


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    link = serializers.CharField(read_only=True, default="", help_text="Only as it is made.")

    class Meta:
        model = Invitation
        fields = ("id", "role", "expires", "link")
        read_only_fields = ("expires",)


class Projects(generics.ListCreateAPIView[Project], Endpoint):
    serializer_class = ProjectSerializer

    def get_queryset(self) -> QuerySet[Project]:
        return visible(self.user, Project)

    def perform_create(self, serializer: serializers.BaseSerializer[Project]) -> None:
        serializer.instance = membership.create_project(self.user, **serializer.validated_data)


class OneProject(generics.DestroyAPIView[Project], Editable):
    serializer_class = ProjectSerializer
    model = Project
    change = membership.change_project

    def perform_destroy(self, instance: Project) -> None:
        membership.bin_project(self.user, instance)


class Invitations(generics.CreateAPIView[Invitation], Children):
    serializer_class = InvitationSerializer
    parent, relation = Project, "invitations"

    def perform_create(self, serializer: serializers.BaseSerializer[Any]) -> None:
        made, path = invitations.invite(self.user, self.holder, **serializer.validated_data)
        serializer.instance = vars(made) | {"link": self.request.build_absolute_uri(path)}


class OneInvitation(Endpoint):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        invitations.withdraw(self.user, self.find(Invitation))
        return Response(status=HTTPStatus.NO_CONTENT)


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


class Tokens(generics.ListAPIView[Token], Endpoint):
    serializer_class = TokenSerializer

    def get_queryset(self) -> QuerySet[Token]:
        require_whole_account(self.user)
        return self.user.tokens.all()

    @extend_schema(responses={201: NewTokenSerializer})
    def post(self, request: Request) -> Response:
        """A new token of yours, which is shown only now."""
        token, key = accounts.create_token(self.user, **self.given(TokenSerializer))
        return Response(TokenSerializer(token).data | {"token": key}, HTTPStatus.CREATED)


class OneToken(Endpoint):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        accounts.revoke_token(self.user, pk)
        return Response(status=HTTPStatus.NO_CONTENT)
