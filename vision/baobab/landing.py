"""Measures how a new card lies on the tree, and notes what is too close to call."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Landing, Pose
from treeferee.game.baobab.placing import Situation, fears_bees, must_hang
from treeferee.game.calls import Query, Topic
from treeferee.models.crops import Array
from treeferee.vision import texture
from treeferee.vision.baobab.cards import filled
from treeferee.vision.baobab.search import Fit
from treeferee.vision.baobab.stack import TABLE, Stack
from treeferee.vision.motion.steady import CARD_AREA


@dataclass(frozen=True)
class Limit:
    """A threshold, with the range round it in which the referee asks."""

    low: float
    at: float
    high: float

    def near(self, value: float) -> bool:
        return self.low < value < self.high


ON_TREE = Limit(0.07, 0.15, 0.25)  # of the ground part; an outline is good to about a pixel
TOUCH = Limit(0.008, 0.02, 0.04)  # of a card, overlapping the part of another that shows
COVERED = Limit(0.03, 0.06, 0.09)  # of the new card, hidden by older ones


@dataclass(frozen=True, eq=False)
class Measured:
    """A new card against the stack as it was."""

    fit: Fit
    depth: int  # its place in the stack
    on_top: Array  # where it is the top card, over the whole picture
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
        touches = frozenset(other for other, share in self.touching.items() if share > TOUCH.at)
        return Landing(key, (self.ground_on_tree or 0) < ON_TREE.at, self.under, touches, pose)

    def doubts(self, card: CardType, situation: Situation) -> list[Query]:
        """Only what would change the call is worth a question."""
        bees = max((self.touching.get(key, 0) for key in situation.active_bees), default=0)
        slid_in = situation.rule_for(card) == CardType.SNAKE
        asked = {
            Query(Topic.BEE, f"Does the {card} touch the bee card?"): fears_bees(card, situation)
            and TOUCH.near(bees),
            Query(Topic.OVERHANG, f"Does the {card}'s ground hang off the tree?"): must_hang(
                card, situation
            )
            and (self.ground_on_tree is None or ON_TREE.near(self.ground_on_tree)),
            Query(Topic.SNAKE, f"Is the {card} between two cards?"): slid_in
            and (
                self.cover_fell
                or COVERED.near(self.covered)
                or (self.under is not None and not self.has_card_below)
            ),
        }
        return [query for query, doubtful in asked.items() if doubtful]


def measure(fit: Fit, stack: Stack, changed: Array) -> Measured:
    card, owners = fit.card, stack.owners()
    whole, count = card.mask(stack.shape), len(stack.cards)
    unseen = fit.inside & ~texture.grown(fit.agrees, 2) & ~changed[fit.window]
    hidden = fit.spread(texture.opened(unseen, 5), stack.shape)
    over, overlap = (
        np.bincount(owners[part], minlength=count + 2)[2:] / CARD_AREA for part in (hidden, whole)
    )
    # A card lies over the new one if most of what they share still shows the old card.
    above = np.flatnonzero((over > 0.015) & (over > 0.3 * overlap))
    covered = float(over[above].sum())
    depth = int(above.min()) if covered > COVERED.at else count
    below = (
        np.bincount(stack.owners(stack.cards[:depth])[whole], minlength=depth + 2)[2:] / CARD_AREA
    )
    touching = {
        other.key: float(min(share, overlap[place]))
        for place, (other, share) in enumerate(zip(stack.cards, below, strict=False))
    }
    if depth < count:
        touching[stack.cards[depth].key] = float(overlap[depth])
    ground = None
    if card.art.reference.ground:
        under_ground = owners[filled(stack.shape, card.placed(card.art.reference.ground)) > 0]
        ground = float((under_ground != TABLE).sum() / max(under_ground.size, 1))
    under = stack.cards[depth].key if depth < count else None
    return Measured(
        fit,
        depth,
        whole & (owners < depth + 2),
        covered,
        ground,
        touching,
        under,
        bool(below.sum() > TOUCH.at),
    )
