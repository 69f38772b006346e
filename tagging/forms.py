from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from corpora.projects.web import VersionedForm
from corpora.texts.outputs import TAGS, XPOS
from tagging.models import Tag, TagSet

TAG_FIELDS = ("code", "name", "description", "upos")
LAYER_NAMES = {TAGS: _("Universal tags"), XPOS: _("Own tags")}
_TAGS_HELP = _(
    "CSV or XLSX, with the columns code, name, description and upos. Only code is needed."
)


class NewTagSetForm(forms.ModelForm):  # type: ignore[type-arg]
    file = forms.FileField(
        label=_("Its tags, if you have a list"), required=False, help_text=_TAGS_HELP
    )

    class Meta:
        model = TagSet
        fields = ("name", "keeps_tokens")


class TagSetForm(VersionedForm):
    class Meta:
        model = TagSet
        fields = ("name", "keeps_tokens")


class TagsFileForm(forms.Form):
    file = forms.FileField(label=_("List of tags"), help_text=_TAGS_HELP, allow_empty_file=True)


class NewTagForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Tag
        fields = TAG_FIELDS


class TagForm(VersionedForm):
    merged_into = forms.ModelChoiceField(
        Tag.objects.none(),
        label=_("Merged into"),
        required=False,
        help_text=_("Its words then show as that tag. Empty this again to undo the merge."),
    )

    class Meta:
        model = Tag
        fields = (*TAG_FIELDS, "merged_into")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choice: Any = self.fields["merged_into"]
        choice.queryset = self.instance.tag_set.tags.exclude(pk=self.instance.pk)


class TrainingFileForm(forms.Form):
    file = forms.FileField(
        label=_("Tagged sentences"),
        allow_empty_file=True,
        help_text=_("CoNLL-U; a word, a tab and its tag on each line; or lines of word/TAG."),
    )
    layer = forms.ChoiceField(label=_("Its tags are"), choices=LAYER_NAMES)
