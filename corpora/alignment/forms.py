from django import forms

from corpora.projects.models import Project
from corpora.projects.web import VersionedForm


class MethodsForm(VersionedForm):
    class Meta:
        model = Project
        fields = ("profile", "links_by_clues", "sense_method")


class LexiconForm(forms.Form):
    pair = forms.CharField(required=False)
    q = forms.CharField(required=False, max_length=200)
