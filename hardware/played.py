"""Recorded frames standing in for a camera."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from treeferee.hardware.clock import Clock
from treeferee.hardware.frame import Frame

HOLD_S = 0.1


class Played:
    """Plays in real time while `rolling`, and otherwise holds its picture.

    If the referee is slow it runs late and drops nothing, so a file always gives the same calls.
    """

    def __init__(
        self, name: str, frames: Callable[[], Iterable[Frame]], file: Path | None = None
    ) -> None:
        self.name, self.frames, self.file, self.clock = name, frames, file, Clock()
        self.rolling = self.ended = False
        self._coming: Iterator[Frame] = iter(())
        self._held: Frame | None = None
        self._read_at, self._starts_s = 0.0, [0.0]

    def rewind(self, start_s: float = 0) -> None:
        """It takes effect at the next read, since another thread may be in the middle of one."""
        self._starts_s.append(start_s)

    def open(self) -> None:
        pass

    def refocus(self) -> None:
        pass

    def read(self) -> Frame:
        held = self._held
        if self._starts_s or held is None:
            start_s, self.ended = 0.0, False
            while self._starts_s:
                start_s = self._starts_s.pop(0)
            self._coming = iter(self.frames())
            frame = next(self._coming)
            while frame.time_s < start_s and (later := next(self._coming, None)):
                frame = later
        elif not self.rolling:
            frame = held
            self.clock.sleep(HOLD_S)
        else:
            coming = next(self._coming, None)
            self.ended = coming is None
            frame = coming or replace(held, time_s=held.time_s + HOLD_S)
            self.clock.sleep(self._read_at + min(frame.time_s - held.time_s, 1) - self.clock.now())
        self._held, self._read_at = frame, self.clock.now()
        return frame

    def close(self) -> None:
        pass
