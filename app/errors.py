"""The error that a command reports in one line, with exit status 2."""


class InputError(ValueError):
    """Something that the user gave cannot be used. The message says what, why and what to do."""
