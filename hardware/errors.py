"""Errors that users can put right. Kept apart so that catching them imports nothing heavy."""

import errno
from pathlib import Path
from typing import Self

_NO_ROOM = "make room on that disk, or choose another"
_NOT_ALLOWED = "check that this user may use it, or choose another place"
_NEXT_STEPS: dict[int | None, str] = {
    errno.ENOENT: "check its name, and the folder that you are in",
    errno.ENOTDIR: "a part of that path is a file, so check the name",
    errno.EISDIR: "give the name of a file",
    errno.EEXIST: "choose another name",
    errno.ENAMETOOLONG: "choose a shorter name",
    errno.EACCES: _NOT_ALLOWED,
    errno.EPERM: _NOT_ALLOWED,
    errno.EROFS: "choose a place that can be written to",
    errno.ENOSPC: _NO_ROOM,
    errno.EFBIG: _NO_ROOM,
}


def next_step(error: OSError, *, is_writing: bool = False) -> str:
    """What to do about a file that cannot be read or written. It is worded for a terminal."""
    if is_writing and error.errno == errno.ENOENT:
        return "make its folder first, or choose another"
    return _NEXT_STEPS.get(error.errno, "check the name and its disk, and try again")


class UserError(ValueError):
    """A cause, and what to do about it. `str()` words it for a terminal.

    `hint` is advice that holds anywhere; `terminal` and `page` replace it in their own place.
    Only a terminal is told `where`, a file or an option, and `detail`, a library's own words.
    The page gets the rest in its language, if each part is a plain literal or a phrase.
    """

    def __init__(
        self,
        cause: str,
        hint: str = "",
        *,
        terminal: str = "",
        page: str = "",
        where: Path | str = "",
        detail: object = "",
    ) -> None:
        super().__init__(cause)
        self.cause, self.where, self.detail = cause, str(where), str(detail)
        self.contexts: tuple[str, ...] = ()
        self.terminal_hint, self.page_hint = terminal or hint, page or hint

    def at(self, where: Path | str) -> Self:
        """The same error, placed in the file or option that holds what it is about."""
        self.where = f"{where}: {self.where}" if self.where else str(where)
        return self

    def within(self, context: str) -> Self:
        """The same error, with what it was part of said before its cause."""
        self.contexts = (context, *self.contexts)
        return self

    def __str__(self) -> str:
        text = ": ".join(filter(None, (self.where, *self.contexts, self.cause)))
        if self.detail:
            text += f" ({self.detail})"
        return f"{text}; {self.terminal_hint}" if self.terminal_hint else text


class SourceError(UserError):
    """A picture cannot be read from a file or a camera."""


class NoCameraError(SourceError):
    pass


class CameraBusyError(SourceError):
    pass


class CameraStalledError(SourceError):
    """Frames have stopped coming. Closing and opening the camera may bring them back."""
