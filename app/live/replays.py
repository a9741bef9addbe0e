"""Keeps the last few seconds of the tree close up, and saves them for a penalty or a question.

A replay is one tall JPEG, with its pictures one below another. It is made on a thread of its own.
"""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import cv2
import numpy as np

from treeferee import drawing
from treeferee.hardware.photos import as_jpeg
from treeferee.journal.pictures import Pictures
from treeferee.models.crops import Array
from treeferee.referee.report import Mark

SIZE_WH = (480, 360)  # the page knows this shape too
LENGTH_S, STEP_S = 4.0, 0.09
_WORKER = ThreadPoolExecutor(1, "replays")


def _marked(picture: Array, marks: Sequence[Mark], to_picture: Array) -> Array:
    picture = picture.copy()
    for mark in marks:
        points = (mark.outline @ to_picture[:2, :2].T + to_picture[:2, 2]).round().astype(np.int32)
        cv2.polylines(picture, [points], True, mark.colour[::-1], 2, cv2.LINE_AA)
        if mark.tag:
            drawing.tag(picture, points, mark.tag, mark.colour)
    return picture


class Replays:
    def __init__(self, pictures: Pictures, game: int) -> None:
        self._pictures, self._game = pictures, game
        self._recent = deque[tuple[float, Array]]()
        self._to_replay: Array = np.eye(3)
        self.saving: Future[None] | None = None  # the latest
        self._unsaved: set[int] = set()

    def has(self, position: int) -> bool:
        """Whether a call has a replay, or will have in a moment."""
        is_coming = position in self._unsaved
        return is_coming or self._pictures.file(self._game, position, "replay").exists()

    def is_due(self, time_s: float) -> bool:
        return not self._recent or abs(time_s - self._recent[-1][0]) >= STEP_S

    def take(
        self, time_s: float, picture: Array, to_frame: Array, close_up: tuple[Array, float]
    ) -> None:
        """`close_up` is in the table's pixels, from which `to_frame` leads to the picture's."""
        middle, width_px = close_up
        scale = SIZE_WH[0] / width_px
        x, y = np.divide(SIZE_WH, 2) - scale * middle
        self._to_replay = np.array([(scale, 0, x), (0, scale, y), (0, 0, 1)])
        matrix = self._to_replay @ np.linalg.inv(to_frame)
        self._recent.append((time_s, cv2.warpPerspective(picture, matrix, SIZE_WH)))
        while self._recent[0][0] < time_s - LENGTH_S or len(self._recent) > LENGTH_S / STEP_S:
            self._recent.popleft()

    def save(self, position: int, marks: Sequence[Mark]) -> None:
        """The last picture comes twice, the second time with the measurement on it."""
        pictures, to_replay = [picture for _, picture in self._recent], self._to_replay

        def write() -> None:
            strip = np.vstack([*pictures, _marked(pictures[-1], marks, to_replay)])
            self._pictures.save(self._game, position, "replay", as_jpeg(strip, 70))
            self._unsaved.discard(position)

        if pictures:
            self._unsaved.add(position)
            self.saving = _WORKER.submit(write)
