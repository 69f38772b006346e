"""The button that installs the encoder."""

from corpora.jobs import queue
from corpora.projects.locking import writing
from corpora.projects.models import Project, User
from corpora.projects.permissions import require_administrator


def request_install(user: User, project: Project) -> None:
    """The encoder serves every project, so only an administrator may ask."""
    require_administrator(user)
    with writing(project.pk):
        queue.run_once(project.pk, "encoder")
