from typing import Any, ClassVar

from django import forms
from django.utils.translation import gettext_lazy as _

from corpora.projects.fields import LARGEST_VERSION
from corpora.projects.web import VersionedForm
from corpora.texts.forms import LanguageField
from wsd.engine.inventory import PART_OF_SPEECH
from wsd.models import OwnInventory, Theme
from wsd.themes import MOST_THEMES, USUAL_COUNT


class InventoryForm(forms.ModelForm):  # type: ignore[type-arg]
    file = forms.FileField(
        label=_("Inventory"),
        allow_empty_file=True,
        help_text=_(
            "WN-LMF, an OMW tab file, or CSV or XLSX with the columns lemma, part of speech, "
            "sense and gloss."
        ),
    )
    language = LanguageField(label=_("Its language, if the file names none"), required=False)

    class Meta:
        model = OwnInventory
        fields = ("file", "language", "licence", "replaces")


class SenseForm(forms.Form):
    language = LanguageField(label=_("Language"))
    lemma = forms.CharField(label=_("Lemma"), max_length=200)
    tag = forms.ChoiceField(label=_("Tag"), choices=[(tag, tag) for tag in PART_OF_SPEECH])
    gloss = forms.CharField(label=_("Gloss of a new concept"), max_length=1000, required=False)
    concept = forms.CharField(
        label=_("Or the key of one that there is"), max_length=100, required=False
    )


class ExperimentForm(forms.Form):
    pair = forms.RegexField(r"^[a-z]{2,3}-[a-z]{2,3}$")
    seed = forms.IntegerField(min_value=0, max_value=LARGEST_VERSION)


class CountForm(forms.Form):
    count = forms.IntegerField(
        label=_("Themes"), min_value=2, max_value=MOST_THEMES, initial=USUAL_COUNT
    )


class NewThemeForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Theme
        fields = ("name", "seeds")
        help_texts: ClassVar = {
            "seeds": _("With commas: sea, ship. Each brings all the concepts below it.")
        }


class ThemeForm(VersionedForm, NewThemeForm):
    merge_into = forms.ModelChoiceField(
        Theme.objects.none(), label=_("Merge it into"), required=False
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choice: Any = self.fields["merge_into"]
        choice.queryset = self.instance.project.themes.exclude(pk=self.instance.pk)
