"""An account of a change: what was played, what only shifted, and what fell."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from treeferee.vision.baobab.change import Arrival, Old
from treeferee.vision.baobab.trails import Trail
from treeferee.vision.decks.deck import BACK

FOLLOWED = 2.0  # an offer's credit, from which its trail is to be gone by


class Fate(Enum):
    LANDED = auto()
    MISSED = auto()


@dataclass(frozen=True, eq=False)
class Offer:
    """A card that a hand may have played."""

    trail: Trail
    label: str
    doubts: Mapping[str, float]  # the log-odds against its bearing each label
    credit: float  # the log-odds that it was played, going by its trail alone
    was_let_go: bool


@dataclass(frozen=True)
class Play:
    offer: Offer | None
    fate: Fate
    arrival: Arrival | None  # None if it was not seen at rest

    @property
    def was_followed(self) -> bool:
        return self.offer is not None and self.offer.credit >= FOLLOWED


@dataclass(frozen=True)
class Context:
    is_disturbed: bool  # something lies on the tree that the scene cannot explain
    has_patch: bool  # or there is a smaller thing of that kind, perhaps at its edge
    was_reached: bool  # an arm has been at the tree
    is_aftermath: bool  # cards of the last penalty are still being gathered
    follows_a_fall: bool  # and they came off the tree, and were not just a card that missed it
    holds_strangers: bool  # the game was joined, so the tree holds cards that were never seen


@dataclass
class Story:
    plays: tuple[Play, ...]
    cost: float = 0
    is_shaky: bool = False  # so much has changed that the crown is not known exactly
    shifted: list[tuple[Old, Arrival]] = field(default_factory=list)  # and still on the tree
    uncovered: list[Arrival] = field(default_factory=list)  # on the tree, and not known before
    fell: list[tuple[Old | None, Arrival | None]] = field(default_factory=list)
    taken_back: list[Old] = field(default_factory=list)
    mislaid: list[Old] = field(default_factory=list)  # missed, with no sign yet that they fell

    @property
    def is_news(self) -> bool:
        return bool(self.plays or self.fell or self.taken_back)

    @property
    def may_open_a_game(self) -> bool:
        """Whether it may open a game. While the table is set, many cards come and go."""
        seen = (
            play.offer or (play.fate == Fate.LANDED and play.arrival and play.arrival.label)
            for play in self.plays
        )
        return all(seen)

    def on_table(self) -> list[Arrival]:
        missed = (play.arrival for play in self.plays if play.fate == Fate.MISSED)
        return [new for new in (*missed, *(new for _, new in self.fell)) if new]

    def labels_paid_for(self) -> list[str | None]:
        """Of the cards that are now on their way to a penalty pile."""
        missed = [play.offer or play.arrival for play in self.plays if play.fate == Fate.MISSED]
        cards = [*missed, *(old or new for old, new in self.fell), *self.taken_back]
        return [card.label if card and card.label != BACK else None for card in cards]

    @property
    def penalties(self) -> int:
        return len(self.fell) + sum(play.fate == Fate.MISSED for play in self.plays)
