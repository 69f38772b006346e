"""Creates projects, and changes who is in them."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from corpora.language.errors import Conflict, InputError, gettext_noop
from corpora.projects.locking import writing
from corpora.projects.models import Member, Project, Role, User
from corpora.projects.permissions import Permission, memberships, require, require_whole_account


@transaction.atomic
def create_project(user: User, name: str) -> Project:
    require_whole_account(user)
    project = Project.objects.create(name=name)
    Member.objects.create(project=project, user=user, role=Role.OWNER)
    return project


def change_project(user: User, project: Project, version: int, **fields: object) -> None:
    require(user, Permission.MANAGE_PROJECT, project.pk)
    project.change(version, **fields)


def bin_project(user: User, project: Project) -> None:
    require(user, Permission.MANAGE_PROJECT, project.pk)
    Project.objects.filter(pk=project.pk).update(binned=timezone.now())


def binned_projects(user: User) -> QuerySet[Project]:
    owned = memberships(user).filter(role=Role.OWNER).values("project")
    return Project.objects.filter(pk__in=owned).exclude(binned=None)


def restore_project(user: User, project: Project) -> None:
    require(user, Permission.MANAGE_PROJECT, project.pk)
    Project.objects.filter(pk=project.pk).update(binned=None)


def add_member(user: User, project: Project, username: str, role: str) -> Member:
    require(user, Permission.MANAGE_PROJECT, project.pk)
    person = User.objects.filter(username=User.normalize_username(username)).first()
    if not person:
        raise InputError(
            gettext_noop("No one is called “%(name)s”. An administrator can create the account."),
            name=username,
        )
    member, created = project.members.get_or_create(user=person, defaults={"role": role})
    if not created:
        raise Conflict(gettext_noop("%(name)s is already a member."), name=username)
    return member


def change_member(user: User, member: Member, version: int, **fields: object) -> None:
    with writing(member.project_id):
        require(user, Permission.MANAGE_PROJECT, member.project_id)
        member.change(version, **fields)
        _check_has_owner(member.project)


def remove_member(user: User, member: Member) -> None:
    with writing(member.project_id):
        if member.user != user:
            require(user, Permission.MANAGE_PROJECT, member.project_id)
        member.delete()
        _check_has_owner(member.project)


def _check_has_owner(project: Project) -> None:
    if not project.members.filter(role=Role.OWNER).exists():
        raise Conflict(gettext_noop("A project needs an owner. Make someone else an owner first."))


def give_demo_to_administrators() -> None:
    """The demo is built before anyone has an account."""
    for project in Project.objects.filter(is_demo=True, members=None):
        for user in User.objects.filter(is_superuser=True):
            project.members.create(user=user, role=Role.OWNER)
