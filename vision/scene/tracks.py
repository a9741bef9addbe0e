"""A card that is being followed, and the things that can happen to one."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.vision.detection import Detection
from treeferee.vision.identify.template import Template
from treeferee.vision.masks import CARD_AREA


@dataclass(frozen=True, eq=False)
class Track:
    """A card as it lies now. When it moves, a new Track with the same `id` takes its place."""

    id: int
    card: Detection  # in the table's pixels, with its corners starting as the template's do
    template: Template
    fixed: bool = False  # no card but something that cards lie on, which is never taken away
    is_guessed: bool = False  # its face fits the template, but the embedder does not know it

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


@dataclass(frozen=True, eq=False)
class Patch:
    """A change that no card explains. It may be one of which too little shows."""

    outline: Array  # in the table's pixels
    cards: float  # its area

    @property
    def centre(self) -> Array:
        return np.asarray(self.outline.mean(0))


def patches_in(mask: Array, from_table: Array) -> list[Patch]:
    """Those of a mask at the working scale."""
    lines = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    to_table = np.linalg.inv(from_table)
    return [
        Patch(crops.mapped(line[:, 0], to_table), cv2.contourArea(line) / CARD_AREA)
        for line in lines
    ]


@dataclass
class Report:
    """What came of the looks at one frame."""

    changes: list[Change] = field(default_factory=list)
    obscured: list[Track] = field(default_factory=list)  # by something that is no card and no arm
    patches: list[Patch] = field(default_factory=list)
    is_strange: bool = False  # whether they are too much for shadows and glints
