from typing import Any

from django import forms
from django.contrib.auth.forms import BaseUserCreationForm
from django.utils.translation import gettext_lazy as _

from corpora.projects.models import Invitation, Member, Project, Role, Token, User
from corpora.projects.permissions import visible
from corpora.projects.web import VersionedForm


class ProjectForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Project
        fields = ("name",)


class EditProjectForm(VersionedForm, ProjectForm):
    pass


class AccountForm(forms.Form):
    username = forms.CharField(label=_("Username"), max_length=150)


class NewMemberForm(AccountForm):
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices, initial=Role.ANNOTATOR)


class EditMemberForm(VersionedForm):
    class Meta:
        model = Member
        fields = ("role",)


class InvitationForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Invitation
        fields = ("role",)


class TokenForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Token
        fields = ("name", "project", "read_only")

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        choice: Any = self.fields["project"]
        choice.queryset, choice.empty_label = visible(user, Project), _("All your projects")


class EmailForm(forms.Form):
    email = forms.EmailField(label=_("Email address"), required=False, max_length=254)


class SignUpForm(BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ("username",)
