"""A camera on the network that the user names, by an rtsp, rtsps, http or https address.

FFmpeg repeats the address in its errors, password and all, so nothing that it says is passed on.
"""

import threading
from contextlib import ExitStack, closing
from pathlib import Path

import av
from av.container import InputContainer

from treeferee.hardware import known_cameras
from treeferee.hardware.camera_address import CameraAddress
from treeferee.hardware.errors import CameraStalledError, NoCameraError, SourceError
from treeferee.hardware.frame import Frame
from treeferee.hardware.newest import SenderClock
from treeferee.hardware.relay import Relay, no_answer
from treeferee.hardware.stream_decoder import UNTIMED, StreamDecoder
from treeferee.hardware.video import ANY_TITLE

CONNECT_S, STALL_S = 8.0, 4.0
POLL_S = 0.1  # how soon the end of a stream is noticed
MOST_REDIRECTS = 3
_OPTIONS = {
    # A playlist would have FFmpeg open other addresses, so none is let in.
    "format_whitelist": ",".join(("rtsp", "mpegts", "flv", "matroska", "mov", *UNTIMED)),
    "analyzeduration": "500000",
    "fpsprobesize": "0",
}


class LoginRefusedError(NoCameraError):
    """It is never tried again, since many cameras lock the account after five wrong logins."""


def _options(address: CameraAddress) -> dict[str, str]:
    if address.protocol == "rtsp":
        return _OPTIONS | {"protocol_whitelist": "rtsp,rtp,tcp", "rtsp_transport": "tcp"}
    return _OPTIONS | {
        "protocol_whitelist": "http,tcp",
        "http_proxy": "",  # one that the environment names would be sent the password
        "headers": f"Host: {address.host_as_written}\r\n",  # and not the relay's
    }


def _no_video() -> NoCameraError:
    return NoCameraError(
        "the camera sends no video at that address", "see its manual for its stream's path"
    )


class StreamCamera:
    def __init__(self, address: str, data_folder: Path) -> None:
        """An encrypted camera's certificate is remembered in `data_folder`."""
        self._address, self._data_folder = CameraAddress.parse(address), data_folder
        self.name = f"the camera at {self._address}"
        self._clock, self._frames_read, self._has_worked = SenderClock(), 0, False
        self._decoder: StreamDecoder | None = None
        self._thread: threading.Thread | None = None
        self._refusal: SourceError | None = None

    def _check_certificate(self, certificate_der: bytes) -> None:
        known_cameras.check(self._data_folder, self._address, certificate_der)

    def _not_opened(self, error: Exception) -> SourceError:
        if isinstance(error, av.error.HTTPUnauthorizedError | av.error.HTTPForbiddenError):
            return LoginRefusedError(
                "the camera refuses the name or password",
                "correct its address, and start Treeferee again",
            )
        if isinstance(error, av.error.InvalidDataError) and self._may_have_a_wrong_query:
            return LoginRefusedError(
                "the camera answers, but not with video",
                "check the path, name and password in its address, and start Treeferee again",
            )
        is_answered = isinstance(error, av.error.HTTPClientError | ValueError)
        return _no_video() if is_answered else no_answer()

    @property
    def _may_have_a_wrong_query(self) -> bool:
        """Some cameras take the password after a `?`, and refuse it with an ordinary page."""
        return self._address.protocol == "http" and self._address.has_query and not self._has_worked

    def _connect(self, stack: ExitStack) -> InputContainer:
        address = self._address
        for _ in range(MOST_REDIRECTS + 1):
            relay = stack.enter_context(closing(Relay(address, self._check_certificate)))
            try:
                container: InputContainer = av.open(
                    address.on_loopback(relay.port),
                    "r",
                    container_options=_options(address),
                    timeout=(CONNECT_S, STALL_S),
                    **ANY_TITLE,
                )
            except (av.FFmpegError, OSError) as error:
                if relay.redirect is None:
                    raise relay.problem or self._not_opened(error) from None
                address = address.redirected(relay.redirect)
                continue
            stack.enter_context(container)
            if container.streams.video and container.streams.video[0].codec_context:
                return container
            break
        raise _no_video()

    def open(self) -> None:
        if self._refusal:
            raise self._refusal.with_traceback(None)
        with ExitStack() as stack:
            try:
                container = self._connect(stack)
            except SourceError as error:
                self._refusal = error if isinstance(error, LoginRefusedError) else None
                raise error.at(str(self._address)) from None
            self._clock.restart()
            self._decoder, self._frames_read = StreamDecoder(container, self._clock), 0
            self._has_worked = True
            given = (self._decoder, stack.pop_all())
        self._thread = threading.Thread(target=self._run, args=given, daemon=True)
        self._thread.start()

    def _run(self, decoder: StreamDecoder, connection: ExitStack) -> None:
        with connection:
            decoder.run()

    def refocus(self) -> None:
        pass

    def read(self) -> Frame:
        assert self._decoder is not None, "it is not open"
        problem: SourceError | None = None
        for _ in range(round(STALL_S / POLL_S)):
            if frame := self._decoder.newest.take(POLL_S):
                self._frames_read += 1
                return frame
            if self._decoder.closed.is_set():
                is_a_still_picture = self._frames_read < 2
                problem = self._decoder.problem or (_no_video() if is_a_still_picture else None)
                break
        stalled = CameraStalledError("the camera has stopped sending pictures", "check its network")
        raise (problem or stalled).at(str(self._address))

    def close(self) -> None:
        """Waits for FFmpeg to hang up, which can crash a program that is ending meanwhile."""
        if self._decoder and self._thread:
            self._decoder.closed.set()
            self._thread.join(STALL_S)
