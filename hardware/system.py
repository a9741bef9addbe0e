"""The machine itself: its health, its address, systemd's watchdog and the power."""

import contextlib
import ipaddress
import os
import re
import shutil
import socket
import subprocess
from pathlib import Path

import ifaddr

THERMAL = Path("/sys/class/thermal/thermal_zone0/temp")
UNDER_VOLTAGE, THROTTLED = 0x10001, 0xE000E  # now, or at any time since it was switched on
_VIRTUAL = re.compile(
    r"(?i)docker|br-|bridge|veth|utun|vmnet|vbox|virtual|vmware"
)  # no phone is there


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
    addresses = [
        ipaddress.ip_address(str(one.ip))
        for adapter in ifaddr.get_adapters()
        if not _VIRTUAL.search(adapter.nice_name)
        for one in adapter.ips
        if one.is_IPv4
    ]
    return [str(one) for one in addresses if not (one.is_loopback or one.is_link_local)]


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
