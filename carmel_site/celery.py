import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "carmel_site.settings")

app = Celery("carmel", include=["corpora.jobs.tasks", "corpora.review.tasks", "carmel_site.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
