"""Scores senses against gold, as the Senseval tasks do."""

from collections.abc import Mapping
from typing import TypeVar

from corpora.alignment.engine.scores import Scores

Word = TypeVar("Word")


def sense_scores(gold: Mapping[Word, str], found: Mapping[Word, str]) -> Scores:
    """Any of a word's gold concepts is right. An answer of several gets each one's share."""
    answers = {word: found[word].split(",") for word in gold if found.get(word)}
    right = sum(
        sum(each in gold[word].split(",") for each in own) / len(own)
        for word, own in answers.items()
    )
    return Scores(right / max(len(answers), 1), right / max(len(gold), 1))
