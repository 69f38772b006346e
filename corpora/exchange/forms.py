from typing import Any

import regex
from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from corpora.formats.decoding import LARGEST_DOCUMENT, MEGABYTE
from corpora.language.codes import TAGGED_LANGUAGES
from corpora.texts.models import DOCUMENT_DETAILS, Document, language_name

OTHER = "other"


class VolumesInput(forms.FileInput):
    allow_multiple_selected = True


class VolumesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        """In the order of their names, 2 before 10: a browser's own order is anyone's guess."""
        files = [forms.FileField.clean(self, file) for file in data or [None]]

        def by_name(file: UploadedFile) -> str:
            return regex.sub(r"\d+", lambda number: number[0].zfill(9), str(file.name).casefold())

        return sorted(files, key=by_name)


def _languages() -> list[tuple[str, Any]]:
    named = [(code, language_name(code)) for code in TAGGED_LANGUAGES]
    return [("", _("Choose…")), *named, (OTHER, _("Another language"))]


class UploadForm(forms.ModelForm):  # type: ignore[type-arg]
    file = VolumesField(
        label=_("Text file"),
        allow_empty_file=True,  # so that the reader's own message names the file
        widget=VolumesInput,
        help_text=_("Plain text, in any usual encoding. Several volumes are joined in name order."),
    )
    language = forms.ChoiceField(label=_("Language"), choices=_languages)
    code = forms.CharField(
        label=_("Its code"),
        required=False,
        help_text=_("Such as de or pt. It will be split and aligned, but not tagged."),
    )

    class Meta:
        model = Document
        fields = ("original", *DOCUMENT_DETAILS)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["file"].widget.attrs |= {
            "data-limit": LARGEST_DOCUMENT,
            "data-too-large": _("Too large: a document may have %(limit)d MB at most.")
            % {"limit": LARGEST_DOCUMENT // MEGABYTE},
        }

    def clean(self) -> dict[str, Any]:
        fields = self.cleaned_data
        code = fields.pop("code", "")
        if fields.get("language") == OTHER:
            fields["language"] = code
        return fields

    def details(self) -> list[forms.BoundField]:
        return [self[name] for name in DOCUMENT_DETAILS]
