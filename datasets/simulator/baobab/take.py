"""A game as it was played: what each player did, where the cards went, and the true calls.

Lengths are in card widths. The origin is on the table, under the tin as it stood at first. A pose
is seven numbers: a card's middle, and its turn as a quaternion.
"""

import json
import lzma
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

import numpy as np

from treeferee.datasets.art.baobab import Layout
from treeferee.datasets.art.paint import Array

RATE = 30  # poses a second, in a path
TIN_MM = (115, 120)  # its width and height
FALLEN_BELOW = 0.55  # of the tin's height
SIDES = {"s": (0, 1), "w": (-1, 0), "n": (0, -1), "e": (1, 0)}
SHIPPED = Path(__file__).parent / "takes"

Verdict = dict[str, Any]
"""A true call, with the fields that `replay --json` prints, but for its time."""


class Deed(StrEnum):
    LAY = "lay"
    SLIDE = "slide"
    THROW = "throw"
    DROP = "drop"
    DECLINE = "decline"
    ADJUST = "adjust"  # a second try
    TAKE_BACK = "take back"
    NUDGE = "nudge"  # a finger meets the crown
    PUSH_TIN = "push tin"


@dataclass
class Act:
    deed: Deed
    player: int
    card: int | None = None  # the one in the hand, by its place in `Take.cards`
    paths: dict[int, Array] = field(default_factory=dict)  # (n, 7) poses of each card that moved
    tin: Array = field(default_factory=lambda: np.zeros((1, 2)))  # its path
    touch: Array = field(default_factory=lambda: np.zeros((0, 3)))  # the fingers', until let go
    fallen: list[int] = field(default_factory=list)  # the cards that it leaves on the table
    verdicts: list[Verdict] = field(default_factory=list)


@dataclass
class Take:
    sides: list[str]  # of the picture, at which the players sit
    dealt: int
    layout: Layout
    tin_size: tuple[float, float]  # its width and height
    cards: list[str]  # their types
    acts: list[Act]
    scores: list[int]
    penalties: list[int]

    def on_the_tree(self, acts: int) -> dict[int, Array]:
        """The pose of each card that is there after so many acts."""
        poses: dict[int, Array] = {}
        for act in self.acts[:acts]:
            poses |= {card: path[-1] for card, path in act.paths.items()}
            gone = [*act.fallen, *[act.card] * (act.deed == Deed.TAKE_BACK)]
            poses = {card: pose for card, pose in poses.items() if card not in gone}
        return poses

    def moment(self, act: int, share: float) -> list[Array]:
        """Every card's pose from the tin's foot, lowest first, when this share of an act is done.

        Cards may then be in the air, sliding, or on the table where they fell.
        """
        poses, now = self.on_the_tree(act), self.acts[act]
        poses |= {card: path[round(share * (len(path) - 1))] for card, path in now.paths.items()}
        rising = sorted(poses.values(), key=lambda pose: pose[2])
        return [pose - np.pad(now.tin[-1], (0, 5)) for pose in rising]

    def save(self, path: Path) -> None:
        text = json.dumps(asdict(self), default=lambda array: array.round(4).tolist())
        path.write_bytes(lzma.compress(text.encode()))

    @classmethod
    def load(cls, path: Path) -> "Take":
        data = json.loads(lzma.decompress(path.read_bytes()))
        return cls(**data | {"layout": Layout(**data["layout"]), "acts": _acts(data["acts"])})

    @classmethod
    def shipped(cls, name: str) -> "Take":
        return cls.load(SHIPPED / f"{name}.json.xz")


def _acts(stored: list[dict[str, Any]]) -> list[Act]:
    for act in stored:
        act["deed"] = Deed(act["deed"])
        act["paths"] = {int(card): np.array(path) for card, path in act["paths"].items()}
        act["tin"], act["touch"] = np.array(act["tin"]), np.array(act["touch"])
    return [Act(**act) for act in stored]


def axes(pose: Array) -> Array:
    """As rows: the ways across a card, down it, and out of its face."""
    w, x, y, z = pose[3:] / np.linalg.norm(pose[3:])
    turn = np.array(
        [
            (-y * y - z * z, x * y + w * z, x * z - w * y),
            (x * y - w * z, -x * x - z * z, y * z + w * x),
            (x * z + w * y, y * z - w * x, -x * x - y * y),
        ]
    )
    return np.asarray(np.eye(3) + 2 * turn)


def placed(points: Array, pose: Array) -> Array:
    """Where points of a card are in space. They are given from its middle."""
    return np.asarray(points @ axes(pose)[:2] + pose[:3])


def pose_at(place: Array, angle: float, slope: Array | tuple[float, float] = (0, 0)) -> Array:
    """A card that is turned by `angle`, in a plane that rises by `slope` along x and along y."""
    normal = np.array([-slope[0], -slope[1], 1]) / np.hypot(np.hypot(*slope), 1)
    w, x, y = np.array([1 + normal[2], -normal[1], normal[0]]) / np.sqrt(2 + 2 * normal[2])
    cos, sin = np.cos(angle / 2), np.sin(angle / 2)
    return np.array([*place, w * cos, x * cos + y * sin, y * cos - x * sin, w * sin])
