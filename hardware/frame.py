"""One moment of video, from whatever source."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from treeferee.hardware.errors import SourceError

SMALL_SIDE_PX = 256
"""The long side of `Frame.small`."""


@dataclass(frozen=True, eq=False)
class Frame:
    time_s: float
    small: NDArray[Any]  # grey
    picture: Callable[[], NDArray[Any]]  # BGR, at full size; valid until the next frame is read
    warning: SourceError | None = None  # what is wrong with a camera that still gives pictures


def small_size(width: int, height: int) -> tuple[int, int]:
    scale = SMALL_SIDE_PX / max(width, height)
    return max(1, round(width * scale)), max(1, round(height * scale))
