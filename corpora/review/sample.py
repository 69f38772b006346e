"""The check sample: a fixed random tenth of all sentences, on which no model is trained."""

import hashlib
from typing import Any

ONE_IN = 10
_MODULUS = 2**31 - 1
# Near the modulus over the golden ratio, which spreads any run of ids evenly.
_MULTIPLIER = 1_327_217_885


def is_checked(document_number: Any, sentence_number: Any) -> Any:
    """Takes numbers, or arrays of them."""
    place = (document_number * 1_000_003 + sentence_number) % _MODULUS
    return place * _MULTIPLIER % _MODULUS < _MODULUS // ONE_IN


def is_checked_text(text: str) -> bool:
    """For a sentence of a training file. A copy in another file falls on the same side."""
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4]) % ONE_IN == 0
