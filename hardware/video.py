"""Reads video files. A frame is turned into colour only if someone asks for its picture."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any, BinaryIO

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from treeferee.hardware import matroska
from treeferee.hardware.errors import SourceError, next_step
from treeferee.hardware.frame import Frame, small_size

MIN_STEP_S = 0.055  # frames closer than this are skipped: nothing at a table is that quick
ROUNDING_S = 0.006  # of a time that has been stored
MAX_PIXELS = 7680 * 4320
MIN_SIDE_PX = 64
# A playlist would have FFmpeg open other files or addresses, so only these formats are let in.
_OPTIONS = {
    "format_whitelist": "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,h264,hevc",
    "protocol_whitelist": "none",
}
# Before version 19, PyAV refuses a video whose title is not UTF-8 unless it is told this.
# From 19 it takes any title, and refuses the option.
ANY_TITLE: dict[str, Any] = (
    {"metadata_errors": "ignore"} if int(av.__version__.partition(".")[0]) < 19 else {}
)
# Such a recording is read at the size at which it was filmed, as the places in its journal are.
REDUCED = {"title": "Treeferee, at three quarters of its size"}
_ANOTHER_FILE = "give the camera's own recording, or a copy of it as MP4, MOV, Matroska or WebM"
_RAW = ("h264", "hevc")  # bare streams, which carry no times
_GREY_FIRST = ("yuv420p", "yuvj420p", "yuv422p", "yuvj422p", "yuv444p", "yuvj444p", "nv12")
_TURNS = {90: cv2.ROTATE_90_COUNTERCLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_CLOCKWISE}


class RateNeededError(SourceError):
    """The file does not say how many frames it has a second."""


def small_grey(picture: NDArray[Any]) -> NDArray[Any]:
    """Sample a grey or BGR picture at twice the small size and average: quick and calm."""
    width, height = small_size(picture.shape[1], picture.shape[0])
    sampled = cv2.resize(picture, (2 * width, 2 * height))
    if sampled.ndim == 3:
        sampled = cv2.cvtColor(sampled, cv2.COLOR_BGR2GRAY)
    return cv2.resize(sampled, (width, height), interpolation=cv2.INTER_AREA)


def _upright(picture: NDArray[Any], frame: av.VideoFrame) -> NDArray[Any]:
    turn = _TURNS.get(round(frame.rotation / 90) * 90 % 360)
    return picture if turn is None else cv2.rotate(picture, turn)


def _brightness(frame: av.VideoFrame) -> NDArray[Any]:
    plane = (frame if frame.format.name in _GREY_FIRST else frame.reformat(format="gray")).planes[0]
    rows = np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, -1)
    return rows[:, : plane.width]


def lazy_frame(time_s: float, frame: av.VideoFrame) -> Frame:
    return Frame(time_s, small_grey(_brightness(frame)), cache(partial(_colour, frame)))


def _colour(frame: av.VideoFrame) -> NDArray[Any]:
    return np.ascontiguousarray(frame.to_ndarray(format="bgr24"))


def _end_s(packet: "av.Packet[Any]") -> float:
    ticks = (packet.pts or packet.dts or 0) + (packet.duration or 0)
    return float(ticks * (packet.time_base or 0))


class VideoFile:
    """A recording, as frames with their own timestamps, counted from the first."""

    def __init__(self, path: Path, rate: float | None = None) -> None:
        """`rate` is needed for a bare stream, and ignored for any other file."""
        self.path = path
        self.read_s, self._broken = 0.0, False
        self._last_packet_s = 0.0  # of the sound too, which may outlast the pictures
        with self.opened() as container:
            stream = container.streams.video[0]
            self.is_reduced = REDUCED.items() <= container.metadata.items()
            self._raw = container.format.name in _RAW
            if self._raw and rate is None:
                raise RateNeededError(
                    f"a bare {container.format.name} stream does not hold its frame rate",
                    terminal="give it with --rate, such as --rate 30",
                    where=path,
                )
            self.rate = float(rate if self._raw and rate else stream.average_rate or 25)
            self.duration_s = container.duration / av.time_base if container.duration else None
            if stream.duration and stream.time_base:
                self.duration_s = float(stream.duration * stream.time_base)
            if self._raw:
                self.duration_s = None
            self._is_matroska = "matroska" in container.format.name

    def _file(self) -> BinaryIO:
        try:
            return self.path.open("rb")
        except OSError as error:
            raise SourceError(str(error.strerror), next_step(error), where=self.path) from None

    def _container(self, file: BinaryIO) -> InputContainer:
        try:
            container: InputContainer = av.open(file, "r", container_options=_OPTIONS, **ANY_TITLE)
        except (av.FFmpegError, OSError):
            if not self.path.stat().st_size:
                hint = "copy it again from the device that filmed it"
                raise SourceError("the file is empty", hint, where=self.path) from None
            cause = "not a video, or one that was cut off before its index was written"
            raise SourceError(cause, _ANOTHER_FILE, where=self.path) from None
        codec = container.streams.video[0].codec_context if container.streams.video else None
        width, height = (codec.width, codec.height) if codec else (0, 0)
        if min(width, height) < MIN_SIDE_PX or width * height > MAX_PIXELS:
            container.close()
            if not width:
                cause = "there is no video in it that can be read"
                raise SourceError(cause, _ANOTHER_FILE, where=self.path)
            raise SourceError(
                f"the video is {width} by {height} pixels",
                f"give one from {MIN_SIDE_PX} a side up to 8K",
                where=self.path,
            )
        return container

    @contextmanager
    def opened(self) -> Iterator[InputContainer]:
        with self._file() as file, self._container(file) as container:
            yield container

    def first_stamp_s(self) -> float:
        """The file's own time of the frame that counts as 0."""
        with self.opened() as container:
            return next((frame.time or 0.0 for frame in self._decoded(container)), 0.0)

    @property
    def cut_short(self) -> bool:
        """Ask once it has been read to its end."""
        ends_early = self._last_packet_s < 0.98 * (self.duration_s or 0) - 1
        if self._broken or ends_early or not self._is_matroska:
            return self._broken or ends_early
        with self._file() as file:
            return matroska.is_cut_short(file)

    def _decoded(self, container: InputContainer) -> Iterator[av.VideoFrame]:
        stream = container.streams.video[0]
        stream.codec_context.thread_count = 1  # threads cost more in all than they save
        try:
            # A timecode or a subtitle would not do: its one packet may last for the whole file.
            for packet in container.demux([stream, *container.streams.audio]):
                self._last_packet_s = max(self._last_packet_s, _end_s(packet))
                if packet.stream is not stream:
                    continue
                try:
                    yield from stream.decode(packet)
                    self._broken &= not packet.size  # a bad frame in the middle is only skipped
                except av.FFmpegError:
                    self._broken = True
        except (av.FFmpegError, OSError):
            self._broken = True

    def __iter__(self) -> Iterator[Frame]:
        return self.frames()

    def frames(self, from_s: float = 0) -> Iterator[Frame]:
        count, last_s, start_s, size = 0, -1.0, None, None
        reformatter = VideoReformatter()

        def picture(frame: av.VideoFrame, width: int, height: int) -> NDArray[Any]:
            if self.is_reduced:
                width, height = width * 4 // 3, height * 4 // 3
            colour = reformatter.reformat(frame, width, height, "bgr24")
            return np.ascontiguousarray(_upright(colour.to_ndarray(), frame))

        with self.opened() as container:
            for count, frame in enumerate(self._decoded(container), 1):
                stamp_s = count / self.rate if self._raw or frame.time is None else frame.time
                start_s = stamp_s if start_s is None else start_s
                if size is None or (size[0] > size[1]) != (frame.width > frame.height):
                    size = (frame.width, frame.height)  # a phone may be turned as it films
                time_s = round(stamp_s - start_s, 4)
                if time_s - last_s >= MIN_STEP_S and time_s >= from_s - ROUNDING_S:
                    last_s = self.read_s = time_s
                    grey = _brightness(
                        frame if (frame.width, frame.height) == size else frame.reformat(*size)
                    )
                    small = _upright(small_grey(grey), frame)
                    yield Frame(time_s, small, cache(partial(picture, frame, *size)))
        if count < 2:
            raise SourceError(
                "this is not a video with more than one frame",
                "give a recording of the game, or use `treeferee score` for a photo",
                where=self.path,
            )
