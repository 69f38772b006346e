"""Lemmas: from the training text, else from the word list, else by analogy."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from os.path import commonprefix
from typing import TypedDict

from corpora.language.folding import bare
from corpora.language.values import TaggedWord
from tagging.engine.word_list import PARTS_OF_SPEECH, word_list

LONGEST_ENDING = 4
RULES_PER_ENDING = 4
MOST_ANALOGIES = 6
UNCHANGING_TAGS = {"PROPN", "NUM", "X", "SYM", "PUNCT"}
# Any other tag may be inflected, those of a team's own tag set too.
UNINFLECTED_TAGS = UNCHANGING_TAGS | {"ADP", "ADV", "CCONJ", "DET", "INTJ", "PART", "PRON", "SCONJ"}

# Cut this start, add that one; cut this end, add that one.
Rule = tuple[str, str, str, str]


class Lemmas(TypedDict):
    words: dict[str, dict[str, str]]  # tag -> form -> lemma
    rules: dict[str, list[Rule]]  # by `_contexts`, commonest first


def learn_lemmas(words: Iterable[TaggedWord], language: str, base: Lemmas | None = None) -> Lemmas:
    """Where `words` and `base` differ, `words` are right. For rules, `base` is."""
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for word, count in Counter(word for word in words if word.lemma and word.tag).items():
        counts[word.tag, _key(bare(word.form), word.tag)][bare(word.lemma)] += count
    table = defaultdict(
        dict, {tag: dict(own) for tag, own in base["words"].items()} if base else {}
    )
    rules: dict[str, Counter[Rule]] = defaultdict(Counter)
    for (tag, form), lemmas in counts.items():
        table[tag][form] = lemma = max(lemmas, key=lemmas.__getitem__)
        if tag not in UNINFLECTED_TAGS:
            rule = _rule(form, lemma, language)
            for context in _contexts(form, tag, language):
                rules[context][rule] += 1
    commonest = {
        context: [rule for rule, _ in seen.most_common(2 * RULES_PER_ENDING)]
        for context, seen in rules.items()
    }
    return Lemmas(words=dict(table), rules=commonest | (base["rules"] if base else {}))


def _key(word: str, tag: str) -> str:
    if tag == "PRON":
        word = word.removeprefix("-t").removeprefix("-") or word  # French "a-t-il", "dis-le"
    return (word if tag in UNCHANGING_TAGS else word.lower()).replace("ى", "ي")


def _rule(form: str, lemma: str, language: str) -> Rule:
    """Arabic changes a word at both ends."""
    offsets = [(i, j) for i in range(4) for j in range(3)] if language == "ar" else [(0, 0)]
    shared = [len(commonprefix([form[i:], lemma[j:]])) for i, j in offsets]
    length = max(shared)
    start, lemma_start = offsets[shared.index(length)]
    return form[:start], lemma[:lemma_start], form[start + length :], lemma[lemma_start + length :]


def _contexts(word: str, tag: str, language: str) -> list[str]:
    """Narrowest first: the tag with the word's ending, and in Arabic with its start too."""
    if language == "ar":
        return [
            f"{tag} {word[:2]} {word[-2:]}",
            f"{tag} {word[:2]} {word[-1]}",
            f"{tag} {word[-1]}",
        ]
    return [f"{tag} {word[-length:]}" for length in range(min(LONGEST_ENDING, len(word)), 0, -1)]


class Lemmatiser:
    def __init__(self, lemmas: Lemmas, language: str) -> None:
        self._language, self._listed = language, word_list(language)
        self._words, self._rules = lemmas["words"], lemmas["rules"]
        self._known = {tag: set(forms.values()) for tag, forms in self._words.items()}

    def lemmas(self, words: Sequence[str], today: Sequence[str], tags: Sequence[str]) -> list[str]:
        """Of bare words, which are also given in today's spelling.

        The tag decides: "saw" is "see" as a verb, and "saw" as a noun.
        """
        found: list[str] = []
        open_questions = []
        for word, spelling, tag in zip(words, today, tags, strict=True):
            own = self._words.get(tag, {})
            lemma = own.get(_key(word, tag))
            if tag in UNCHANGING_TAGS:
                lemma = lemma or word
            elif spelling != word:
                lemma = lemma or own.get(_key(spelling, tag))
            if not lemma and tag not in UNINFLECTED_TAGS and word[0].isalpha():
                open_questions.append(len(found))
            found.append(lemma or spelling.lower())
        words, tags = [found[at] for at in open_questions], [tags[at] for at in open_questions]
        for at, lemma in zip(open_questions, self._guess(words, tags), strict=True):
            found[at] = lemma
        return found

    def _guess(self, words: list[str], tags: list[str]) -> list[str]:
        listed = self._listed
        offered = [lemma.lower() for lemma in listed.lemmas(listed.look_up(words))]
        # The list takes a participle to its masculine, and only that to the infinitive.
        further = listed.lemmas(listed.look_up(offered))
        pairs = zip(tags, offered, further, strict=True)
        options = [[own, again.lower()] if tag == "VERB" else [own] for tag, own, again in pairs]
        found = self._first_fitting(options, tags)
        left = [at for at, (lemma, _) in enumerate(found) if not lemma]
        analogies = [self._analogies(words[at], tags[at]) for at in left]
        fitting = self._first_fitting(analogies, [tags[at] for at in left])
        lemmas = [lemma for lemma, _ in found]
        for at, own, (fits, is_listed) in zip(left, analogies, fitting, strict=True):
            is_inflected = offered[at] not in ("", words[at])
            if tags[at] == "VERB":
                last_resort = options[at][1] if is_inflected else is_listed or next(iter(own), "")
            else:
                last_resort = is_listed or offered[at] or next(iter(own), "")
            lemmas[at] = fits or last_resort or words[at]
        return lemmas

    def _first_fitting(self, options: list[list[str]], tags: list[str]) -> list[tuple[str, str]]:
        """Of each word's options: the first known as a lemma of its tag, and the first listed."""
        entries = self._listed.look_up(list(chain.from_iterable(options)))
        facts = zip(entries.own_parts.tolist(), entries.lemma.tolist(), strict=True)
        found = []
        for own, tag in zip(options, tags, strict=True):
            known, part = self._known.get(tag, ()), PARTS_OF_SPEECH.get(tag, 0)
            fitting = listed = ""
            for lemma, (parts, is_listed) in zip(own, facts, strict=False):
                fitting = fitting or (lemma if parts & part or lemma in known else "")
                listed = listed or (lemma if is_listed else "")
            found.append((fitting, listed))
        return found

    def _analogies(self, word: str, tag: str) -> list[str]:
        """What the rules of words with the same tag and ending make of this one, best first."""
        lemmas: dict[str, None] = {}
        key = word.replace("ى", "ي")
        for context in _contexts(key, tag, self._language):
            fitting = (
                start + word[len(cut_start) : len(word) - len(cut_end)] + end
                for cut_start, start, cut_end, end in self._rules.get(context, ())
                if key.endswith(cut_end)
                and key.startswith(cut_start)
                and len(word) > len(cut_start) + len(cut_end) + 1
            )
            lemmas.update(dict.fromkeys(islice(fitting, RULES_PER_ENDING)))
            if len(lemmas) >= MOST_ANALOGIES:
                break
        return list(lemmas)
