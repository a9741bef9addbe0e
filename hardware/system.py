"""The machine itself: its health, its address, systemd's watchdog and the power."""

import contextlib
import fcntl
import ipaddress
import os
import re
import shutil
import socket
import struct
import subprocess
from pathlib import Path

THERMAL = Path("/sys/class/thermal/thermal_zone0/temp")
UNDER_VOLTAGE, THROTTLED = 0x10001, 0xE000E  # now, or at any time since it was switched on
_GET_ADDRESS = 0x8915  # SIOCGIFADDR


def temperature_c() -> float | None:
    try:
        return int(THERMAL.read_text()) / 1000
    except (OSError, ValueError):
        return None


def throttling() -> int | None:
    """The firmware's flags, or None if this is no Pi."""
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        said = subprocess.check_output(["vcgencmd", "get_throttled"], text=True, timeout=5)
        if match := re.search(r"0x[0-9a-fA-F]+", said):
            return int(match[0], 16)
    return None


def free_bytes(folder: Path) -> int:
    return shutil.disk_usage(next(p for p in (folder, *folder.parents) if p.exists())).free


def home_addresses() -> list[str]:
    """This machine's IPv4 addresses, read from its interfaces with nothing sent."""
    addresses = []
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        for _, name in socket.if_nameindex():
            with contextlib.suppress(OSError):
                answer = fcntl.ioctl(probe, _GET_ADDRESS, struct.pack("256s", name.encode()[:15]))
                address = ipaddress.ip_address(answer[20:24])
                if not (address.is_loopback or name.startswith(("docker", "br-", "veth"))):
                    addresses.append(str(address))
    return addresses


def is_service() -> bool:
    return "NOTIFY_SOCKET" in os.environ


def tell_systemd(message: str) -> None:
    """sd_notify, which does nothing unless systemd started us."""
    if path := os.environ.get("NOTIFY_SOCKET"):
        with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
            line.sendto(message.encode(), socket.MSG_DONTWAIT, re.sub("^@", "\0", path))


def power_off() -> bool:
    """Whether the request was accepted. The installer allows it for the service's user."""
    try:
        subprocess.run(["systemctl", "--no-ask-password", "poweroff"], check=True, timeout=20)
    except (OSError, subprocess.SubprocessError):
        return False
    return True
