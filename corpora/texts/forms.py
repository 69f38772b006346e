from typing import Any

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


class LanguageField(forms.CharField):
    """Any language, by its code or its name. The five that are tagged are offered."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=40, widget=forms.TextInput({"list": "languages"}), **options)
