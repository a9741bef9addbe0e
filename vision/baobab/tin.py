"""Finds the tree, and how large a card is beside it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from treeferee.models import crops, crown_maps, detecting, runtime
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import geometry, masks
from treeferee.vision.detection import Detection

LID_CARDS = (1.3, 2.8)  # the lid's width in cards, as the camera sees it
SMALLEST_TREE = LID_CARDS[0] ** 2  # in cards' areas
USUAL_LID_CARDS = 1.7  # assumed when no draw pile is in the picture, or the lid is hidden
CROWN_CARDS = 2.3  # from the highest card of a crown to the furthest
WIDEST_SPREAD = 1.8  # of the piles' sizes, that a slant explains
LEVEL = 8  # in square cards: how much the camera is taken to look straight down, until piles tell
MIN_SCORE = 0.3
SIDES_PX = (384, 544, 768)  # of the picture, in the passes that look for the lid
ARENA_PX = crown_maps.SIDE_PX  # the tree and where its cards fall, at the working scale


@dataclass(eq=False)
class Setting:
    """Where the game is, in the table's pixels."""

    lid: Detection
    card_px: float
    piles: list[Detection]

    def card_px_at(self, place: Array) -> float:
        """At a slant, cards look larger on one side of the table."""
        return _size_at(place, self.piles) if self.piles else self.card_px

    @property
    def to_arena(self) -> Array:
        """The homography to the square round the tree in which moves are looked at."""
        scale = masks.CARD_PX / self.card_px
        return geometry.scaling(scale, self.lid.centre * scale - ARENA_PX / 2)

    @property
    def from_arena(self) -> Array:
        return np.linalg.inv(self.to_arena)

    def follow_the_tin(self, middle: Array) -> None:
        """To a place in the arena, which has that at its middle from now on."""
        self.lid = _disc(crops.mapped([middle], self.from_arena)[0], self.lid.size_px)

    def arena_in(self, picture: Array, to_picture: Array) -> Array:
        """`to_picture` is the homography from the table's pixels."""
        corners = crops.mapped(crops.UNIT * ARENA_PX - 0.5, to_picture @ self.from_arena)
        window = masks.window_over(corners, picture.shape, 4)
        part = Pyramid(picture[window])
        return part.crop(corners - masks.corner_of(window), (ARENA_PX, ARENA_PX))

    def distance(self, card: Detection) -> float:
        """From the tin's middle, in cards."""
        return math.dist(card.centre, self.lid.centre) / self.card_px


def _size_at(place: Array, piles: Sequence[Detection]) -> float:
    """Of a card at a place, by a gentle slope through the sizes of some that lie elsewhere."""
    usual = float(np.median([pile.size_px for pile in piles]))
    alike = [one for one in piles if 1 / WIDEST_SPREAD < one.size_px / usual < WIDEST_SPREAD]
    if not alike:
        return usual
    rows = np.array([(1, *(pile.centre - place) / usual) for pile in alike])
    logs = np.log([pile.size_px for pile in alike])
    return math.exp(np.linalg.solve(rows.T @ rows + np.diag([0, LEVEL, LEVEL]), rows.T @ logs)[0])


def _disc(middle: Array, width_px: float) -> Detection:
    return Detection((middle + (crops.UNIT - 0.5) * width_px).astype(np.float32), round=True)


def _round_things(pyramid: Pyramid) -> Iterator[tuple[Detection, bool]]:
    """Each with whether the detector takes it for a tin."""
    for scale in np.divide(SIDES_PX, max(pyramid.picture.shape)).tolist():
        for find in detecting.finds_in(pyramid.scaled(scale), MIN_SCORE / 2)[0]:
            if find.kind != runtime.CARD:
                thing = Detection(find.corners, round=True, confidence=find.score)
                yield thing.carried(geometry.scaling(1 / scale)), find.kind == runtime.TIN


def holds_a_card_or_lid(part: Array, arena: Array) -> bool:
    """By the detector, since the crown network may imagine a lid on a sheet over the tree."""
    finds = detecting.finds_in(arena, MIN_SCORE)[0]
    return any(masks.share(part, masks.filled(part.shape, one.corners) > 0) > 0.5 for one in finds)


def _by_lid(pyramid: Pyramid, cards: Sequence[Detection]) -> Setting | None:
    """`cards` are all that are found in the picture, which may include the lid."""
    ranked, size_wh = [], np.array(pyramid.picture.shape[1::-1])
    for lid, is_a_tin in _round_things(pyramid):
        piles = [card for card in cards if math.dist(card.centre, lid.centre) > lid.size_px]
        card_px = _size_at(lid.centre, piles) if piles else lid.size_px / USUAL_LID_CARDS
        # A lid of unknown design may pass for a round card, and then only its size tells.
        trust = 1 if is_a_tin else 0.7 * bool(piles)
        if (1 if is_a_tin else LID_CARDS[0]) < lid.size_px / card_px < LID_CARDS[1]:
            central = 1.1 - np.abs(2 * lid.centre / size_wh - 1).max()
            setting = Setting(_disc(lid.centre, lid.size_px), card_px, piles)
            ranked.append((lid.confidence * trust * central, setting))
    score, best = max(ranked, key=lambda entry: entry[0], default=(0, None))
    return best if score >= MIN_SCORE else None


def _by_crown(pyramid: Pyramid, cards: Sequence[Detection]) -> Setting | None:
    """With the lid hidden, the crown is the heap of cards nearest the middle of the picture."""
    if not cards:
        return None
    middle = np.divide(pyramid.picture.shape[1::-1], 2)
    top = min(cards, key=lambda card: math.dist(card.centre, middle) / card.confidence)
    piles = [c for c in cards if math.dist(c.centre, top.centre) > CROWN_CARDS * top.size_px]
    card_px = _size_at(top.centre, piles) if piles else top.size_px / crown_maps.USUAL_SIZE
    setting = Setting(_disc(top.centre, USUAL_LID_CARDS * card_px), card_px, piles)
    arena = setting.arena_in(pyramid.picture, np.eye(3))
    cells = np.argwhere(crown_maps.maps_of(arena, arena).tree > 0.5)
    if len(cells) * crown_maps.CELL_PX**2 < SMALLEST_TREE * masks.CARD_AREA:
        return None
    # What holds a crown up is under its middle.
    under = crops.mapped([(cells.mean(0)[::-1] + 0.5) * crown_maps.CELL_PX], setting.from_arena)
    return Setting(_disc(under[0], USUAL_LID_CARDS * card_px), card_px, piles)


def find_setting(
    pyramid: Pyramid, cards: Sequence[Detection], *, is_crowned: bool
) -> Setting | None:
    """If cards are known to lie on the tree, a lid that is not under them is some other thing."""
    by_lid = _by_lid(pyramid, cards)
    by_crown = _by_crown(pyramid, cards) if is_crowned or not by_lid else None
    if by_lid and by_crown and by_crown.distance(by_lid.lid) > USUAL_LID_CARDS:
        return by_crown
    return by_lid or by_crown
