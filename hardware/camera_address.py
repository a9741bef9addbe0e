"""A network camera's address. Any part of it may hold a password, so only its host is shown."""

import contextlib
from dataclasses import dataclass, replace
from typing import Self
from urllib.parse import SplitResult, urljoin, urlsplit

from treeferee.hardware.errors import SourceError

_USUAL_PORTS = {"http": 80, "https": 443, "rtsp": 554, "rtsps": 322}


@dataclass(frozen=True, repr=False)
class CameraAddress:
    _parts: SplitResult
    host: str
    port: int

    @classmethod
    def parse(cls, address: str) -> Self:
        with contextlib.suppress(ValueError):
            parts = urlsplit(address)
            # A / or a # in a password ends the host early, and leaves the password in its place.
            is_plain = "@" not in parts.path + parts.query + parts.fragment
            if parts.scheme in _USUAL_PORTS and parts.hostname and is_plain:
                return cls(parts, parts.hostname, parts.port or _USUAL_PORTS[parts.scheme])
        raise SourceError(
            "the camera's address cannot be used",
            "write it as rtsp://name:password@host:554/path or http://host:8080/video, with %2F "
            "for a / in the password, %23 for a #, %3F for a ? and %40 for an @",
        )

    def __str__(self) -> str:
        return f"{self._parts.scheme}://{self.host_as_written}"

    @property
    def host_as_written(self) -> str:
        """With its port, if one was given."""
        return self._parts.netloc.rpartition("@")[2]

    @property
    def is_encrypted(self) -> bool:
        return self._parts.scheme in ("https", "rtsps")

    @property
    def protocol(self) -> str:
        """What is spoken under any encryption: http or rtsp."""
        return self._parts.scheme.removesuffix("s")

    @property
    def has_query(self) -> bool:
        return bool(self._parts.query)

    def on_loopback(self, port: int) -> str:
        """The same login and path, unencrypted, at a port of this machine."""
        login = self._parts.netloc.removesuffix(self.host_as_written)
        return self._parts._replace(
            scheme=self.protocol, netloc=f"{login}127.0.0.1:{port}"
        ).geturl()

    def redirected(self, location: str) -> Self:
        """Another path of the same camera. Raises SourceError if it is anywhere else."""
        target = None
        with contextlib.suppress(ValueError):
            target = self.parse(urljoin(f"{self}{self._parts.path}", location))
        if target is None or target._origin != self._origin:
            raise SourceError(
                "the camera points to another address, which is not sent the password",
                "if that is your camera, give its address instead",
                detail=ascii(str(target)) if target else "",
            )
        return replace(self, _parts=target._parts._replace(netloc=self._parts.netloc))

    @property
    def _origin(self) -> tuple[str, str, int]:
        return self._parts.scheme, self.host, self.port
