"""Carries FFmpeg's connections to a network camera, so that they reach only that camera.

FFmpeg cannot be told to trust one certificate alone. It also follows a redirect to any host, and
over RTSP takes the password along. So it talks to this relay on loopback. The relay checks the
certificate on each connection before it passes on a byte, and never passes a redirect back.
"""

import asyncio
import contextlib
import re
import socket
import ssl
import threading
from asyncio import StreamReader, StreamWriter
from collections.abc import Callable
from concurrent.futures import Future

from treeferee.hardware.camera_address import CameraAddress
from treeferee.hardware.errors import NoCameraError, SourceError

CHUNK_BYTES = 2**16
MOST_HEADER_BYTES = 2**14  # far more than any camera sends
OVERLAP_BYTES = 16  # searched again with the next chunk, since a status line may be split
GOODBYE_S = 1.0  # for FFmpeg's last request to reach the camera
_REDIRECT = re.compile(rb"P/\d\.\d +3\d\d")  # in a status line, such as "RTSP/1.0 302 Moved"
_LOCATION = re.compile(rb"(?i)\nlocation:(.*)\n")
_END_OF_HEADERS = re.compile(rb"\n\r?\n")


def no_answer() -> NoCameraError:
    return NoCameraError("the camera does not answer", "check that it is on, and on this network")


def _any_certificate() -> ssl.SSLContext:
    """The handshake still proves that the camera owns the certificate, which we then check."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


async def _location(answer: bytes, camera: StreamReader) -> str:
    """Where a redirect points, given the start of it."""
    while not _END_OF_HEADERS.search(answer) and len(answer) < MOST_HEADER_BYTES:
        if not (chunk := await camera.read(CHUNK_BYTES)):
            break
        answer += chunk
    found = _LOCATION.search(answer)
    return found[1].strip().decode(errors="replace") if found else ""


async def _pass_requests(ffmpeg: StreamReader, camera: StreamWriter) -> None:
    with contextlib.suppress(OSError):
        while chunk := await ffmpeg.read(CHUNK_BYTES):
            camera.write(chunk)
            await camera.drain()


class Relay:
    """Listens at `port` until it is closed. If it hangs up, `problem` or `redirect` may say why."""

    def __init__(self, address: CameraAddress, check_certificate: Callable[[bytes], None]) -> None:
        self._address, self._check_certificate = address, check_certificate
        self.problem: SourceError | None = None
        self.redirect: str | None = None
        self._closed = Future[None]()
        listener = socket.create_server(("127.0.0.1", 0))
        self.port: int = listener.getsockname()[1]
        threading.Thread(target=asyncio.run, args=(self._serve(listener),), daemon=True).start()

    def close(self) -> None:
        self._closed.set_result(None)

    async def _serve(self, listener: socket.socket) -> None:
        server = await asyncio.start_server(self._carry, sock=listener)
        await asyncio.wrap_future(self._closed)
        server.close()
        if under_way := asyncio.all_tasks() - {asyncio.current_task()}:
            await asyncio.wait(under_way, timeout=GOODBYE_S)

    async def _connect(self) -> tuple[StreamReader, StreamWriter]:
        address = self._address
        encryption = _any_certificate() if address.is_encrypted else None
        try:
            return await asyncio.open_connection(address.host, address.port, ssl=encryption)
        except ssl.SSLError as error:
            raise NoCameraError(
                "the camera offers no encryption that can be used at that address",
                "see its manual for its stream's address",
                detail=error.reason or "",
            ) from None
        except (OSError, UnicodeError):  # the second is for what cannot be a host's name
            raise no_answer() from None

    async def _carry(self, from_ffmpeg: StreamReader, to_ffmpeg: StreamWriter) -> None:
        with contextlib.suppress(asyncio.CancelledError), contextlib.ExitStack() as stack:
            stack.callback(to_ffmpeg.close)
            try:
                from_camera, to_camera = await self._connect()
                stack.callback(to_camera.transport.abort)
                if self._address.is_encrypted:
                    encryption = to_camera.get_extra_info("ssl_object")
                    self._check_certificate(encryption.getpeercert(binary_form=True))
            except SourceError as error:
                self.problem = error
                return
            directions = [
                asyncio.create_task(_pass_requests(from_ffmpeg, to_camera)),
                asyncio.create_task(self._pass_answers(from_camera, to_ffmpeg)),
            ]
            for direction in directions:
                stack.callback(direction.cancel)
            await asyncio.wait(directions, return_when=asyncio.FIRST_COMPLETED)

    async def _pass_answers(self, camera: StreamReader, ffmpeg: StreamWriter) -> None:
        recent = b""
        with contextlib.suppress(OSError):
            while chunk := await camera.read(CHUNK_BYTES):
                recent = recent[-OVERLAP_BYTES:] + chunk
                if status := _REDIRECT.search(recent):
                    self.redirect = await _location(recent[status.start() :], camera)
                    return
                ffmpeg.write(chunk)
                await ffmpeg.drain()
