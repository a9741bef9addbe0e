"""The true geometry of a simulated tree, and places on it that are clearly right or wrong."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from treeferee.datasets.art import paint
from treeferee.datasets.art.baobab import CardArt
from treeferee.datasets.art.paint import Array, Rng
from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Landing
from treeferee.game.baobab.placing import Situation, fears_bees, must_hang

RAISED = 1.16  # how much larger the tree looks than the table
LID_WIDTH = 1.7
_PX, _SIDE = 30, 270  # pixels to a card, and across the map
_CARD_AREA = 0.75 * (RAISED * _PX) ** 2


@dataclass(frozen=True, eq=False)
class Placed:
    """A card's place, from the middle of the lid."""

    key: int
    type: CardType
    art: CardArt
    centre: Array
    angle: float
    width: float = RAISED

    def mask(self, polygon: Array | None = None) -> Array:
        points = paint.turned(self.art.outline if polygon is None else polygon, self.angle)
        pixels = (points * self.width + self.centre) * _PX + _SIDE / 2
        return np.asarray(
            cv2.fillPoly(
                np.zeros((_SIDE, _SIDE), np.uint8), [pixels.round().astype(np.int32)], (1,)
            )
            > 0
        )


def _share(mask: Array) -> float:
    return np.count_nonzero(mask) / _CARD_AREA


def _grown(mask: Array) -> Array:
    return cv2.dilate(mask.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0


class Crown:
    def __init__(self) -> None:
        self.cards: list[Placed] = []

    def owners(self, cards: list[Placed] | None = None) -> Array:
        """The key of the top card at each point; -1 for the lid and -2 for the table."""
        owners = np.full((_SIDE, _SIDE), -2, np.int16)
        cv2.circle(owners, (_SIDE // 2, _SIDE // 2), round(LID_WIDTH / 2 * _PX), (-1,), -1)
        for card in self.cards if cards is None else cards:
            owners[card.mask()] = card.key
        return owners

    def showing(self) -> dict[int, float]:
        owners = self.owners()
        return {card.key: _share(owners == card.key) for card in self.cards}

    def bees_showing(self, owners: Array | None = None) -> dict[int, float]:
        """For each bee card, how much shows of its most visible bee."""
        owners = self.owners() if owners is None else owners
        return {
            card.key: max(
                float((owners[card.mask(bee)] == card.key).mean()) for bee in card.art.bees
            )
            for card in self.cards
            if card.art.bees
        }

    def find_place(
        self, rng: Rng, card: Placed, situation: Situation, fault: str | None
    ) -> tuple[Placed, Landing] | None:
        """A place that is clearly legal, or clearly has the named fault and no other."""
        owners = self.owners()
        hangs = must_hang(card.type, situation) and fault != "overhang"
        slid = situation.rule_for(card.type) == CardType.SNAKE and fault != "snake"
        bees = np.isin(owners, list(situation.active_bees))
        under_bees = [
            other.mask() for other in self.cards if other.key in situation.active_bees and slid
        ]
        for _ in range(150):
            heading = rng.uniform(0, math.tau)
            centre = paint.turned(
                [(0, rng.uniform(0.4, 2.1) if hangs else rng.uniform(0, 1.2))], heading
            )[0]
            trial = replace(
                card,
                centre=centre,
                angle=heading + rng.normal(0, 0.25) if hangs else rng.uniform(0, 7),
            )
            mask = trial.mask()
            ground = trial.mask(card.art.ground) & mask
            on_tree = (_grown(ground) & (owners > -2)).sum() / max(ground.sum(), 1)
            if (
                _share(mask & (owners > -2)) < 0.3
                or (hangs and on_tree)
                or (fault == "overhang" and on_tree < 0.6)
            ):
                continue
            if fault == "bee" and _share(mask & bees) < 0.1:
                continue
            if (
                fault != "bee"
                and fears_bees(card.type, situation)
                and any((_grown(mask) & bee).any() for bee in (bees, *under_bees))
            ):
                continue
            depth = self._depth(rng, mask) if slid else len(self.cards)
            if depth is None or not self._bees_are_clear(
                [*self.cards[:depth], trial, *self.cards[depth:]]
            ):
                continue
            under = self.cards[depth].key if slid else None
            return trial, Landing(
                card.key, fault != "overhang", under, frozenset(np.unique(owners[mask]).tolist())
            )
        return None

    def _bees_are_clear(self, cards: list[Placed]) -> bool:
        return not any(
            0.08 < share < 0.6 for share in self.bees_showing(self.owners(cards)).values()
        )

    def _depth(self, rng: Rng, mask: Array) -> int | None:
        """Where a card can slide in between two others and still be seen."""
        overlaps = [
            place for place, other in enumerate(self.cards) if _share(other.mask() & mask) > 0.12
        ]
        if len(overlaps) < 2:
            return None
        depth = paint.pick(rng, overlaps[1:])
        hidden = _share(mask & (self.owners(self.cards[depth:]) >= 0))
        return depth if 0.15 < hidden < 0.6 else None

    def landing_spots(self, rng: Rng, fallen: list[Placed]) -> list[Array]:
        """Places on the table where over a third of each card shows."""
        hidden, spots = self.owners() > -2, []
        for card in reversed(fallen):
            for attempt in range(200):
                heading = math.atan2(*card.centre[::-1]) + rng.normal(0, 0.4 + attempt / 50)
                spot = paint.turned([(rng.uniform(1.4, 2.9), 0)], heading)[0]
                mask = replace(card, centre=spot, width=1).mask()
                if (mask & ~hidden).sum() > 0.4 * mask.sum():
                    break
            hidden |= mask
            spots.append(spot)
        return spots[::-1]
