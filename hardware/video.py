"""Reads and writes video files."""

import contextlib
import os
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from treeferee.frame import Frame, small_size
from treeferee.hardware.errors import SourceError

MIN_STEP_S = 0.055  # frames closer than this are skipped: nothing at a table is that quick


def small_grey(picture: NDArray[Any]) -> NDArray[Any]:
    """Sample a picture at three times the small size and average that, which is quick and calm."""
    width, height = small_size(picture.shape[1], picture.shape[0])
    sampled = cv2.cvtColor(cv2.resize(picture, (3 * width, 3 * height)), cv2.COLOR_BGR2GRAY)
    return cv2.resize(sampled, (width, height), interpolation=cv2.INTER_AREA)


@cache
def _silence_decoders() -> None:
    """FFmpeg and OpenCV print their own warnings; ours say what to do."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    with contextlib.suppress(AttributeError):
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


class VideoFile:
    """A recording, as frames with their own timestamps."""

    def __init__(self, path: Path) -> None:
        _silence_decoders()
        try:
            path.open("rb").close()
        except OSError as error:
            raise SourceError(f"{path}: {error.strerror}") from None
        self._path = path
        # An absolute path can never be taken for a network address.
        self._capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
        if not self._capture.isOpened():
            raise SourceError(
                f"{path}: not a video, or one that was cut off before its index was written"
            )
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        self.rate = self._capture.get(cv2.CAP_PROP_FPS) or 25
        count = self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        self.duration_s = count / self.rate if count > 0 else None
        self.read_s = 0.0

    @property
    def cut_short(self) -> bool:
        return self.duration_s is not None and self.read_s < 0.95 * self.duration_s - 1

    def __iter__(self) -> Iterator[Frame]:
        grabbed, last = 0, -1.0
        try:
            while self._capture.grab():
                grabbed += 1
                time_s = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                if grabbed > 5 and not self.read_s and time_s <= 0:
                    raise SourceError(
                        f"{self._path}: the video has no timestamps; "
                        "put it in an MP4 or MKV file with its frame rate"
                    )
                if (
                    time_s - last >= MIN_STEP_S
                    and (picture := self._capture.retrieve()[1]) is not None
                ):
                    last = self.read_s = time_s
                    yield Frame(time_s, small_grey(picture), partial(np.asarray, picture))
        finally:
            self._capture.release()
        if grabbed < 2:
            raise SourceError(f"{self._path}: this is not a video with more than one frame")


class VideoWriter:
    """Writes an MP4 at a steady rate, repeating or dropping pictures to keep their times."""

    def __init__(self, path: Path, rate: float) -> None:
        _silence_decoders()
        if path.suffix.lower() != ".mp4":
            raise SourceError(f"{path}: end the video's name in .mp4")
        self._path, self._rate, self._written = path, rate, 0
        self._writer: cv2.VideoWriter | None = None

    def write(self, time_s: float, picture: NDArray[Any]) -> None:
        if self._writer is None:
            codec, size = cv2.VideoWriter.fourcc(*"mp4v"), picture.shape[1::-1]
            self._writer = cv2.VideoWriter(str(self._path.resolve()), codec, self._rate, size)
            if not self._writer.isOpened():
                raise SourceError(f"{self._path}: cannot be written")
        while self._written <= time_s * self._rate + 0.5:
            self._writer.write(picture)
            self._written += 1

    def close(self) -> None:
        if self._writer is not None:
            self._writer.release()
