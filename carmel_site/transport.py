"""Celery's filesystem transport, with messages that appear whole.

The stock one lets a worker pick a file up before it is written, and the worker dies of that.
"""

import time
import uuid
from pathlib import Path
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
