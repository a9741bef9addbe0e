"""Measures how a new card lies on the tree, and notes what is too close to call."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Landing, Pose
from treeferee.game.baobab.snapshot import Snapshot
from treeferee.game.calls import Query, Topic
from treeferee.vision.baobab.crown import TABLE, Crown
from treeferee.vision.decks.deck import Polygon
from treeferee.vision.scene.tracks import Track


class Limit(NamedTuple):
    """A range that is too close to call. Within it the referee asks, and gives no penalty."""

    low: float
    high: float

    def near(self, value: float) -> bool:
        return self.low < value < self.high


ON_TREE = Limit(0.07, 0.25)  # of the ground part; an outline is good to about a pixel
TOUCH = Limit(0.008, 0.04)  # of a card, overlapping the part of another that shows
COVERED = Limit(0.03, 0.09)  # of the new card, hidden by older ones


@dataclass(frozen=True)
class Measured:
    """A new card against the crown as it was. Areas are in cards."""

    covered: float
    ground_on_tree: float | None
    touching: dict[int, float]  # by key
    under: int | None
    has_card_below: bool
    cover_fell: bool = False

    def before_fall(self, fallen: Collection[int]) -> "Measured":
        """A card whose neighbour has just fallen may have been under it, and is given the doubt."""
        lost = [key for key in fallen if self.touching.get(key, 0) > COVERED.high]
        return (
            replace(self, under=lost[0], cover_fell=True) if lost and self.under is None else self
        )

    def landing(self, key: int, pose: Pose) -> Landing:
        touches = frozenset(other for other, share in self.touching.items() if share >= TOUCH.high)
        return Landing(key, (self.ground_on_tree or 0) < ON_TREE.high, self.under, touches, pose)

    def doubts(self, card: CardType, game: Snapshot) -> list[Query]:
        """Only what would change the call is worth a question."""
        demands, doubts = game.demands[card], []
        on_bees = max((self.touching.get(key, 0) for key in game.active_bees), default=0)
        if demands.must_avoid_bees and TOUCH.near(on_bees):
            doubts.append(Query(Topic.BEE, f"Does the {card} touch the bee card?"))
        if demands.must_hang and (self.ground_on_tree is None or ON_TREE.near(self.ground_on_tree)):
            doubts.append(Query(Topic.OVERHANG, f"Does the {card}'s ground hang off the tree?"))
        on_the_lid = self.under is not None and not self.has_card_below
        if demands.must_slide_in and (self.cover_fell or on_the_lid or COVERED.near(self.covered)):
            doubts.append(Query(Topic.SNAKE, f"Is the {card} between two cards?"))
        return doubts


def measure(
    track: Track,
    ground: Polygon | None,
    crown: Crown,
    above: Sequence[Track],
    keys: Mapping[int, int],
) -> Measured:
    """`crown` is without the card, `above` are those over it, and `keys` is by the tracks' ids."""
    overlaps = dict(zip(crown.cards, crown.overlaps(track)[2:].tolist(), strict=True))
    covering = [other for other in crown.cards if other in above and overlaps[other] > TOUCH.low]
    covered = sum(overlaps[other] for other in covering)
    under = covering[0] if covered > COVERED.low else None
    lower = crown.with_cards(crown.cards[: crown.cards.index(under)]) if under else crown
    below = dict(zip(lower.cards, lower.overlaps(track)[2:].tolist(), strict=True))
    touching = {keys[other.id]: min(share, overlaps[other]) for other, share in below.items()}
    if under:
        touching[keys[under.id]] = overlaps[under]
    on_tree = None
    if ground:
        owners = crown.owners_under(track, ground)
        on_tree = float((owners != TABLE).sum() / max(owners.size, 1))
    has_card_below = sum(below.values()) > TOUCH.low
    return Measured(covered, on_tree, touching, keys[under.id] if under else None, has_card_below)
