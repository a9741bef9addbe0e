"""The pictures behind calls, kept within a size limit. They are the first thing to give way."""

import contextlib
import threading
from collections import deque
from pathlib import Path

from treeferee.hardware import system
from treeferee.journal.database import PICTURES

KINDS = ("before", "after", "card", "photo", "replay")
RESERVE_BYTES = 200_000_000  # left free for the journal and the system
JOURNAL_BYTES = 20_000_000  # with less free, the journal may fail for want of space


class Pictures:
    def __init__(self, data: Path, limit_bytes: int) -> None:
        self._folder, self._limit_bytes = data / PICTURES, limit_bytes
        self._lock = threading.RLock()  # replays are saved from a thread of their own
        self.stopped = False  # by a full disk
        self.take_stock()

    def take_stock(self) -> None:
        with self._lock:
            found = sorted((file.stat().st_mtime, file) for file in self._folder.glob("*.jpg"))
            self._files = deque((file, file.stat().st_size) for _, file in found)
            self._bytes = sum(size for _, size in self._files)

    def file(self, game: int, position: int, kind: str) -> Path:
        return self._folder / f"{game}-{position}-{kind}.jpg"

    def prune(self, keep_bytes: int) -> None:
        """Delete the oldest."""
        with self._lock:
            while self._bytes > keep_bytes and self._files:
                file, size = self._files.popleft()
                self._bytes -= size
                with contextlib.suppress(OSError):
                    file.unlink()

    def delete(self, game: int) -> None:
        with self._lock:
            for file in self._folder.glob(f"{game}-*.jpg"):
                file.unlink(missing_ok=True)
            self._files = deque(
                one for one in self._files if not one[0].name.startswith(f"{game}-")
            )
            self._bytes = sum(size for _, size in self._files)

    def make_room(self) -> bool:
        """Delete as few as give the journal room, and none if it has room. Says if any went."""
        before = self._bytes
        with contextlib.suppress(OSError):
            self.prune(before - (JOURNAL_BYTES - system.free_bytes(self._folder)))
        return self._bytes < before

    def save(self, game: int, position: int, kind: str, jpeg: bytes) -> None:
        file = self.file(game, position, kind)
        with self._lock:
            try:
                self.stopped = system.free_bytes(self._folder) < RESERVE_BYTES
                if not self.stopped:
                    self._folder.mkdir(parents=True, exist_ok=True)
                    file.write_bytes(jpeg)
                    self._files.append((file, len(jpeg)))
                    self._bytes += len(jpeg)
            except OSError:
                self.stopped = True
                with contextlib.suppress(OSError):
                    file.unlink()
            self.prune(self._limit_bytes)
