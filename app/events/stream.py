"""The events of this run, in order. Each follower has their own pace, and holds up nobody."""

import secrets
import threading
from collections import deque
from collections.abc import Iterator
from typing import Any

Event = dict[str, Any]
KEPT = 20_000  # about a hundred games


class Stream:
    def __init__(self) -> None:
        self._run, self._count = secrets.token_hex(4), 0
        self._kept = deque[tuple[int, Event]](maxlen=KEPT)
        self._changed, self.is_closed = threading.Condition(), False

    @property
    def last_id(self) -> str:
        return f"{self._run}-{self._count}"

    def add(self, event: Event) -> None:
        with self._changed:
            self._count += 1
            self._kept.append((self._count, event | {"id": self.last_id}))
            self._changed.notify_all()

    def forget(self, game: int) -> None:
        with self._changed:
            self._kept = deque((one for one in self._kept if one[1]["number"] != game), KEPT)

    def after(self, last_id: str) -> list[Event]:
        """Every event of this run comes after an id of an earlier one."""
        run, _, count = last_id.partition("-")
        seen = int(count) if run == self._run and count.isdecimal() and len(count) < 12 else 0
        with self._changed:
            return [] if seen == self._count else [event for at, event in self._kept if at > seen]

    def follow(self) -> Iterator[Event]:
        """From the first, until it is closed. It waits for each, so give it a thread."""
        last_id = ""
        while True:
            with self._changed:
                while not ((events := self.after(last_id)) or self.is_closed):
                    self._changed.wait()
            if not events:
                return
            yield from events
            last_id = events[-1]["id"]

    def close(self) -> None:
        with self._changed:
            self.is_closed = True
            self._changed.notify_all()
