"""Links that bring one person into a project, with or without an account."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from corpora.language.errors import Conflict, gettext_noop
from corpora.projects.accounts import digest_of
from corpora.projects.models import Invitation, Member, Project, Role, User
from corpora.projects.permissions import Permission, require

LIFE = timedelta(days=7)


def invite(user: User, project: Project, role: str = Role.ANNOTATOR) -> tuple[Invitation, str]:
    """The invitation, and the path of its link."""
    require(user, Permission.MANAGE_PROJECT, project.pk)
    key, expires = secrets.token_urlsafe(24), timezone.now() + LIFE
    made = project.invitations.create(role=role, digest=digest_of(key), expires=expires)
    return made, reverse("join", args=[key])


def withdraw(user: User, invitation: Invitation) -> None:
    require(user, Permission.MANAGE_PROJECT, invitation.project_id)
    invitation.delete()


def invitation_for(key: str) -> Invitation:
    valid = {"expires__gt": timezone.now(), "project__binned": None}
    if found := Invitation.objects.filter(digest=digest_of(key), **valid).first():
        return found
    raise _spent()


def _spent() -> Conflict:
    return Conflict(gettext_noop("This invitation has been used, or has expired. Ask for another."))


@transaction.atomic
def accept(key: str, user: User | None, username: str, password: str) -> Member:
    """Someone who is a member already keeps that role, and leaves the link unused."""
    invitation = invitation_for(key)
    member, is_new = invitation.project.members.get_or_create(
        user=user or User.objects.create_user(username, password=password),
        defaults={"role": invitation.role},
    )
    if is_new and not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise _spent()
    return member
