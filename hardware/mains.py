"""The frequency of the mains, at which lamps flicker."""

import contextlib
import struct
from pathlib import Path
from typing import Literal

# By their ISO codes. Japan is left out, since half of it has 50 hertz.
_COUNTRIES_AT_60_HZ = (
    "AG AI AS AW BM BR BS BZ CA CO CR CU DO EC FM GT GU GY HN HT KN KR KY LR MH MP MS MX NI PA "
    "PE PF PH PR PW SA SR SV SX TC TT TW US VE VG VI"
)
# Video4Linux's numbers.
_SET_CONTROL, _POWER_LINE_FREQUENCY = 0xC008561C, 0x00980918
_CHOICES = {50: 1, 60: 2}


def local_hz() -> Literal[50, 60]:
    """By the country of this machine's time zone."""
    from babel.core import get_global
    from babel.dates import LOCALTZ

    zone = get_global("zone_aliases").get(str(LOCALTZ), str(LOCALTZ))
    return 60 if get_global("zone_territories").get(zone) in _COUNTRIES_AT_60_HZ.split() else 50


def tell_usb_camera(device: Path, mains_hz: int) -> None:
    """On Linux only. OpenCV has no property for this, and some cameras have no such control."""
    with contextlib.suppress(OSError), device.open("rb", buffering=0) as camera:
        import fcntl

        control = struct.pack("Ii", _POWER_LINE_FREQUENCY, _CHOICES[mains_hz])
        fcntl.ioctl(camera, _SET_CONTROL, control)
