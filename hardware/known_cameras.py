"""Remembers each encrypted camera's certificate at first use, as ssh does a server's key.

Cameras sign their own certificates, so there is no authority to ask.
"""

import os
import ssl
from pathlib import Path
from urllib.parse import quote

from treeferee.hardware.camera_address import CameraAddress
from treeferee.hardware.errors import SourceError, next_step

FOLDER = "cameras"  # in the data folder


def _remember(file: Path, certificate: bytes) -> None:
    """Whole or not at all, since half of one would look like another camera's."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with (draft := file.with_suffix(f".{os.getpid()}")).open("wb") as stream:
        stream.write(certificate)
        stream.flush()
        os.fsync(stream.fileno())
    draft.replace(file)


def check(data_folder: Path, address: CameraAddress, certificate_der: bytes) -> None:
    """Raises SourceError unless this is the first certificate that the address has shown."""
    file = data_folder / FOLDER / f"{quote(address.host, safe='')}-{address.port}.pem"
    shown = ssl.DER_cert_to_PEM_cert(certificate_der).encode()
    try:
        if not file.exists():
            _remember(file, shown)
        remembered = file.read_bytes()
    except OSError as error:
        raise SourceError(
            "the camera's certificate cannot be remembered",
            where=file,
            detail=error.strerror,
            terminal=next_step(error),
        ) from None
    if remembered.split() != shown.split():
        raise SourceError(
            "the camera's certificate has changed, so it was not sent the password",
            terminal=f"if you have reset or replaced the camera, accept it by deleting {file}",
            page="if you have reset or replaced the camera, accept it by deleting its file under "
            "\u201ccameras\u201d in Treeferee's data folder",
        )
