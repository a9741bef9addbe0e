"""What can be seen at a Baobab table, or said by its players. One fact each, and no verdicts."""

from dataclasses import dataclass
from enum import StrEnum

from treeferee.game.baobab.cards import CardType
from treeferee.game.bearings import UNTURNED, Turned
from treeferee.game.calls import StoredQuestion

PLAIN_FAULT = 0.92  # the probability from which a card that lies wrongly is a penalty


@dataclass(frozen=True)
class Pose:
    """Where a card lies, kept for the tracker to restart from. The rules never read it."""

    reference: int  # which of the deck's pictures it shows; -1 if face down or unknown
    matrix: tuple[float, ...]  # 2 by 3, from card coordinates to the picture's pixels


@dataclass(frozen=True)
class Chances:
    """How probable it is that a card lies in each way which a rule may forbid."""

    on_top: float  # of all that it overlaps
    ground_on_tree: float  # by more than is tolerated
    on_bees: tuple[tuple[int, float], ...] = ()  # by key, for the cards on which bees were seen


@dataclass(frozen=True)
class Landing:
    """How a card came to rest, against the tree as that was before. Areas are in cards."""

    key: int  # tells this card from the others of its type
    ground_on_tree: float | None = None  # the share of its ground part; None if not measured
    touching: tuple[tuple[int, float], ...] = ()  # by key, its overlap with nothing in between
    under: int | None = None  # the lowest card that covers it
    covered: float = 0
    has_card_below: bool = True
    possible_cover: int | None = None  # a card that it may be under, though that does not show
    faint_bees: frozenset[int] = frozenset()  # the cards on which a bee may not really show
    is_shaky: bool = False  # the crown is not known well enough to give a penalty by
    is_blind: bool = False  # it cannot be made out where it lies
    was_laid: bool = False  # fingers plainly set it down
    thrown_from_cm: float | None = (
        None  # from the tin's edge, if fingers were seen on it near there
    )
    dropped_from_cm: float | None = None  # above the lid, if they were seen to bring it over that
    pose: Pose | None = None
    chances: Chances | None = None  # where these do not tell, the measurements do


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
class Reach:
    """The arm or the throw behind a move."""

    by: tuple[str, ...] = ()  # whose it may have been, the likeliest first; empty if none was seen
    bearing: float | None = None  # where it came from, kept so that seats outlast a restart
    is_plain: bool = False  # it can have been nobody's but of those in `by`
    is_unsure: bool = False  # which of them it was, so that none is to be charged

    @property
    def sure_player(self) -> str | None:
        """Whose it was, if that is sure."""
        return self.by[0] if self.by and not self.is_unsure else None


@dataclass(frozen=True)
class Played:
    reach: Reach
    card: CardType | None  # None if its face was not seen
    outcome: Landing | Astray
    rival: CardType | None = None  # what else it may be
    is_lost: bool = False  # it cannot be seen anywhere
    is_unsure: bool = False  # that a card was played at all
    is_untaught: bool = False  # its design is not in the deck, so `card` is a guess
    is_a_new_design: bool = False  # and has not been met before in this game
    risk: float = 0  # the variance that mistakes which leave no sign add to its player's score
    asked: tuple[StoredQuestion, ...] = ()
    # Only the players can say these.
    player: str | None = None  # whatever the arm and the turn order say
    is_named: bool = False  # `card` is their word
    ruling: Ruling | None = None  # on a card that landed, whatever the camera measured
    pays: str | None = None  # takes any penalty, in place of whoever played

    @property
    def is_a_guess(self) -> bool:
        """Then no rule is held against it."""
        return self.is_untaught and not self.is_named


@dataclass(frozen=True)
class Fell:
    """Cards have left the tree."""

    reach: Reach
    count: int  # those that are sure
    gone: frozenset[int] = frozenset()  # those of them that were recognised
    on_table: int | None = None  # how many of them can be seen there, if that was looked at
    with_card: bool = False  # as the card before was played, by the same reach
    is_more: bool = False  # they belong to the last fall, and are seen only now
    after_s: float | None = None  # since a card was last played
    perhaps: int = 0  # further cards that may have fallen, in the whole of this fall
    may_be_a_miss: bool = False  # one of them may have come from the player's hand
    risk: float = 0  # the same variance as of a card that is played
    is_theirs: bool = False  # whose reach it was, whatever the turn order says
    asked: tuple[StoredQuestion, ...] = ()
    # Only the players can say these.
    player: str | None = None
    is_counted: bool = False  # `count` is their word
    no_fault: bool = False  # the cards are set aside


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
class TakenUp:
    """The card that was declined last has been picked up again, and played or about to be."""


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
class Pile:
    """Where one lies, in cards from the tin's middle."""

    across: float
    down: float
    is_face_up: bool


@dataclass(frozen=True)
class TableSeen:
    """What lies round the tree, kept for the tracker to restart from."""

    piles: tuple[Pile, ...]
    paid_for: tuple[str | None, ...]  # cards on their way to a penalty pile; None if not known
    is_mirrored: bool = False  # the camera's picture, which the tracker gets mirrored back
    turned: Turned = UNTURNED  # since the table was last seen


@dataclass(frozen=True)
class DrawPileSeen:
    """A draw pile is plainly empty, or plainly not, whatever the count says."""

    player: str
    is_empty: bool


@dataclass(frozen=True)
class Unexplained:
    """The tree has changed in a way that could not be made out."""

    while_away: bool = False  # during a pause or a restart
    by: tuple[str, ...] = ()  # who may have played a card; if empty, whoever's turn it is


@dataclass(frozen=True)
class Recount:
    """The players counted one of someone's piles, or both."""

    player: str
    draw: int | None = None
    penalties: int | None = None


@dataclass(frozen=True)
class Stop:
    """The players end the game as it stands."""


@dataclass(frozen=True)
class Agreed:
    """The players accept the counts of a game that has ended."""

    is_unspoken: bool = False  # nobody has, but the ranges leave only one outcome


Observation = (
    Played
    | Fell
    | Adjusted
    | TakenBack
    | TakenUp
    | BeesSeen
    | TreeSeen
    | TableSeen
    | DrawPileSeen
    | Unexplained
    | Recount
    | Stop
    | Agreed
)
