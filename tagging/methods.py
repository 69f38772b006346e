"""The taggers' names and limits, for those who need no engine."""

PERCEPTRON, HMM_PATTERNS, HMM = METHODS = ("perceptron", "hmm-patterns", "hmm")
COLUMNS = ("upos", "xpos")
# Decoding takes time in proportion to the square of this.
MOST_TAGS = 1000
UPOS_CODES = (
    *("NOUN", "PROPN", "VERB", "AUX", "ADJ", "ADV", "PRON", "DET", "ADP", "CCONJ", "SCONJ"),
    *("PART", "NUM", "INTJ", "PUNCT", "SYM", "X"),
)


def derivation_fields(root: str = "", pattern: str = "") -> list[str]:
    """For CoNLL-U's MISC column."""
    return [f"{key}={value}" for key, value in (("Pattern", pattern), ("Root", root)) if value]
