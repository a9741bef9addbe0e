"""`settings.txt` in the data folder: how this machine is set up, for a service with no options."""

import difflib
import re
from dataclasses import dataclass, fields, replace
from pathlib import Path

from treeferee.errors import InputError
from treeferee.typed.cards import slug, tidy
from treeferee.typed.tables import decoded

NAME = "settings.txt"
MAX_BYTES = 20_000
_NUMBERS = {"port": range(65536), "mains": (50, 60), "pictures_mb": range(100_001)}
_LINE = re.compile(r"([^\W\d_][\w -]*?) *[=:;,\t][ \t]*(.*)")


@dataclass(frozen=True)
class Settings:
    source: str = "auto"
    port: int = 8765
    mains: int = 50  # hertz
    voice: str = ""  # a Piper voice's file
    speaker: str = ""  # an ALSA device
    pictures_mb: int = 500


_NAMES = {field.name.replace("_", "-"): field.name for field in fields(Settings)}


def _value(name: str, text: str) -> int | str:
    if name not in _NUMBERS:
        return text.lower() if re.fullmatch(r"(?i)auto|pi|usb(:\d+)?", text) else text
    number, allowed = re.fullmatch(r"(?i)(\d{1,6})(?:\.0+)? ?(?:hz|mb)?", text), _NUMBERS[name]
    if not number or int(number[1]) not in allowed:
        choice = f"{allowed[0]} {'or' if len(allowed) == 2 else 'to'} {allowed[-1]}"
        raise InputError(f"{name.replace('_', '-')} is {choice}, not {text[:40]!r}")
    return int(number[1])


def _setting(line: str, *, first: bool) -> tuple[str, int | str] | None:
    match = _LINE.fullmatch(line.strip().replace('"', "").rstrip(",;\t "))
    name = slug(match[1] if match else line)
    close = difflib.get_close_matches(
        name.partition("-")[0] if not match else name, _NAMES, 1, 0.75
    )
    if match and name in _NAMES:
        return _NAMES[name], _value(_NAMES[name], tidy(match[2]))
    if first and not close:
        return None  # a title
    if not match:
        raise InputError("write a name and a value, as in 'mains = 60'")
    hint = f"did you mean {close[0]}?" if close else f"the settings are {', '.join(_NAMES)}"
    raise InputError(f"there is no setting {name[:40]!r}; {hint}")


def parse_settings(text: str) -> Settings:
    given: dict[str, int | str] = {}
    lines = [(n, line) for n, line in enumerate(text.splitlines(), 1) if tidy(line).strip(",;")]
    for number, line in lines:
        try:
            found = (
                None if tidy(line).startswith("#") else _setting(line, first=number == lines[0][0])
            )
            if found and given.setdefault(*found) != found[1]:
                raise InputError(f"{found[0]} is set twice")
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
    return replace(Settings(), **given)  # type: ignore[arg-type]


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
        raise InputError(f"{file}: {error}") from None
