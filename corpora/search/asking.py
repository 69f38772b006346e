"""What the search page and the API share: the parameters, downloads, and saved queries."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from django.http import QueryDict
from django.utils.translation import gettext
from rest_framework import serializers

from corpora.language.errors import TooLarge, gettext_noop
from corpora.projects.models import Project, User
from corpora.projects.permissions import Permission, require
from corpora.projects.rest import id_field
from corpora.projects.web import checked_query
from corpora.search.models import SavedQuery

if TYPE_CHECKING:  # these load numba, which a web process does only when someone searches
    from corpora.search.concordance import Line
    from corpora.search.corpus import Corpus, Text
    from corpora.search.searching import Found
    from corpora.search.statistics import Table

MOST_LINES = 100_000  # in a download
LISTED = ("lemma", "word", "tag", "xpos", "root", "pattern", "sense")
TABLES = ("translations", "senses", "works", "collocates", "dispersion")
PROJECT_TABLES = ("coverage", "words", "keywords")
_FILTERS = ("language", "works", "document", "author", "year_from", "year_to")


def _number(least: int, most: int, default: int | None) -> serializers.IntegerField:
    return serializers.IntegerField(
        min_value=least, max_value=most, default=default, allow_null=default is None
    )


class Filters(serializers.Serializer[Any]):
    language = serializers.CharField(default="", allow_blank=True)
    work = serializers.ListField(source="works", child=id_field(), default=list)
    document = id_field(default=None, allow_null=True)
    author = serializers.CharField(default="", allow_blank=True, help_text="A part of the name.")
    year_from = _number(-3000, 3000, None)
    year_to = _number(-3000, 3000, None)


class Question(Filters):
    q = serializers.CharField(trim_whitespace=False, help_text="Plain words, or CQL.")
    sort = serializers.ChoiceField(["", "left", "match", "right"], default="")
    sample = _number(1, 2**31, None)
    seed = _number(0, 2**31, 0)
    page = _number(1, 2**31, 1)
    page_size = _number(1, 1000, 50)


class Listing(Filters):
    attribute = serializers.ChoiceField(LISTED, default="lemma")
    tag = serializers.CharField(default="", allow_blank=True)
    page_size = _number(1, MOST_LINES, 100)


def texts_for(
    project: Project, given: dict[str, Any], waits: bool = True
) -> tuple["Corpus", list["Text"]]:
    from corpora.search.corpus import Corpus

    corpus = Corpus(project, waits)
    return corpus, corpus.chosen(**{name: given[name] for name in _FILTERS if name in given})


class Answer:
    def __init__(self, project: Project, given: dict[str, Any], waits: bool = True) -> None:
        from corpora.search.searching import Search

        self._given = given
        self.search = Search(*texts_for(project, given, waits), given["q"])
        self.count = self.search.count
        self.listed = min(self.count, given.get("sample") or self.count)
        self.start = (given["page"] - 1) * given["page_size"]
        self.has_next = self.start + given["page_size"] < self.listed

    def _matches(self, start: int, size: int) -> list["Found"]:
        return self.search.page(
            start, size, *(self._given[name] for name in ("sort", "sample", "seed"))
        )

    def lines(self) -> list["Line"]:
        from corpora.search.concordance import lines_of

        return lines_of(self.search.corpus, self._matches(self.start, self._given["page_size"]))

    def table(self, name: str, most: int) -> "Table":
        from corpora.search.statistics import OF_MATCHES

        return OF_MATCHES[name](self.search, most)

    def rows(self) -> Iterator[list[object]]:
        """All the lines, for a spreadsheet."""
        from corpora.search.concordance import lines_of

        if self.listed > MOST_LINES:
            message = gettext_noop(
                "A download has %(limit)d lines at most. Narrow the search, or sample it."
            )
            raise TooLarge(message, limit=MOST_LINES)
        corpus, matches = self.search.corpus, self._matches(0, MOST_LINES)
        languages = list(dict.fromkeys(each.language for each in corpus.documents))
        names = (
            gettext("Work"),
            gettext("Language"),
            gettext("Sentence"),
            gettext("Left"),
            gettext("Match"),
            gettext("Right"),
        )
        yield [*names, *(name for code in languages for name in (code, f"{code} ↔"))]
        for start in range(0, len(matches), 1000):
            for line in lines_of(corpus, matches[start : start + 1000]):
                own = line.document
                row: list[object] = [
                    own.work.title,
                    own.language,
                    line.sentence.stable_id(own),
                    line.left,
                    line.match,
                    line.right,
                ]
                for code in languages:
                    beside = [each for each in line.aligned if each.document.language == code]
                    row += [
                        " | ".join(b.text for b in beside),
                        " | ".join(" ".join(b.linked) for b in beside),
                    ]
                yield row


def project_table(project: Project, name: str, given: dict[str, Any]) -> "Table":
    from corpora.search.statistics import OF_TEXTS

    return OF_TEXTS[name](
        *texts_for(project, given), given["attribute"], given["tag"], given["page_size"]
    )


def save_query(user: User, project: Project, name: str, parameters: str) -> SavedQuery:
    require(user, Permission.DECIDE, project.pk)
    given = QueryDict(parameters)
    checked_query(Question, given)
    return project.saved_queries.create(author=user, name=name, parameters=given.urlencode())


def remove_query(user: User, saved: SavedQuery) -> None:
    require(
        user,
        Permission.DECIDE if saved.author_id == user.pk else Permission.MANAGE_REVIEW,
        saved.project_id,
    )
    saved.delete()
