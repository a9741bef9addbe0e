"""Measures how a new card lies on the tree, and notes what is too close to call."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Landing, Pose
from treeferee.game.baobab.snapshot import Snapshot
from treeferee.game.calls import Query, Topic
from treeferee.vision.baobab.crown import TABLE, Crown
from treeferee.vision.decks.deck import Polygon
from treeferee.vision.detection import Detection
from treeferee.vision.scene.tracks import Track


class Limit(NamedTuple):
    """A range that is too close to call. Within it the referee asks, and gives no penalty."""

    low: float
    high: float

    def near(self, value: float) -> bool:
        return self.low < value < self.high


ON_TREE = Limit(0.12, 0.37)  # of the ground part: a sixth is tolerated, but layers shift at a slant
TOUCH = Limit(0.012, 0.04)  # of a card, overlapping the part of another that shows
COVERED = Limit(0.03, 0.09)  # of the new card, hidden by older ones
_UNCLEAR = "The camera cannot make it out."


@dataclass(frozen=True)
class Measured:
    """A new card against the crown as it was. Areas are in cards."""

    covered: float
    ground_on_tree: float | None
    touching: dict[int, float]  # by key
    under: int | None
    has_card_below: bool
    possible_cover: int | None = None  # a card that it may be under, though that does not show
    is_shaky: bool = False  # the crown is not known well enough to give a penalty by
    is_blind: bool = False
    faint_bees: frozenset[int] = frozenset()  # the cards on which a bee may not really show

    def with_doubt(self, earlier: "Measured", fallen: Collection[int]) -> "Measured":
        """The kinder of this and the measure against the crown as it was before the move.

        A card whose neighbour has just fallen may have been under it.
        """
        grounds = [one.ground_on_tree for one in (self, earlier) if one.ground_on_tree is not None]
        lost = (key for key in fallen if earlier.touching.get(key, 0) > COVERED.high)
        return replace(
            self, ground_on_tree=min(grounds, default=None), possible_cover=next(lost, None)
        )

    def _limit(self, usual: Limit) -> Limit:
        return Limit(usual.low, math.inf) if self.is_shaky else usual

    def landing(self, key: int, pose: Pose, *, slid_in: bool = False) -> Landing:
        under = self.possible_cover if slid_in and self.under is None else self.under
        least = self._limit(TOUCH).high
        touches = frozenset(other for other, share in self.touching.items() if share >= least)
        touches -= self.faint_bees
        ground_off = (self.ground_on_tree or 0) < self._limit(ON_TREE).high
        return Landing(key, ground_off, under, touches, pose)

    def _bee_doubt(self, game: Snapshot) -> str | None:
        shares = {key: self.touching.get(key, 0) for key in game.active_bees}
        on_bees = max((shares[key] for key in shares.keys() - self.faint_bees), default=0)
        if on_bees < TOUCH.low < max(shares.values(), default=0):
            return "It lies on that card, but hardly any bee seems to have shown."
        if self._limit(TOUCH).near(on_bees):
            return f"{on_bees:.0%} of it seems to lie on the bees."
        return _UNCLEAR if self.is_blind and game.active_bees else None

    def _overhang_doubt(self) -> str | None:
        if self.ground_on_tree is None:
            return _UNCLEAR
        if self._limit(ON_TREE).near(self.ground_on_tree):
            return f"{self.ground_on_tree:.0%} of the ground seems to be over the tree."
        return None

    def _snake_doubt(self) -> str | None:
        if self.under is None:
            return None if self.possible_cover is None else "No card shows on top of it now."
        if COVERED.near(self.covered):
            return f"Only {self.covered:.0%} of it seems to be covered."
        return None if self.has_card_below else "Only the lid seems to be under it."

    def doubts(self, card: CardType, game: Snapshot) -> list[Query]:
        """Only what would change the call is worth a question. Each gives its measurement."""
        demands, doubts = game.demands[card], []
        if demands.must_avoid_bees and (why := self._bee_doubt(game)):
            doubts.append(Query(Topic.BEE, f"Does the {card} touch the bee card? {why}"))
        if demands.must_hang and (why := self._overhang_doubt()):
            doubts.append(
                Query(Topic.OVERHANG, f"Does the {card}'s ground hang off the tree? {why}")
            )
        if demands.must_slide_in and (why := self._snake_doubt()):
            doubts.append(Query(Topic.SNAKE, f"Is the {card} between two cards? {why}"))
        return doubts[:1] if self.is_blind else doubts


BLIND = Measured(0, None, {}, None, has_card_below=True, is_blind=True)
"""For a card that has landed and cannot be made out there. It is given the doubt."""


def measure(
    track: Track,
    ground: Polygon | None,
    crown: Crown,
    above: Sequence[Track],
    keys: Mapping[Detection, int],
) -> Measured:
    """`crown` is without the card, `above` are those over it, and `keys` is by where they lie."""
    overlaps = dict(zip(crown.cards, crown.overlaps(track)[2:].tolist(), strict=True))
    covering = [other for other in crown.cards if other in above and overlaps[other] > TOUCH.low]
    covered = sum(overlaps[other] for other in covering)
    under = covering[0] if covered > COVERED.low else None
    lower = crown.with_cards(crown.cards[: crown.cards.index(under)]) if under else crown
    below = dict(zip(lower.cards, lower.overlaps(track)[2:].tolist(), strict=True))
    touching = {keys[other.card]: min(share, overlaps[other]) for other, share in below.items()}
    if under:
        touching[keys[under.card]] = overlaps[under]
    on_tree = None
    if ground:
        owners = crown.owners_under(track, ground)
        on_tree = float((owners != TABLE).sum() / max(owners.size, 1))
    has_card_below = sum(below.values()) > TOUCH.low
    return Measured(covered, on_tree, touching, keys[under.card] if under else None, has_card_below)
