"""Writes H.264 video. Matroska needs no index, so what was written survives a power cut."""

import contextlib
import os
import queue
import threading
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import cv2
from numpy.typing import NDArray

from treeferee.hardware.canvas import CELL_PX, Canvas
from treeferee.hardware.errors import SourceError, next_step
from treeferee.hardware.video import REDUCED

SYNC_EVERY_S = 2
WHOLE_EVERY = 100  # pictures; the others of a live file hold only what has changed
_FORMATS = {".mp4": "mp4", ".mkv": "matroska"}
_MILLISECONDS = Fraction(1, 1000)
# At a steady quantiser, a part that has not changed is never encoded again.
_LIVE = {"preset": "ultrafast", "tune": "zerolatency", "g": str(WHOLE_EVERY), "qp": "26"}
_STREAMING = {"cluster_time_limit": "1000", "flush_packets": "1"}


class VideoWriter:
    """Writes pictures with their own times, counted from the first."""

    def __init__(
        self, path: Path, *, live: bool = False, quality: int = 23, preset: str = "veryfast"
    ) -> None:
        """A `live` file is encoded cheaply, and reaches the disk as it grows. For any other,
        `quality` and `preset` are as x264 takes them."""
        if path.suffix.lower() not in _FORMATS:
            raise SourceError(f"{path}: end the video's name in .mp4 or .mkv")
        self._path, self._live = path, live
        self._settings = _LIVE if live else {"preset": preset, "crf": str(quality)}
        self._output: av.container.OutputContainer | None = None
        self._start_s = self._synced_s = 0.0
        self._last_ms, self._count = -1, 0
        self._size_wh: tuple[int, int] | None = None

    def _open(self, width: int, height: int) -> av.container.OutputContainer:
        self._file = self._path.open("wb", buffering=0)
        form = _FORMATS[self._path.suffix.lower()]
        options = {"movflags": "frag_keyframe+empty_moov"} if form == "mp4" else _STREAMING
        output = av.open(self._file, "w", form, container_options=options if self._live else {})
        if self._size_wh != (width, height):
            output.metadata.update(REDUCED)
        self._stream = output.add_stream("h264", 10, self._settings)
        encoder = self._stream.codec_context
        encoder.width, encoder.height, encoder.pix_fmt = width, height, "yuv420p"
        encoder.time_base = _MILLISECONDS
        encoder.thread_count = 1  # leave the other cores to the referee
        return output

    def _planes(self, picture: NDArray[Any]) -> NDArray[Any]:
        step = CELL_PX if self._live else 2
        height, width = (side // step * step for side in picture.shape[:2])
        picture, self._size_wh = picture[:height, :width], self._size_wh or (width, height)
        if (width, height) != self._size_wh:  # a phone has been turned
            picture = cv2.resize(picture, self._size_wh)
        if not self._live:
            return cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420)
        if self._count % WHOLE_EVERY == 0:
            self._canvas = Canvas(picture)
        else:
            self._canvas.paint(picture)
        self._count += 1
        return self._canvas.yuv

    def write(self, time_s: float, picture: NDArray[Any]) -> None:
        frame = av.VideoFrame.from_numpy_buffer(self._planes(picture), "yuv420p")
        try:
            if self._output is None:
                self._output, self._start_s = self._open(frame.width, frame.height), time_s
            self._last_ms = max(round(1000 * (time_s - self._start_s)), self._last_ms + 1)
            frame.pts, frame.time_base = self._last_ms, _MILLISECONDS
            self._output.mux(self._stream.encode(frame))
            if self._live and time_s - self._synced_s > SYNC_EVERY_S:
                self._synced_s = time_s
                os.fsync(self._file.fileno())
        except (OSError, av.FFmpegError) as error:
            raise self._not_written(error) from None

    def close(self) -> None:
        output, self._output = self._output, None
        if output is not None:
            try:
                with self._file, output:
                    output.mux(self._stream.encode())
            except (OSError, av.FFmpegError) as error:
                raise self._not_written(error) from None

    def _not_written(self, error: OSError | av.FFmpegError) -> SourceError:
        return SourceError(
            "the video cannot be written",
            where=self._path,
            detail=error.strerror,
            terminal=next_step(OSError(error.errno, error.strerror), is_writing=True),
        )


class Recorder:
    """Records on a thread of its own, and drops pictures sooner than hold up the camera."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.error: SourceError | None = None
        self._writer = VideoWriter(path, live=True)
        self._waiting: queue.Queue[tuple[float, NDArray[Any]] | None] = queue.Queue(2)
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def _run(self) -> None:
        try:
            while entry := self._waiting.get():
                self._writer.write(*entry)
        except SourceError as error:
            self.error = error
        with contextlib.suppress(SourceError):
            self._writer.close()

    @property
    def problem(self) -> str:
        return self.error.cause if self.error else ""

    @property
    def ready(self) -> bool:
        return not (self._waiting.full() or self.problem)

    def write(self, time_s: float, picture: NDArray[Any]) -> None:
        with contextlib.suppress(queue.Full):
            self._waiting.put_nowait((time_s, picture))

    def close(self) -> None:
        while self._thread.is_alive():
            with contextlib.suppress(queue.Full):
                self._waiting.put(None, timeout=0.1)
                self._thread.join()
