"""The errors that a command reports in one line, with exit status 2, and the page in a sentence."""

from treeferee.hardware.errors import UserError

__all__ = ["InputError", "UserError"]


class InputError(UserError):
    """Something that the user gave cannot be used."""
