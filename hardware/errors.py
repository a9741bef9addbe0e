"""Errors that users can put right. Kept apart so that catching them imports nothing heavy."""


class SourceError(ValueError):
    """A picture cannot be read. The message names the file and the cause."""
