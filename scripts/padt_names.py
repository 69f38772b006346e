"""Tells PADT's names from the rest of what it tags X.

X is whatever its annotators' dictionary lacked: mostly names, but also many a first-person verb
and noun with a pronoun, which travel narratives are full of. A model that knows no X labels those.
"""

from collections import Counter
from itertools import chain

from corpora.language.folding import bare
from corpora.language.values import TaggedToken, TaggedWord
from tagging.engine.tagger import Analysis, Tagger, words_in
from tagging.engine.training import blank_model, train
from tagging.engine.word_list import PARTS_OF_SPEECH, key_of, word_list

Sentences = list[list[TaggedToken]]
# What stands as X more often than this is a name, whatever it looks like.
MOST_SIGHTINGS = 6
# Names often end so: سامي is not سام with a pronoun.
_NAME_ENDINGS = ("ي", "ه", "ك")
_CERTAIN_ENDINGS = ("تي", "ته", "تك", "اته")


def is_unanalysed(word: TaggedWord) -> bool:
    return word.tag == "X" and word.form.isalpha() and not word.form.isascii()


def as_name(word: TaggedWord) -> TaggedWord:
    return word._replace(tag="PROPN") if is_unanalysed(word) else word


def _is_common(token: str, forms: tuple[str, ...], analyses: list[Analysis]) -> bool:
    """Whether the token is an inflected word of the word list, which a name is not."""
    if token.endswith(_NAME_ENDINGS) and not token.endswith(_CERTAIN_ENDINGS) and len(token) > 3:
        return False
    host = max(range(len(forms)), key=lambda at: len(forms[at]))
    tag, form = analyses[host].tag, key_of(bare(forms[host]))
    listed = word_list("ar")
    entry = listed.look_up([form])
    if tag not in PARTS_OF_SPEECH:
        return len(forms) > 1 and len(form) < 4 and bool(entry.lemma[0])
    if not (entry.lemma_parts[0] | entry.own_parts[0]) & PARTS_OF_SPEECH[tag]:
        return tag == "VERB" and form.endswith(("نا", "وا", "ون")) and bool(entry.lemma[0])
    is_inflected = form.removeprefix("ال") != key_of(listed.lemmas(entry)[0])
    return host < len(forms) - 1 or (is_inflected and not entry.own_parts[0])


def with_names(sentences: Sentences) -> Sentences:
    def is_open(token: TaggedToken) -> bool:
        return len(token.words) == 1 and is_unanalysed(token.words[0])

    analysed = [[t for t in own if not any(map(is_unanalysed, t.words))] for own in sentences]
    tagger = Tagger(train(blank_model("ar"), analysed))
    splits = tagger.split([[token.written for token in sentence] for sentence in sentences])
    analyses = iter(tagger.tag(words_in(splits)).analyses)
    sightings = Counter(token.written for token in filter(is_open, chain.from_iterable(sentences)))

    def labelled(token: TaggedToken, forms: tuple[str, ...]) -> TaggedToken:
        found = [next(analyses) for _ in forms]
        is_rare = is_open(token) and sightings[token.written] <= MOST_SIGHTINGS
        if forms[-1] == "نا" and found[-2:][0].tag == "VERB" and forms[-2:][0][0] not in "يتن":
            # After a past tense this is "we" far more often than "us".
            forms, found = (*forms[:-2], "".join(forms[-2:])), found[:-1] or found
        if is_rare and _is_common(token.written, forms, found):
            return token._replace(words=tuple(map(TaggedWord, forms, (each.tag for each in found))))
        return token._replace(words=tuple(map(as_name, token.words)))

    return [list(map(labelled, *both)) for both in zip(sentences, splits, strict=True)]
