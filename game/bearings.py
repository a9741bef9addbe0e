"""Directions in the camera's picture, as angles clockwise from its top.

A game keeps them so that the seats outlast a restart. The rules never judge by them.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Arm:
    """Where a played card came from, and whose card it was called."""

    bearing: float | None
    player: str
    is_sure: bool = False  # the players said so, or only that player could have played it


@dataclass(frozen=True)
class Turned:
    """How one picture of the table became another: perhaps mirrored, then turned clockwise."""

    angle: float = 0
    is_mirrored: bool = False

    def bearing(self, before: float) -> float:
        return self.angle + (-before if self.is_mirrored else before)

    def then(self, later: "Turned") -> "Turned":
        return Turned(later.bearing(self.angle), self.is_mirrored != later.is_mirrored)


UNTURNED = Turned()
