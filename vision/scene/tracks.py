"""A card that is being followed, and the things that can happen to one."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from treeferee.models.crops import Array
from treeferee.vision.detection import Detection
from treeferee.vision.identify.template import Template


@dataclass(frozen=True, eq=False)
class Track:
    """A card as it lies now. When it moves, a new Track with the same `id` takes its place."""

    id: int
    card: Detection  # in the table's pixels, with its corners starting as the template's do
    template: Template
    fixed: bool = False  # no card but something that cards lie on, which is never taken away

    @cached_property
    def outline(self) -> Array:
        return self.template.outline_at(self.card.corners)


class Kind(StrEnum):
    LAID = "laid"
    MOVED = "moved"
    REMOVED = "removed"
    FOUND = "found"  # it has lain there from the start, unnoticed or under an arm


@dataclass(frozen=True, eq=False)
class Change:
    kind: Kind
    track: Track
    travel: float = 0  # how far its corners went, in cards, if it moved
    audited: bool = False  # it was not seen to happen, and came to light in an audit
    rival: Track | None = None  # another taught card that it may be


@dataclass
class Report:
    """What came of the looks at one frame."""

    changes: list[Change] = field(default_factory=list)
    stirred: list[Track] = field(default_factory=list)  # in their places, but looking different
    obscured: list[Track] = field(default_factory=list)  # by something that is no card and no arm
    is_strange: bool = False  # whether any such thing has come to lie anywhere
