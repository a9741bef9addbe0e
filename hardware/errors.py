"""Errors that users can put right. Kept apart so that catching them imports nothing heavy."""


class SourceError(ValueError):
    """A picture cannot be read. The message names the file or camera, and the cause."""


class NoCameraError(SourceError):
    pass


class CameraBusyError(SourceError):
    pass


class CameraStalledError(SourceError):
    """Frames have stopped coming. Closing and opening the camera may bring them back."""
