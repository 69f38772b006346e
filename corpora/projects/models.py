from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from corpora.projects.fields import InProject, LineField, Versioned


class User(AbstractUser):
    """`is_superuser` marks administrators. They create accounts, and get no access to projects."""

    token: "Token | None" = None  # the one with which this request was made


class Profile(models.TextChoices):
    BEST = "best", _("Best: uses the encoder, once that is installed")
    FAST = "fast", _("Fast: seconds for a book")


class SenseMethod(models.TextChoices):
    SCORER = "scorer", _("The scorer: weighs all the evidence")
    ILI = "ili", _("ili: concepts that a linked word shares")
    ILI_HIERARCHY = "ili-hierarchy", _("ili: concepts nearest to a linked word’s")
    KNN = "knn", _("knn: reviewed examples")
    KNN_BILINGUAL = "knn-bilingual", _("knn, with projected contexts")
    KNN_DICE = "knn-dice", _("knn, with projected contexts chosen by Dice")


class Project(InProject, Versioned):
    PROJECT_PATH = "pk"

    name = LineField(_("name"), max_length=200)
    profile = models.CharField(_("profile"), max_length=10, choices=Profile, default=Profile.BEST)
    links_by_clues = models.BooleanField(
        _("link words by Kraif and Chen’s four clues (less accurate; for comparison)"),
        default=False,
    )
    sense_method = models.CharField(
        _("senses"), max_length=20, choices=SenseMethod, default=SenseMethod.SCORER
    )
    revision = models.PositiveBigIntegerField(default=0)  # counts the writes to its texts
    last_document_number = models.PositiveIntegerField(default=0)
    binned = models.DateTimeField(null=True)
    # A binned work moves to a project that has no members, and so leaves every query at once.
    bin_of = models.OneToOneField("self", models.CASCADE, null=True, related_name="bin")
    is_demo = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("name", "id")

    def __str__(self) -> str:
        return str(self.name)


class Role(models.TextChoices):
    OWNER = "owner", _("Owner")
    CURATOR = "curator", _("Curator")
    ANNOTATOR = "annotator", _("Annotator")
    VIEWER = "viewer", _("Viewer")


class Member(InProject, Versioned):
    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.CharField(_("role"), max_length=20, choices=Role)

    class Meta:
        ordering = ("id",)
        constraints = (models.UniqueConstraint(fields=["project", "user"], name="one_membership"),)


class Token(models.Model):
    """An API token. Only its hash is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = LineField(_("name"), max_length=100, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    read_only = models.BooleanField(_("it can only read"), default=False)
    project = models.ForeignKey(
        Project, models.CASCADE, null=True, blank=True, verbose_name=_("only for this project")
    )
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("id",)


class Invitation(InProject):
    """A link that makes one person a member. Only its hash is kept."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.CharField(_("role"), max_length=20, choices=Role, default=Role.ANNOTATOR)
    digest = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()

    class Meta:
        ordering = ("id",)
