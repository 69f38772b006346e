"""The taggers' names and limits, for those who need no engine."""

PERCEPTRON, HMM_PATTERNS, HMM = METHODS = ("perceptron", "hmm-patterns", "hmm")
COLUMNS = ("upos", "xpos")
FROM_SCRATCH = "perceptron-scratch"  # in a project: with no help from the bundled model
# Decoding takes time in proportion to the square of this.
MOST_TAGS = 1000


def derivation_fields(root: str = "", pattern: str = "") -> list[str]:
    """For CoNLL-U's MISC column."""
    return [f"{key}={value}" for key, value in (("Pattern", pattern), ("Root", root)) if value]
