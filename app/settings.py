"""`settings.txt` in the data folder: how this machine is set up, for a service with no options."""

import difflib
import re
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from treeferee.errors import InputError
from treeferee.hardware.mains import local_hz
from treeferee.typed.cards import slug
from treeferee.typed.text import bare, decoded

NAME = "settings.txt"
MAX_BYTES = 20_000
_LINE = re.compile(r"(?P<name>[^\W\d_][\w-]*(?: +[\w-]+)*) *(?P<sign>[=:;,\t])[ \t]*(?P<value>.*)")
_COMMENT = re.compile(r"(\s#(?!\d)|(?<=\d)#(?!\S*@)).*")  # "#2" may be in a name or a password
_NUMBER = re.compile(r"(?i)(\d{1,6})(?:\.0+)? ?(?:hz|mb)?")
_NOTHING = ("off", "none", "no", "false", "0")
_HEADINGS = ("sep", "name", "key", "setting", "settings", "option", "title", "date", "treeferee")


@dataclass(frozen=True)
class Settings:
    source: str = "auto"
    port: Annotated[int, msgspec.Meta(ge=0, le=65535)] = 8765
    mains: Literal[50, 60] = field(default_factory=local_hz)  # hertz
    voice: str = ""  # a Piper voice's file
    speaker: str = ""  # an ALSA device
    model: str = ""  # the folder of a YOLO that was trained elsewhere
    mqtt: str = ""  # a broker's address
    pictures_mb: Annotated[int, msgspec.Meta(ge=0, le=100_000)] = 500


_NAMES = {one.name.replace("_", "-"): one.name for one in fields(Settings)}
_NUMBERS = {"port": "0 to 65535", "mains": "50 or 60", "pictures-mb": "0 to 100000"}


def _value(name: str, text: str) -> int | str:
    value: int | str = text.lower() if re.fullmatch(r"(?i)auto|pi|phone|usb(:\d+)?", text) else text
    if name in ("model", "mqtt") and text.lower() in _NOTHING:
        value = ""
    if name in _NUMBERS and (number := _NUMBER.fullmatch(text)):
        value = int(number[1])
    try:
        msgspec.convert({_NAMES[name]: value}, Settings)
    except msgspec.ValidationError:
        raise InputError(f"{name} is {_NUMBERS[name]}, not {text[:40]!r}") from None
    return value


def _parts(line: str) -> re.Match[str] | None:
    return _LINE.fullmatch(line.strip().replace('"', "").rstrip(",;\t "))


def _close_names(line: str) -> list[str]:
    name = slug(parts["name"]) if (parts := _parts(line)) else slug(line).partition("-")[0]
    return difflib.get_close_matches(name, _NAMES, 1, 0.75)


def _is_title(line: str, below: list[str]) -> bool:
    """Whether the first line is a title or a heading, and not written as the settings are."""
    if _close_names(line) or "://" in line:
        return False
    parts = _parts(line)
    if parts is None or slug(parts["name"]) in _HEADINGS:
        return True
    signs = {other["sign"] for other in map(_parts, below) if other}
    return parts["sign"] != "=" and (" " in parts["name"] or parts["sign"] not in signs)


def _setting(line: str) -> tuple[str, int | str]:
    if (parts := _parts(line)) is None or parts["value"].startswith("//"):
        raise InputError("write a name and a value, as in 'mains = 60'")
    if (name := slug(parts["name"])) not in _NAMES:
        close = _close_names(line)
        hint = f"did you mean {close[0]}?" if close else f"the settings are {', '.join(_NAMES)}"
        raise InputError(f"there is no setting {name[:40]!r}", hint)
    if name == "mqtt" and re.search(r'://.*".*@', line):  # quotes are otherwise dropped
        raise InputError('write a " in a password as %22')
    return _NAMES[name], _value(name, bare(parts["value"]))


def parse_settings(text: str) -> Settings:
    lines = {
        number: _COMMENT.sub("", line)
        for number, line in enumerate(text.splitlines(), 1)
        if bare(line).strip(",;") and not bare(line).startswith("#")
    }
    if lines and _is_title(lines[min(lines)], list(lines.values())[1:]):
        del lines[min(lines)]
    given: dict[str, int | str] = {}
    for number, line in lines.items():
        try:
            name, value = _setting(line)
            if given.setdefault(name, value) != value:
                raise InputError(f"{name} is set twice")
        except InputError as error:
            raise error.within(f"line {number}") from None
    return msgspec.convert(given, Settings)


def read_settings(folder: Path) -> Settings:
    file = folder / NAME
    if not file.exists():
        return Settings()
    with file.open("rb") as stream:
        data = stream.read(MAX_BYTES + 1)
    try:
        if len(data) > MAX_BYTES:
            raise InputError(f"over {MAX_BYTES // 1000} kB is too much to be settings")
        return parse_settings(decoded(data).rstrip("\x1a"))
    except InputError as error:
        raise error.at(file) from None
