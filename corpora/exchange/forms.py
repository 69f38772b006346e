from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from corpora.exchange.exports import FORMATS
from corpora.exchange.exports.selection import REVIEWABLE
from corpora.formats.containers import natural_order
from corpora.formats.decoding import LARGEST_DOCUMENT, MEGABYTE
from corpora.language.codes import TAGGED_LANGUAGES
from corpora.language.values import Aside
from corpora.review.layers import layers
from corpora.texts.models import DOCUMENT_DETAILS, Document, language_name

OTHER = "other"
ASIDE_LABELS: dict[str, Any] = {
    Aside.LICENCE: _("Licence"),
    Aside.CREDITS: _("Credits"),
    Aside.CONTENTS: _("Contents"),
    Aside.NOTE: _("Notes"),
    Aside.ILLUSTRATION: _("Illustration"),
    Aside.ORNAMENT: _("Ornament"),
    Aside.PAGE: _("Page number or running head"),
    Aside.OTHER: _("Set aside"),
}


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        """In the order of their names: a browser's own order is anyone's guess."""
        files = [forms.FileField.clean(self, file) for file in data or [None]]
        return sorted(files, key=lambda file: natural_order(str(file.name)))


class ManyField(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[str]:
        return list(value or ())


def _languages() -> list[tuple[str, Any]]:
    named = [(code, language_name(code)) for code in TAGGED_LANGUAGES]
    return [("", _("As the file says")), *named, (OTHER, _("Another language"))]


class ReadingForm(forms.Form):
    """How some files are to be read."""

    file = FilesField(
        label=_("Files"),
        allow_empty_file=True,  # so that the reader's own message names the file
        widget=FilesInput,
        help_text=_(
            "Drop them here, or a zip: text, HTML, EPUB, DOCX, TEI, CoNLL-U, TMX, "
            "a spreadsheet and more. "
            "Files in one language are joined in name order."
        ),
    )
    language = forms.ChoiceField(label=_("Language"), choices=_languages, required=False)
    code = forms.CharField(
        label=_("Its code"),
        required=False,
        help_text=_("Such as de or pt. It will be split and aligned, but not tagged."),
    )
    languages = ManyField(required=False)
    keep = forms.MultipleChoiceField(choices=ASIDE_LABELS, required=False)
    lines = forms.BooleanField(
        label=_("Each line translates the same line of the other files"), required=False
    )
    checked = forms.BooleanField(
        label=_("People have checked its annotations and alignment"), required=False
    )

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
            fields["language"] = code or OTHER
        return fields


class UploadForm(ReadingForm, forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Document
        fields = ("original", *DOCUMENT_DETAILS)

    def details(self) -> list[forms.BoundField]:
        return [self[name] for name in DOCUMENT_DETAILS]


class NewWorkForm(UploadForm):
    title = forms.CharField(label=_("Title"), max_length=300)
    author = forms.CharField(label=_("Author"), max_length=200, required=False)


class ExportForm(forms.Form):
    format = forms.ChoiceField(
        label=_("Format"), choices=lambda: {k: gettext(f.label) for k, f in FORMATS.items()}
    )
    languages = forms.MultipleChoiceField(
        label=_("Only these languages"), required=False, widget=forms.CheckboxSelectMultiple
    )
    reviewed = forms.ChoiceField(
        label=_("Only what people have reviewed in"),
        required=False,
        choices=lambda: {"": "—"} | {name: layers()[name].label for name in REVIEWABLE},
    )
    least_confidence = forms.FloatField(
        label=_("Least confidence"),
        required=False,
        min_value=0,
        max_value=1,
        step_size=0.01,
        help_text=_("From 0 to 1. The machine’s less certain annotations are left out."),
    )
    name = forms.CharField(
        label=_("A snapshot’s name"),
        required=False,
        max_length=200,
        help_text=_("A snapshot keeps this export as it is now, for a paper to cite."),
    )

    def __init__(self, codes: list[str], *args: Any) -> None:
        super().__init__(*args)
        field: Any = self.fields["languages"]
        field.choices = {code: language_name(code) for code in codes}


class ArchiveForm(forms.Form):
    file = forms.FileField(label=_("A project’s archive"))
