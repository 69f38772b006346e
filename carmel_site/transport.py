"""Celery's filesystem transport, with messages that appear whole, and an event loop.

The stock one lets a worker pick a file up before it is written, and the worker dies of that. And
with no event loop, a worker's processes share a lock: if its holder is killed, all wait for ever.
"""

import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.exceptions import ChannelError
from kombu.transport import filesystem
from kombu.utils.json import dumps


class Channel(filesystem.Channel):  # type: ignore[misc]
    def _put(self, queue: str, payload: Any, **_: Any) -> None:
        draft = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4()}.draft")
        try:
            draft.write_text(dumps(payload), "utf-8")
            draft.rename(draft.with_suffix(f".{queue}.msg"))
        except OSError as error:
            raise ChannelError(f"Cannot queue a message: {error}") from error


class Transport(filesystem.Transport):  # type: ignore[misc]
    Channel = Channel
    implements = filesystem.Transport.implements.extend(asynchronous=True)

    def register_with_event_loop(self, connection: Any, loop: Any) -> None:
        def deliver_all() -> None:
            with suppress(Empty):
                while True:
                    self.cycle.get(self._deliver)

        loop.call_repeatedly(self.polling_interval, deliver_all)
