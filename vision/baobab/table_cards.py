"""The cards on the table round the tin: piles, and loose cards waiting to be gathered."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from treeferee.game.baobab.cards import CardType
from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.vision import texture
from treeferee.vision.baobab import search
from treeferee.vision.baobab.cards import Art, Lying
from treeferee.vision.motion.steady import CARD_AREA, CARD_PX, View

SAME_SPOT = 0.55 * CARD_PX  # a card this near a pile's middle is on that pile
SLIVER = 0.09  # of a card: unexplained green of this size is part of one more card
REMEMBERED = 24  # cards on the table: enough for the tops of all piles, and a fall
LET_GO_S = 1.2  # no second card reaches a pile this soon
UNCOVERED = 0.88  # of a card must show, or fingers may still hold it
FLAT = 1.1  # a card that looks larger than this is held up
DISTINCT_GREEN = 0.2  # the least colour difference at which green tells a card from the table


@dataclass(frozen=True, eq=False)
class Arrival:
    """A card newly seen on the table."""

    centre: Array
    card: Lying | None = None  # None if it is too plain or too hidden to recognise

    @property
    def type(self) -> CardType | None:
        return self.card.art.type if self.card else None


@dataclass(eq=False)
class Spot:
    centre: Array
    loose: bool = False  # fallen or missed, and already paid for
    face_up: bool = False


class Around:
    def __init__(self, piles: Sequence[Array]) -> None:
        self.spots = [Spot(centre) for centre in piles]
        self._known: list[Lying] = []
        self._latest: list[tuple[float, Lying]] = []
        self.carrying = False  # someone has picked up cards that are already paid for

    def move(self, homography: Array) -> None:
        for spot in self.spots:
            spot.centre = crops.mapped([spot.centre], homography)[0]
        self._known = [card.moved(homography) for card in self._known]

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

    def remember(self, arrivals: Sequence[Arrival], time_s: float) -> None:
        self._latest = [(time_s, a.card) for a in arrivals if a.card] or self._latest
        self._known = [*self._known, *(a.card for a in arrivals if a.card)][-REMEMBERED:]

    def has_just_seen(self, card: Lying, time_s: float) -> bool:
        """Whether a card is the one last seen arriving, which was not yet let go of then."""
        return any(
            time_s - at_s < LET_GO_S
            and last.art is card.art
            and math.dist(last.centre, card.centre) < SAME_SPOT
            for at_s, last in self._latest
        )

    def knows(self, card: Lying) -> bool:
        """Whether a card lay just so before, and has only come out from under something."""
        tops = (top for top in self._known if top.art is card.art)
        return any(np.abs(top.outline - card.outline).max() < 0.06 * CARD_PX for top in tops)

    def emptied(self, view: View, green: Array, tree: Array) -> list[Spot]:
        """The spots from which the cards have gone."""
        emptied = []
        for spot in self.spots:
            shown = self.mask(tree.shape, [spot], 0.42) & ~tree
            left = texture.area(shown & view.changed & ~green)
            if (
                left > max(0.3 * texture.area(shown), 0.02 * CARD_AREA)
                and not (shown & view.arms).any()
            ):
                emptied.append(spot)
        return emptied

    def put_down(self, arrival: Arrival) -> None:
        """Record a card that joins or starts a pile."""
        pile = self.pile_at(arrival.centre)
        if pile is None:
            self.spots.append(Spot(arrival.centre, face_up=arrival.type is not None))
        else:
            pile.centre = (2 * pile.centre + arrival.centre) / 3


def leaf_coloured(view: View, green: Array) -> Array:
    """Where the picture is nearer the cards' green than the table's own colour."""
    table = np.median(view.texture.colour[::8, ::8].reshape(-1, 2), axis=0)
    towards = green - table
    if np.linalg.norm(towards) < DISTINCT_GREEN:
        return np.zeros(view.changed.shape, bool)
    axes = np.array([towards, towards[::-1] * (1, -1)]) / (towards @ towards)
    along, aside = cv2.split(cv2.transform(view.texture.colour, np.c_[axes, -axes @ table]))
    return np.asarray((along > 0.4) & (np.abs(aside) < 0.7 * along))


def unread_cards(leftover: Array) -> list[Arrival]:
    """Count by area the cards on the table that were too plain or too hidden to recognise."""
    _, _, stats, centres = cv2.connectedComponentsWithStats(
        texture.opened(leftover, 7).astype(np.uint8)
    )
    return [
        Arrival(centre)
        for centre, area in zip(centres[1:], stats[1:, cv2.CC_STAT_AREA] / CARD_AREA, strict=True)
        if area > SLIVER
        for _ in range(max(1, math.ceil(area - 0.3)))
    ]


def freed_from_arms(view: View, arts: Sequence[Art]) -> View:
    """Give back to the table the cards that lie flat and whole beside a resting hand."""
    if not view.beside_arms.any():
        return view
    green = view.beside_arms & leaf_coloured(view, np.median([art.colour for art in arts], axis=0))
    if texture.area(green) < 0.4 * CARD_AREA:
        return view
    free, where = np.zeros_like(green), view.beside_arms & texture.grown(green, 0.2 * CARD_PX)
    for seen in search.sightings(arts, view, where, np.ones_like(green)):
        if (
            seen.fit.agrees.sum() > UNCOVERED * seen.fit.inside.sum()
            and seen.fit.card.size_px < FLAT * CARD_PX
        ):
            free |= texture.grown(seen.fit.card.mask(free.shape), 4)
    return replace(view, changed=view.changed | (view.beside_arms & free), arms=view.arms & ~free)
