from django import forms
from django.contrib.auth.forms import BaseUserCreationForm
from django.utils.translation import gettext_lazy as _

from corpora.projects.models import Member, Project, Role, User
from corpora.projects.web import VersionedForm


class ProjectForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Project
        fields = ("name",)


class EditProjectForm(VersionedForm, ProjectForm):
    pass


class AccountForm(forms.Form):
    username = forms.CharField(label=_("User name"), max_length=150)


class NewMemberForm(AccountForm):
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices, initial=Role.ANNOTATOR)


class EditMemberForm(VersionedForm):
    class Meta:
        model = Member
        fields = ("role",)


class AdministratorForm(BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ("username",)
