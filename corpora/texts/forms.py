from django import forms

from corpora.projects.web import VersionedForm
from corpora.texts.models import DOCUMENT_DETAILS, Document, Work


class WorkForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Work
        fields = ("title", "author", "year")


class EditWorkForm(VersionedForm, WorkForm):
    pass


class EditDocumentForm(VersionedForm):
    class Meta:
        model = Document
        fields = ("original", *DOCUMENT_DETAILS)
