"""A card that has come to rest, and the things that can happen to one."""

from dataclasses import dataclass
from enum import StrEnum

from treeferee.vision.detect.looks import Look
from treeferee.vision.detection import Detection


@dataclass(eq=False)
class TrackedCard:
    id: int
    card: Detection  # where it last lay, with the probability that it did as its confidence
    look: Look
    seen_s: float  # when it was last known to be there
    clearness: float = 0  # of its look, as the log-odds that it lay in full view
    missed_s: float | None = None  # since when its place has been without it


class Kind(StrEnum):
    LAID = "laid"
    MOVED = "moved"
    REMOVED = "removed"


@dataclass(frozen=True, eq=False)
class Event:
    kind: Kind
    id: int
    card: Detection  # where it now lies, or lay
