"""Listens on one port for both https and plain http, and hands each connection to uvicorn.

uvicorn alone speaks one or the other. A phone that was given the address without https:// would
then get no answer at all, where `guard.py` can send it on to the right one.
"""

import asyncio
import contextlib
import socket
import ssl
import threading
import weakref
from collections.abc import Callable

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from treeferee.errors import InputError

TLS_HANDSHAKE = b"\x16"  # the first byte of every https connection
FIRST_BYTE_S = 60  # a browser opens connections ahead of need, and may never use them
LAST_BYTE_S = 300  # for the end of a download to reach a slow phone, once we have closed
POLL_S = 0.1  # between two looks at whether to stop, or two tries to accept a connection
STOP_S = 3  # for the requests that are being answered when we stop


async def _first_byte(connection: socket.socket) -> bytes:
    """Waits for it, and leaves it to be read again."""
    loop, has_come = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(connection, has_come.set)
    try:
        await asyncio.wait_for(has_come.wait(), FIRST_BYTE_S)
    finally:
        loop.remove_reader(connection)
    return connection.recv(1, socket.MSG_PEEK)


class Listener:
    """Runs on a thread of its own, leaving the main one to the camera."""

    def __init__(
        self, app: ASGIApp, port: int, encryption: Callable[[], ssl.SSLContext] | None
    ) -> None:
        """Without `encryption`, it listens to this machine alone."""
        try:
            self._socket = socket.create_server(("0.0.0.0" if encryption else "127.0.0.1", port))
        except (OSError, OverflowError) as error:
            cause = error.strerror if isinstance(error, OSError) else "there is no such port"
            raise InputError(f"port {port}: {cause}; choose another with --port") from None
        self._socket.setblocking(False)
        self.port: int = self._socket.getsockname()[1]
        self._encryption = encryption
        config = uvicorn.Config(
            app,
            lifespan="off",
            ws="none",
            log_level="error",
            access_log=False,  # an address holds the secret
            proxy_headers=False,
            timeout_graceful_shutdown=STOP_S,
        )
        self._server = uvicorn.Server(config)
        self._connections: weakref.WeakSet[socket.socket] = weakref.WeakSet()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def _protocol(self) -> H11Protocol:
        return H11Protocol(self._server.config, self._server.server_state, app_state={})

    async def _hand_over(self, connection: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        try:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if await _first_byte(connection) == TLS_HANDSHAKE and self._encryption:
                await loop.connect_accepted_socket(
                    self._protocol,
                    connection,
                    ssl=self._encryption(),
                    ssl_shutdown_timeout=LAST_BYTE_S,
                )
            else:
                await loop.connect_accepted_socket(self._protocol, connection)
        except (OSError, asyncio.CancelledError):
            connection.close()  # a browser breaks off whenever it warns of the certificate

    async def _accept(self) -> None:
        async with asyncio.TaskGroup() as arrivals:
            while True:
                try:
                    connection, _ = await asyncio.get_running_loop().sock_accept(self._socket)
                except OSError:
                    await asyncio.sleep(POLL_S)
                else:
                    self._connections.add(connection)
                    arrivals.create_task(self._hand_over(connection))

    async def _serve(self) -> None:
        accepting = asyncio.create_task(self._accept())
        serving = asyncio.create_task(self._server.serve(sockets=[]))
        while not (self._server.should_exit or serving.done()):
            await asyncio.sleep(POLL_S)
        accepting.cancel()
        # Closing https waits for the other side's goodbye, which a sleeping phone never says.
        for connection in self._connections:
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        await serving

    def _run(self) -> None:
        # Windows' default loop cannot wait for a byte without taking it.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self._serve())

    def close(self) -> None:
        self._server.should_exit = True
        self._thread.join(STOP_S + 2)
        self._socket.close()
