"""What can be seen at a Baobab table, or said by its players. Facts only: no verdicts."""

from dataclasses import dataclass
from enum import StrEnum

from treeferee.game.baobab.cards import CardType
from treeferee.game.calls import Query


@dataclass(frozen=True)
class Pose:
    """Where a card lies, kept for the tracker to restart from. The rules never read it."""

    reference: int  # which of the deck's pictures it shows; -1 if face down or unknown
    matrix: tuple[float, ...]  # 2 by 3, from card coordinates to the picture's pixels


@dataclass(frozen=True)
class Landing:
    """How a card came to rest on the tree."""

    key: int  # tells this card from the others of its type
    ground_off: bool = False  # its ground part lies outside the tree as that was before
    under: int | None = None  # the lowest card that covers it, if it was slid in
    touches: frozenset[int] = frozenset()  # the cards it touches with none in between
    pose: Pose | None = None


class Astray(StrEnum):
    """How a played card failed to reach the tree."""

    MISSED = "missed"
    DECLINED = "declined"


class Ruling(StrEnum):
    LEGAL = "legal"
    OVERHANG = "overhang"
    SNAKE = "snake"
    BEE = "bee"
    TECHNIQUE = "technique"


@dataclass(frozen=True)
class Move:
    """A card played, or cards falling, or both."""

    by: tuple[str, ...] = ()  # who it may have been, the likeliest first; empty if no arm was seen
    card: CardType | None = None
    outcome: Landing | Astray | None = None  # None if no card was played
    fallen: int = 0
    gone: frozenset[int] = frozenset()  # those of the fallen cards that were recognised
    doubts: tuple[Query, ...] = ()
    bearing: float | None = None  # where the arm came from, kept so that seats outlast a restart
    is_plain: bool = False  # the arm can have been nobody's but of those in `by`
    is_more: bool = False  # the fallen cards belong to the last fall, and are seen only now
    # Only the players can say these.
    confirmed: bool = False  # it was `by[0]`, whatever the turn order says
    ruling: Ruling | None = None  # on a card that landed, whatever the camera measured
    pays: str | None = None  # takes this move's penalties, in place of whoever made it
    no_fault: bool = False  # the fallen cards are set aside


@dataclass(frozen=True)
class Adjusted:
    """A card on the tree was moved, perhaps to put it right."""

    landing: Landing


@dataclass(frozen=True)
class TakenBack:
    """A wrongly placed card has left the tree."""

    key: int
    conceded: bool = False  # it was called legal, and yet it has been put on a penalty pile


@dataclass(frozen=True)
class BeesSeen:
    """The bee cards on which a bee now shows."""

    keys: frozenset[int]


@dataclass(frozen=True)
class Found:
    """A card on the tree that nobody was seen to play, as when a game is joined."""

    key: int
    card: CardType | None
    pose: Pose


@dataclass(frozen=True)
class TreeSeen:
    """Where the tin and the cards now are, at the start or after the tin has moved."""

    tin: Pose
    poses: tuple[tuple[int, Pose], ...] = ()
    found: tuple[Found, ...] = ()  # from the bottom up
    is_set_up: bool = False  # no card has been played yet, and those found are all that show


@dataclass(frozen=True)
class DrawPileSeen:
    """A draw pile is plainly empty, or plainly not, whatever the count says."""

    player: str
    is_empty: bool


@dataclass(frozen=True)
class Unexplained:
    text: str


@dataclass(frozen=True)
class Recount:
    """The players counted someone's piles."""

    player: str
    draw: int
    penalties: int


@dataclass(frozen=True)
class Stop:
    """The players end the game as it stands."""


Observation = (
    Move | Adjusted | TakenBack | BeesSeen | TreeSeen | DrawPileSeen | Unexplained | Recount | Stop
)
