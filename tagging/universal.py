"""The Universal Dependencies parts of speech, with their names in plain words."""

from django.utils.translation import gettext_lazy as _

UPOS = {
    "NOUN": _("noun"),
    "PROPN": _("proper name"),
    "VERB": _("verb"),
    "AUX": _("auxiliary verb"),
    "ADJ": _("adjective"),
    "ADV": _("adverb"),
    "PRON": _("pronoun"),
    "DET": _("determiner"),
    "ADP": _("preposition"),
    "CCONJ": _("coordinating conjunction"),
    "SCONJ": _("subordinating conjunction"),
    "PART": _("particle"),
    "NUM": _("number"),
    "INTJ": _("interjection"),
    "PUNCT": _("punctuation"),
    "SYM": _("symbol"),
    "X": _("other"),
}
