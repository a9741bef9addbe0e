"""What can be seen at an Arboretum table during play. A key stands for one piece of cardboard."""

from dataclasses import dataclass

from treeferee.game.arboretum.cards import Card
from treeferee.game.arboretum.table import Cell
from treeferee.game.calls import Topic


@dataclass(frozen=True)
class Planted:
    player: str
    key: int
    card: Card
    cell: Cell | None  # None if it lies beside none of the player's other cards
    told: bool = False  # by the players, whom no later reading overrules
    read_as: Card | None = None  # by the camera, before they did
    meanwhile: bool = False  # it was found when the table was read afresh, so when is not known


@dataclass(frozen=True)
class Discarded:
    player: str
    key: int
    card: Card
    told: bool = False
    read_as: Card | None = None
    meanwhile: bool = False


Move = Planted | Discarded


@dataclass(frozen=True)
class Drawn:
    """A card has left a discard pile."""

    key: int
    unseen: bool = False  # it may have gone before the cards now above it came
    by: str | None = None  # who took it; a draw is called only if that is known


@dataclass(frozen=True)
class Disturbed:
    """A planted card is no longer in its place."""

    key: int
    removed: bool


@dataclass(frozen=True)
class PutBack:
    """A card that made a foul has gone back to its place, its pile or its player's hand."""

    key: int


@dataclass(frozen=True)
class Swapped:
    """A player's first card was their discard, and the second their arboretum."""

    player: str


@dataclass(frozen=True)
class Renamed:
    """The camera has read a card better."""

    key: int
    card: Card


@dataclass(frozen=True)
class DrawPile:
    """Whether any of the draw pile is left, as the camera sees it."""

    left: bool


@dataclass(frozen=True)
class Joined:
    """What a player already had on the table when the camera started."""

    player: str
    grid: tuple[tuple[Cell, int, Card], ...]
    pile: tuple[tuple[int, Card], ...]


@dataclass(frozen=True)
class Surveyed:
    """A player's arboretum as it lies at the end, where that differs from the sum of the moves."""

    player: str
    grid: tuple[tuple[Cell, int, Card], ...]
    # That sum, by cell and key. Only the difference counts, so that moves can still be corrected.
    before: tuple[tuple[Cell, int], ...] | None = None


@dataclass(frozen=True)
class Restated:
    """The players say what lies in an arboretum, of a card that no move accounts for."""

    player: str
    key: int
    card: Card
    cell: Cell | None  # None if it is not there


@dataclass(frozen=True)
class Cleared:
    """An arboretum, or the whole table, has been swept away."""


@dataclass(frozen=True)
class Revealed:
    player: str
    hand: tuple[Card, ...]
    told: bool = False


@dataclass(frozen=True)
class Ended:
    """Play is over, whatever the count says, and the hands are being laid down."""

    told: bool = False


@dataclass(frozen=True)
class PlayOn:
    """The players say that the game is not over."""


@dataclass(frozen=True)
class Doubt:
    """The camera is unsure: of a CARD's name, that its planting HAPPENED beside another, that
    cards have kept their PLACE, of a HAND, or of a turn's DRAWS."""

    topic: Topic
    text: str = ""  # a version 1 journal has a question's words in place of its facts
    key: int | None = None  # of the one card in question
    rival: Card | None = None  # what else it may be
    player: str | None = None  # whose hand or turn it is
    drawn: int = 0  # the draws that were seen
    cards: tuple[Card, ...] = ()  # as they were read


Observation = (
    Planted
    | Discarded
    | Drawn
    | Disturbed
    | PutBack
    | Swapped
    | Renamed
    | DrawPile
    | Joined
    | Surveyed
    | Restated
    | Cleared
    | Revealed
    | Ended
    | PlayOn
    | Doubt
)
