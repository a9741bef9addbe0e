"""A camera on the network that the user names, by an rtsp:// or http:// address.

The address may hold a password in any of its parts, and FFmpeg repeats it in its errors. So only
its host is ever shown, and nothing that FFmpeg says is passed on.
"""

import contextlib
import threading
import time
from urllib.parse import urlsplit

import av
from av.container import InputContainer

from treeferee.hardware.errors import CameraStalledError, NoCameraError, SourceError
from treeferee.hardware.frame import Frame
from treeferee.hardware.newest import Newest, SenderClock
from treeferee.hardware.video import ANY_TITLE, MAX_PIXELS, MIN_SIDE_PX, lazy_frame

CONNECT_S, STALL_S = 8.0, 4.0
STEP_S = 0.09
_PROTOCOLS = {"rtsp": "rtsp,rtp,tcp", "http": "http,tcp", "https": "https,tls,tcp"}
_UNTIMED = ("mpjpeg", "mjpeg", "h264", "hevc")  # FFmpeg would make their times up
_OPTIONS = {
    # A playlist would have FFmpeg open other addresses, so none is let in.
    "format_whitelist": ",".join(("rtsp", "mpegts", "flv", "matroska", "mov", *_UNTIMED)),
    "analyzeduration": "500000",
    "fpsprobesize": "0",
}


def without_secrets(address: str) -> str:
    """Raises SourceError unless it is an address that can be used."""
    with contextlib.suppress(ValueError):
        parts = urlsplit(address)
        # A / or a # in a password ends the host early, and would leave the password in its place.
        is_plain = "@" not in parts.path + parts.query + parts.fragment
        if parts.scheme in _PROTOCOLS and parts.hostname and is_plain:
            return f"{parts.scheme}://{parts.hostname}{f':{parts.port}' if parts.port else ''}"
    raise SourceError(
        "the camera's address cannot be used",
        "write it as rtsp://name:password@host:554/path or http://host:8080/video, with %2F for a "
        "/ in the password, %23 for a #, %3F for a ? and %40 for an @",
    )


def _not_opened(error: Exception | None) -> NoCameraError:
    if isinstance(error, av.error.HTTPUnauthorizedError | av.error.HTTPForbiddenError):
        return NoCameraError("the camera refuses the name or password", "correct its address")
    if isinstance(error, av.error.HTTPClientError | ValueError | None):
        return NoCameraError(
            "the camera sends no video at that address", "see its manual for its stream's path"
        )
    return NoCameraError("the camera does not answer", "check that it is on, and on this network")


class StreamCamera:
    def __init__(self, address: str) -> None:
        self._host = without_secrets(address)
        self.name = f"the camera at {self._host}"
        scheme, _, rest = address.partition("://")
        self._scheme, self._address = scheme.lower(), f"{scheme.lower()}://{rest}"
        self._newest, self._closed, self._clock = Newest(), threading.Event(), SenderClock()

    def open(self) -> None:
        options = _OPTIONS | {"protocol_whitelist": _PROTOCOLS[self._scheme]}
        # A proxy that the environment names would be sent the password.
        options |= {"rtsp_transport": "tcp"} if self._scheme == "rtsp" else {"http_proxy": ""}
        try:
            container = av.open(
                self._address,
                container_options=options,
                timeout=(CONNECT_S, STALL_S),
                **ANY_TITLE,
            )
        except (av.FFmpegError, OSError) as error:
            raise _not_opened(error).at(self._host) from None
        if not container.streams.video:
            container.close()
            raise _not_opened(None).at(self._host)
        self._newest, self._closed = Newest(), threading.Event()
        self._clock.restart()
        self._frames_read = 0
        given = (container, self._newest, self._closed)
        threading.Thread(target=self._run, args=given, daemon=True).start()

    def refocus(self) -> None:
        pass

    def _run(self, container: InputContainer, newest: Newest, closed: threading.Event) -> None:
        """Decode all that comes, so that what is read is never old."""
        is_timed, last_s = container.format.name not in _UNTIMED, 0.0
        with container, contextlib.suppress(av.FFmpegError, OSError):
            for packet in container.demux(video=0):
                if closed.is_set():
                    return
                for frame in _decoded(packet):
                    has_time = is_timed and frame.pts is not None
                    time_s = self._clock.ours(frame.time if has_time else time.monotonic())
                    if time_s is not None and time_s - last_s >= STEP_S:
                        last_s = time_s
                        newest.put(lazy_frame(time_s, frame))
        closed.set()

    def read(self) -> Frame:
        for _ in range(round(10 * STALL_S)):
            if frame := self._newest.take(0.1):
                self._frames_read += 1
                return frame
            if self._closed.is_set():
                if self._frames_read < 2:  # an address that gives a still picture
                    raise _not_opened(None).at(self._host)
                break
        raise CameraStalledError(
            "the camera has stopped sending pictures", "check its network", where=self._host
        )

    def close(self) -> None:
        self._closed.set()


def _decoded(packet: "av.Packet[av.VideoStream]") -> list[av.VideoFrame]:
    """A damaged packet is only skipped."""
    try:
        frames = [frame for frame in packet.decode() if isinstance(frame, av.VideoFrame)]
    except av.FFmpegError:
        return []
    return [
        frame
        for frame in frames
        if min(frame.width, frame.height) >= MIN_SIDE_PX
        and frame.width * frame.height <= MAX_PIXELS
    ]
