"""The pages for projects and their members."""

from functools import partial
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from corpora.projects import forms, invitations, membership
from corpora.projects.models import Invitation, Member, Project
from corpora.projects.permissions import abilities, find, visible
from corpora.projects.web import SignedInRequest, form_page


def projects(request: SignedInRequest) -> HttpResponse:
    def save(name: str) -> HttpResponse:
        return redirect("project", membership.create_project(request.user, name).pk)

    context = {
        "projects": visible(request.user, Project),
    }
    return form_page(request, forms.ProjectForm, save, "projects/list.html", context)


def edit_project(request: SignedInRequest, pk: int) -> HttpResponse:
    project = find(request.user, Project, pk)

    def save(**fields: Any) -> HttpResponse:
        membership.change_project(request.user, project, **fields)
        return redirect("project", pk)

    form = partial(forms.EditProjectForm, instance=project)
    context = {"project": project, "heading": gettext("Rename the project")}
    return form_page(request, form, save, "projects/edit.html", context)


@require_POST
def bin_project(request: SignedInRequest, pk: int) -> HttpResponse:
    membership.bin_project(request.user, find(request.user, Project, pk))
    return redirect("projects")


@require_POST
def invite(request: SignedInRequest, pk: int) -> HttpResponse:
    project = find(request.user, Project, pk)

    def save(role: str) -> HttpResponse:
        link = request.build_absolute_uri(invitations.invite(request.user, project, role)[1])
        return render(request, "projects/invited.html", {"project": project, "link": link})

    return form_page(request, forms.InvitationForm, save, "form.html", {"project": project})


@require_POST
def withdraw(request: SignedInRequest, pk: int) -> HttpResponse:
    invitation = find(request.user, Invitation, pk)
    invitations.withdraw(request.user, invitation)
    return redirect("members", invitation.project_id)


def members(request: SignedInRequest, pk: int) -> HttpResponse:
    project = find(request.user, Project, pk)

    def save(username: str, role: str) -> HttpResponse:
        membership.add_member(request.user, project, username, role)
        return redirect("members", pk)

    context = {
        "project": project,
        "members": project.members.select_related("user"),
        "invitations": project.invitations.filter(expires__gt=timezone.now()),
        "invitation_form": forms.InvitationForm(auto_id="invitation_%s"),
        "may": abilities(request.user, pk),
    }
    return form_page(request, forms.NewMemberForm, save, "projects/members.html", context)


def edit_member(request: SignedInRequest, pk: int) -> HttpResponse:
    member = find(request.user, Member, pk)

    def save(**fields: Any) -> HttpResponse:
        membership.change_member(request.user, member, **fields)
        return redirect("members", member.project_id)

    heading = gettext("The role of %(name)s") % {"name": member.user.username}
    form = partial(forms.EditMemberForm, instance=member)
    return form_page(
        request, form, save, "form.html", {"project": member.project, "heading": heading}
    )


@require_POST
def remove_member(request: SignedInRequest, pk: int) -> HttpResponse:
    member = find(request.user, Member, pk)
    membership.remove_member(request.user, member)
    if member.user == request.user:
        return redirect("projects")
    return redirect("members", member.project_id)
