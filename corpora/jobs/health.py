"""Whether a worker and the scheduler are alive."""

import logging
import threading
import time
from datetime import timedelta

from django.db import DatabaseError, connection
from django.utils import timezone

from corpora.jobs.models import Heartbeat

logger = logging.getLogger(__name__)

WORKER, SCHEDULER = "worker", "scheduler"
SECONDS_BETWEEN_BEATS = 5
SILENCE = timedelta(seconds=4 * SECONDS_BETWEEN_BEATS)


def services_alive() -> dict[str, bool]:
    heard = Heartbeat.objects.filter(seen__gt=timezone.now() - SILENCE)
    alive = set(heard.values_list("service", flat=True))
    return {service: service in alive for service in (WORKER, SCHEDULER)}


def start_heartbeat(service: str) -> None:
    """Beat from a thread, so that a worker busy with a long job still counts as alive."""

    def beat() -> None:
        while True:
            try:
                Heartbeat.objects.update_or_create(
                    service=service, defaults={"seen": timezone.now()}
                )
            except DatabaseError as error:
                logger.warning("The %s cannot reach the database: %s", service, error)
                connection.close()
            time.sleep(SECONDS_BETWEEN_BEATS)

    threading.Thread(target=beat, daemon=True).start()
