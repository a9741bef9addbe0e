"""What has changed at the tree since its last clear view. All here is in the arena's pixels."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from treeferee.models.crops import Array
from treeferee.models.crown_maps import CELL_PX, CrownMaps
from treeferee.vision import masks
from treeferee.vision.baobab.judges import Subject
from treeferee.vision.baobab.pushes import Push
from treeferee.vision.baobab.tin import ARENA_PX, Setting
from treeferee.vision.detection import Detection
from treeferee.vision.masks import CARD_AREA, CARD_PX
from treeferee.vision.motion import camera

CELLS = ARENA_PX // CELL_PX
MIDDLES = np.moveaxis((np.indices((CELLS, CELLS), np.float32)[::-1] + 0.5) * CELL_PX - 0.5, 0, -1)
TIN = np.full(2, ARENA_PX / 2)
UNDER_AN_ARM = 0.1  # of a card's area: with more of the tree hidden, a view is not clear
LID_SHOWS = 0.55  # of its middle. The smallest lid fills 0.75, and up to 0.4 is imagined on a box
FURTHEST_CARDS = 2.9  # from the tin, as a rule, for a card that has fallen
HEAP = 3.5  # cards, from which they hide each other
CHANGED = 0.3  # as the crown maps measure it
OVER_THE_LID, NARROW_CROWN = 1.0, 2.0  # cards from the tin
ONE_CARD, ONE_PILE = 0.45, 0.75  # in cards from a middle, within which the maps speak of it
WORTH_JUDGING = 0.05  # of a card, in a map that adds up to cards


def cards_in(shares: Array) -> float:
    """The area of a map."""
    return float(shares.sum()) * CELL_PX**2 / CARD_AREA


def near(place: Array, cards: float) -> Array:
    across, down = (MIDDLES[0, :, 0] - np.reshape(place, (2, 1))) ** 2
    return np.asarray(down[:, None] + across < (cards * CARD_PX) ** 2)


def enlarged(shares: Array) -> Array:
    return cv2.resize(shares.astype(np.float32), (ARENA_PX, ARENA_PX))


def peaks(numbers: Array, reach: float = ONE_CARD) -> Iterator[Array]:
    """Splits a map that adds up to cards into one for each card, the plainest first."""
    left = numbers.copy()
    while True:
        middle = MIDDLES.reshape(-1, 2)[cv2.blur(left, (3, 3)).argmax()]
        part = left * near(middle, reach)
        if part.sum() < WORTH_JUDGING:
            return
        left -= part
        yield part


def in_hand_by(maps: CrownMaps) -> Array:
    """The arms, with any card off the tree that fingers touch."""
    arms = maps.arm > 0.5
    touched = masks.grown(arms, CARD_PX / CELL_PX) & (maps.arm + maps.lying > 0.5)
    return masks.connected_to(touched, arms)


@dataclass(frozen=True, eq=False)
class Change:
    since_s: float
    time_s: float
    after: Array
    maps: CrownMaps
    hidden: Array  # the cells under an arm, or on the move
    boxes: tuple[Detection, ...] = ()  # the detector's, of the whole arena, if cards have fallen
    is_settled: bool = True  # the cards that are new have come to rest
    has_vanished: bool = False  # the crown is gone, and neither its cards nor the lid show
    push: Push | None = None  # of the tree, which the arena has followed since the last view

    @cached_property
    def is_covered(self) -> bool:
        """Even a bare lid counts as tree, so with little of that something stands in the way."""
        shows = float(np.mean((self.maps.tree + self.maps.arm)[near(TIN, ONE_PILE)]))
        return shows < LID_SHOWS or self.has_vanished

    @cached_property
    def is_clear(self) -> bool:
        """A hand may rest at the edge of a wide crown for a whole game, away from the move."""
        arms = masks.grown(self.crown, 1) & self.in_hand & (self.maps.changed > CHANGED)
        new = self.maps.new > 0.5
        reach = OVER_THE_LID if cards_in(new) > 0.5 else NARROW_CROWN
        if min(self.maps.gone.sum(), self.maps.dropped.sum()) > HEAP:
            return self.is_settled and not self.is_covered  # hands will be at it for long
        over_the_move = arms & (near(TIN, reach) | masks.grown(new, 2))
        return self.is_settled and not self.is_covered and cards_in(over_the_move) < UNDER_AN_ARM

    @cached_property
    def crown(self) -> Array:
        """Where the tree is or was."""
        either = np.maximum(self.maps.tree, self.maps.footprint) > 0.5
        return masks.connected_to(either, near(TIN, ONE_PILE))

    @cached_property
    def in_hand(self) -> Array:
        return in_hand_by(self.maps)

    @cached_property
    def contrast(self) -> Array:
        return camera.grey_contrast(self.after)

    @cached_property
    def vacated(self) -> Array:
        """Where the tree was, and is no more."""
        return np.asarray((self.maps.footprint - self.maps.tree > 0.6) & self.crown & ~self.hidden)

    @cached_property
    def grown(self) -> Array:
        return np.asarray(self.maps.tree - self.maps.footprint > 0.6)

    def about(self, card: Detection, setting: Setting) -> Subject:
        """For a question to a judge, about a card in this view."""
        return Subject(self.since_s, self.time_s, card.carried(setting.from_arena))
