"""Turns a network camera's packets into frames, and skips ahead when it falls behind.

One thread receives, and gives each packet its time. Another decodes. So a slow decoder cannot leave
packets waiting in the network, where nobody could tell their age.
"""

import contextlib
import math
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from queue import Queue

import av
from av.container import InputContainer

from treeferee.hardware.errors import CameraStalledError
from treeferee.hardware.frame import Frame
from treeferee.hardware.newest import Newest, SenderClock
from treeferee.hardware.pace import Pace
from treeferee.hardware.video import MAX_PIXELS, MIN_SIDE_PX, lazy_frame

UNTIMED = ("mpjpeg", "mjpeg", "h264", "hevc")  # formats whose times FFmpeg would make up
SKIP_AFTER_S = 0.5  # a packet that has waited this long is dropped, if a later keyframe has come
LATE_S = 2.0  # a picture this old is too late for a call
WARNING_S = 10.0  # how long lateness is reported for, so that people can read it
MOST_WAITING = 300  # packets, which is ten seconds of them


@dataclass(frozen=True)
class _Arrival:
    packet: "av.Packet[av.VideoStream]"
    number: int
    taken_s: float  # when the camera took the picture, by our clock
    arrived_s: float


def _too_late() -> CameraStalledError:
    return CameraStalledError(
        "Treeferee cannot keep up with the camera, so moves may be missed",
        "choose a lower resolution or frame rate in the camera's settings",
    )


def _decoded(packet: "av.Packet[av.VideoStream]") -> list[av.VideoFrame]:
    return [
        frame
        for frame in packet.decode()
        if min(frame.width, frame.height) >= MIN_SIDE_PX
        and frame.width * frame.height <= MAX_PIXELS
    ]


class StreamDecoder:
    """Fills `newest` until the stream ends or `closed` is set. `problem` may then say why."""

    def __init__(self, container: InputContainer, clock: SenderClock) -> None:
        self._container, self._clock = container, clock
        self.newest, self.closed = Newest(), threading.Event()
        self.problem: CameraStalledError | None = None
        # As in Motion JPEG, where any picture can be dropped without harming the next.
        self._has_whole_pictures = container.streams.video[0].codec_context.codec.intra_only
        self._waiting = Queue[_Arrival | None](MOST_WAITING)
        self._last_keyframe = self._skip_until = 0  # numbers of packets
        self._was_late_s = -math.inf

    def run(self) -> None:
        (decoding := threading.Thread(target=self._decode, daemon=True)).start()
        try:
            with contextlib.suppress(av.FFmpegError, OSError):
                for arrival in self._arrivals():
                    self._waiting.put(arrival)
        finally:
            self._waiting.put(None)
            decoding.join()
            self.closed.set()

    def _arrivals(self) -> Iterator[_Arrival]:
        is_timed, pace = self._container.format.name not in UNTIMED, Pace()
        taken_s = time.monotonic()
        for number, packet in enumerate(self._container.demux(video=0)):
            if self.closed.is_set():
                return
            now_s, stamp = time.monotonic(), packet.pts if packet.dts is None else packet.dts
            if not is_timed:
                taken_s = self._clock.ours(now_s) or taken_s
            elif stamp is not None and packet.time_base:
                sent_s = float(stamp * packet.time_base)
                self._clock.adjust_to(sent_s)  # FFmpeg holds the first ones up as it opens
                taken_s = self._clock.ours(sent_s) or taken_s
            if self._has_whole_pictures and not pace.takes(taken_s):
                continue
            if packet.is_keyframe:
                self._last_keyframe = number
            yield _Arrival(packet, number, taken_s, now_s)

    def _is_skipped(self, arrival: _Arrival) -> bool:
        if self._has_whole_pictures:
            return arrival.number < self._last_keyframe
        waited_s = time.monotonic() - arrival.arrived_s
        if waited_s > SKIP_AFTER_S and arrival.number < self._last_keyframe:
            self._skip_until, self._was_late_s = self._last_keyframe, time.monotonic()
        elif waited_s > LATE_S:
            # No keyframe is in sight, but a new connection begins with one.
            self.problem = _too_late()
            self.closed.set()
        return arrival.number < self._skip_until

    def _decode(self) -> None:
        pace = Pace()
        while arrival := self._waiting.get():
            if self._is_skipped(arrival) or self.closed.is_set():
                continue
            with contextlib.suppress(av.FFmpegError):  # a damaged packet is only skipped
                frames, now_s = _decoded(arrival.packet), time.monotonic()
                if now_s - arrival.taken_s > LATE_S:
                    self._was_late_s = now_s
                if frames and (self._has_whole_pictures or pace.takes(arrival.taken_s)):
                    self._hand_over(lazy_frame(arrival.taken_s, frames[-1]))

    def _hand_over(self, frame: Frame) -> None:
        was_late = time.monotonic() - self._was_late_s < WARNING_S
        self.newest.put(replace(frame, warning=_too_late()) if was_late else frame)
