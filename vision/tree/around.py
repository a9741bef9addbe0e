"""The cards on the table round the tin: piles, and loose cards waiting to be gathered."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from treeferee.game.baobab.cards import CardType
from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.vision.video import texture
from treeferee.vision.video.steady import CARD_AREA, CARD_PX, View

SAME_SPOT = 0.55 * CARD_PX  # a card this near a pile's middle is on that pile
SLIVER = 0.09  # of a card: unexplained green of this size is part of one more card
DISTINCT_GREEN = 0.2  # the least colour difference at which green tells a card from the table


@dataclass(frozen=True, eq=False)
class Arrival:
    """A card newly seen on the table."""

    centre: Array
    type: CardType | None  # None if face down, or too hidden to tell


@dataclass(eq=False)
class Spot:
    centre: Array
    loose: bool = False  # fallen or missed, and already paid for
    face_up: bool = False


class Around:
    def __init__(self, piles: Sequence[Array]) -> None:
        self.spots = [Spot(centre) for centre in piles]
        self.carrying = False  # someone has picked up cards that are already paid for

    def move(self, homography: Array) -> None:
        for spot in self.spots:
            spot.centre = crops.mapped([spot.centre], homography)[0]

    def mask(
        self, shape: tuple[int, ...], spots: Sequence[Spot] | None = None, reach: float = 0.62
    ) -> Array:
        mask = np.zeros(shape[:2], np.uint8)
        for spot in self.spots if spots is None else spots:
            cv2.circle(
                mask, spot.centre.round().astype(int).tolist(), round(reach * CARD_PX), (1,), -1
            )
        return mask > 0

    def pile_at(self, centre: Array) -> Spot | None:
        near = (
            spot
            for spot in self.spots
            if not spot.loose and math.dist(spot.centre, centre) < SAME_SPOT
        )
        return min(near, key=lambda spot: math.dist(spot.centre, centre), default=None)

    def emptied(self, view: View, green: Array, tree: Array) -> list[Spot]:
        """The spots from which the cards have gone."""
        emptied = []
        for spot in self.spots:
            shown = self.mask(tree.shape, [spot], 0.42) & ~tree
            left = shown & view.changed & ~green
            if not (shown & view.arms).any() and left.sum() > max(
                0.3 * shown.sum(), 0.02 * CARD_AREA
            ):
                emptied.append(spot)
        return emptied

    def put_down(self, arrival: Arrival) -> None:
        """Record a card that joins or starts a pile."""
        pile = self.pile_at(arrival.centre)
        if pile is None:
            self.spots.append(Spot(arrival.centre, face_up=arrival.type is not None))
        else:
            pile.centre = arrival.centre


def leaf_coloured(view: View, green: Array) -> Array:
    """Where the picture is nearer the cards' green than the table's own colour."""
    table = np.median(view.texture.colour[::8, ::8].reshape(-1, 2), axis=0)
    towards = green - table
    if np.linalg.norm(towards) < DISTINCT_GREEN:
        return np.zeros(view.changed.shape, bool)
    return np.asarray((view.texture.colour - table) @ (towards / (towards @ towards)) > 0.4)


def unread_cards(leftover: Array) -> list[Arrival]:
    """Count by area the cards on the table that were too plain or too hidden to recognise."""
    _, _, stats, centres = cv2.connectedComponentsWithStats(
        texture.opened(leftover, 7).astype(np.uint8)
    )
    return [
        Arrival(centre, None)
        for centre, area in zip(centres[1:], stats[1:, cv2.CC_STAT_AREA] / CARD_AREA, strict=True)
        if area > SLIVER
        for _ in range(max(1, math.ceil(area - 0.3)))
    ]
