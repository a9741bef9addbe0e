"""Hands frames from the thread that receives them to the one that referees, with no queue."""

import threading
import time

from treeferee.hardware.frame import Frame

OUT_OF_STEP_S = 3.0  # no network holds a picture up for this long: the sender's clock has jumped
SLOW_CLOCK = 0.005  # the share of the time that a cheap camera's clock is allowed to lose


class Newest:
    """Holds one frame. A newer one takes its place."""

    def __init__(self) -> None:
        self._frame: Frame | None = None
        self._arrived = threading.Condition()

    def put(self, frame: Frame) -> None:
        with self._arrived:
            self._frame = frame
            self._arrived.notify()

    def wait(self, seconds: float) -> bool:
        """Whether there is one by then."""
        with self._arrived:
            return self._arrived.wait_for(lambda: self._frame is not None, seconds)

    def take(self, seconds: float) -> Frame | None:
        with self._arrived:
            self.wait(seconds)
            frame, self._frame = self._frame, None
        return frame


class SenderClock:
    """Puts another device's times on ours, so that a picture keeps its own however late it is."""

    def __init__(self) -> None:
        self._offset_s: float | None = None
        self._last_s = self._adjusted_s = 0.0

    def restart(self) -> None:
        self._offset_s = None

    def adjust_to(self, sent_s: float) -> None:
        """Go by the quickest picture, since the first one may have been held up.

        A lateness that grows very slowly is put down to the sender's clock.
        """
        now = time.monotonic()
        if self._offset_s is not None:
            lost_s = SLOW_CLOCK * (now - self._adjusted_s)
            self._offset_s = min(self._offset_s + lost_s, now - sent_s)
        self._adjusted_s = now

    def ours(self, sent_s: float) -> float | None:
        """None for a picture that a later one has overtaken."""
        now = time.monotonic()
        if self._offset_s is None or abs(sent_s + self._offset_s - now) > OUT_OF_STEP_S:
            self._offset_s = max(now, self._last_s + 0.001) - sent_s
        if sent_s + self._offset_s <= self._last_s:
            return None
        self._last_s = sent_s + self._offset_s
        return self._last_s
