import gc

from django.apps import AppConfig, apps

# A batch of sentences is some 100,000 small lists, none in a cycle. At Python's default of 700,
# the collector walks them again and again, and takes half of the pipeline's time.
ALLOCATIONS_BETWEEN_COLLECTIONS = 200_000


def tune_collector() -> None:
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)


class SiteConfig(AppConfig):
    name = "carmel_site"

    def ready(self) -> None:
        tune_collector()
        if apps.is_installed("corpora.jobs"):
            # Importing it makes it the app through which jobs wake a worker.
            import carmel_site.celery  # noqa: F401
