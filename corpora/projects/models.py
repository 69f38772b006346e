from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils.translation import gettext_lazy as _

from corpora.projects.fields import InProject, LineField, Versioned


class User(AbstractUser):
    """`is_superuser` marks administrators. They create accounts, and get no access to projects."""


class Token(models.Model):
    """An API token. Only its hash is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)


class Profile(models.TextChoices):
    BEST = "best", _("Best: uses the encoder, once that is installed")
    FAST = "fast", _("Fast: seconds for a book")


class Project(InProject, Versioned):
    PROJECT_PATH = "pk"

    name = LineField(_("name"), max_length=200)
    profile = models.CharField(_("profile"), max_length=10, choices=Profile, default=Profile.BEST)
    links_by_clues = models.BooleanField(
        _("link words by Kraif and Chen’s four clues (less accurate; for comparison)"),
        default=False,
    )
    is_demo = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)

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
