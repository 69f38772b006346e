from functools import cached_property

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import get_language_bidi, get_language_info
from django.utils.translation import gettext_lazy as _

from corpora.language import codes
from corpora.language.values import Mark, Word
from corpora.projects.bulk import PackedField
from corpora.projects.fields import InProject, LineField, Versioned
from corpora.projects.models import Project

DOCUMENT_DETAILS = ("translator", "year", "edition", "source", "licence")
_YEARS = [MinValueValidator(-3000), MaxValueValidator(3000)]


def language_name(code: str) -> str:
    try:
        return str(get_language_info(code)["name_translated"])
    except KeyError:
        return code


def pair_name(source: str, target: str) -> str:
    """The arrow turns round in an interface that runs from right to left."""
    return f" {'←' if get_language_bidi() else '→'} ".join(map(language_name, (source, target)))


class Work(InProject, Versioned):
    project = models.ForeignKey(Project, models.CASCADE, related_name="works")
    title = LineField(_("title"), max_length=300)
    author = LineField(_("author"), max_length=200, blank=True)
    year = models.SmallIntegerField(_("year"), null=True, blank=True, validators=_YEARS)
    binned = models.DateTimeField(null=True)

    class Meta:
        ordering = ("title", "id")

    def __str__(self) -> str:
        return str(self.title)


class Document(InProject, Versioned):
    """The original or a translation. A work's first document, in this order, is its original."""

    PROJECT_PATH = "work__project"

    work = models.ForeignKey(Work, models.CASCADE, related_name="documents")
    language = models.CharField(_("language"), max_length=3)
    original = models.BooleanField(_("this is the original"), default=False)
    translator = LineField(_("translator"), max_length=200, blank=True)
    year = models.SmallIntegerField(_("year"), null=True, blank=True, validators=_YEARS)
    edition = LineField(_("edition"), max_length=300, blank=True)
    source = LineField(_("source"), max_length=500, blank=True)
    licence = LineField(_("licence"), max_length=300, blank=True)

    # Numbers are never reused in a project, and stay the same on another server.
    number = models.PositiveIntegerField()
    options = models.JSONField(default=dict)  # how its files are read
    kept = models.JSONField(default=dict)  # what its files said that Carmel only passes on

    # Until the import's last write sets this, nothing may show the document's sentences.
    ready = models.BooleanField(default=False)
    length = models.PositiveIntegerField(default=0)  # in sentences, those set aside included
    word_count = models.PositiveIntegerField(default=0)
    next_word_id = models.PositiveIntegerField(default=1)
    next_sentence_number = models.PositiveIntegerField(default=1)
    revision = models.PositiveBigIntegerField(default=0)  # the project's, at its last write
    edits = models.PositiveIntegerField(default=0)  # how often people have mended its text

    class Meta:
        ordering = ("-original", "id")
        constraints = (
            models.UniqueConstraint(
                fields=["work"], condition=models.Q(original=True), name="one_original"
            ),
        )

    def __str__(self) -> str:
        detail = self.translator or self.edition or self.year
        return f"{self.language_name} ({detail})" if detail else self.language_name

    @property
    def label(self) -> str:
        """Its id in exports."""
        return str(self.kept.get("id") or f"d{self.number}")

    @property
    def details(self) -> dict[str, str]:
        """Those that were filled in."""
        return {name: str(value) for name in DOCUMENT_DETAILS if (value := getattr(self, name))}

    @property
    def language_name(self) -> str:
        return language_name(self.language)

    @property
    def direction(self) -> str:
        return codes.direction(self.language)


class SourceFile(models.Model):
    """A file as it was uploaded. A document has one for each volume."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="files")
    name = LineField(max_length=255)
    content = models.BinaryField()
    digest = models.CharField(max_length=64, db_index=True)

    class Meta:
        ordering = ("id",)


class Sentence(InProject, Versioned):
    PROJECT_PATH = "document__work__project"

    document = models.ForeignKey(Document, models.CASCADE, related_name="sentences", db_index=False)
    position = models.PositiveIntegerField()
    number = models.PositiveIntegerField()  # never reused in its document
    label = models.TextField(blank=True)  # the id that its file gave it
    text = models.TextField()
    packed_words = PackedField()
    packed_marks = PackedField(default=list)
    starts_paragraph = models.BooleanField(default=False)
    starts_chapter = models.BooleanField(default=False)
    aside = models.CharField(max_length=20, blank=True)
    shelved_words = models.JSONField(null=True)  # while it is set aside
    # Annotation that came in the file. For each layer, rows of word id, value and origin.
    given = PackedField(null=True)
    kept = PackedField(null=True)  # the rest of what the file said of it
    edited = models.PositiveIntegerField(default=0)  # the document's `edits`, at its last one
    revision = models.PositiveBigIntegerField(default=0)

    class Meta:
        ordering = ("document_id", "position")
        constraints = (
            models.UniqueConstraint(
                fields=["document", "position"], name="one_sentence_a_position"
            ),
        )
        indexes = (
            models.Index(
                fields=["document", "position"],
                condition=models.Q(starts_chapter=True),
                name="chapters",
            ),
            models.Index(fields=["document", "number"], name="sentence_numbers"),
        )

    def stable_id(self, document: Document) -> str:
        return str(self.label or f"d{document.number}-s{self.number}")

    @cached_property
    def words(self) -> list[Word]:
        return list(map(Word._make, self.packed_words))

    @property
    def marks(self) -> list[Mark]:
        return list(map(Mark._make, self.packed_marks))


class Output(models.Model):
    """What a model says of one sentence in one layer. Only jobs write it."""

    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="outputs")
    layer = models.CharField(max_length=10)
    other_document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="+")
    model = models.CharField(max_length=100)
    values = PackedField()  # rows of word id, value, confidence, evidence
    least_confidence = models.FloatField()

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["sentence", "layer"],
                condition=models.Q(other_document=None),
                name="one_output_a_layer",
            ),
            models.UniqueConstraint(
                fields=["sentence", "layer", "other_document"], name="one_output_a_pair"
            ),
        )


class Removal(models.Model):
    """Tells a later export that a sentence is gone, or with no sentence, a whole document."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="removals")
    work_id = models.BigIntegerField()
    document_number = models.PositiveIntegerField()
    language = models.CharField(max_length=3)
    document = models.TextField()
    sentence = models.TextField(blank=True)
    revision = models.PositiveBigIntegerField()

    class Meta:
        ordering = ("id",)


def documents_of(project_id: int) -> models.QuerySet[Document]:
    """Those that can be shown."""
    ready = Document.objects.filter(work__project=project_id, ready=True)
    return ready.select_related("work").order_by("work_id", "-original", "id")
