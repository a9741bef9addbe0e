"""The lid and the cards on it, as a map of what is on top where."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from treeferee.game.baobab.cards import CardType
from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.vision import masks
from treeferee.vision.decks.deck import BACK, Polygon
from treeferee.vision.detection import CIRCLE, Detection
from treeferee.vision.geometry import scaling
from treeferee.vision.identify.catalogue import Catalogue
from treeferee.vision.masks import CARD_AREA, CARD_PX
from treeferee.vision.scene.tracks import Track

TABLE, LID = 0, 1  # in a map of owners; the cards follow from 2
DEEP, SHALLOW_PART = 2, 0.04  # cards over one, and the part of it that may have fewer
_MAP_SHAPE = (9 * CARD_PX, 9 * CARD_PX)


def label_of(track: Track, catalogue: Catalogue) -> str | None:
    reference = catalogue.reference_of(track.template)
    return reference.label if reference else None


def type_of(track: Track, catalogue: Catalogue) -> CardType | None:
    """None for a card that lies face down, or that is like none of those taught."""
    reference = catalogue.reference_of(track.template)
    return CardType(reference.label) if reference and reference.label != BACK else None


class Crown:
    def __init__(
        self, lid: Track, cards: Sequence[Track], card_px: float, buried: Sequence[Track] = ()
    ) -> None:
        """`cards` are from the bottom up. Those `buried` are out of sight, where they were last."""
        self.lid, self.cards, self.card_px, self.buried = lid, list(cards), card_px, list(buried)
        scale = CARD_PX / card_px
        self._to_map = scaling(scale, lid.card.centre * scale - _MAP_SHAPE[0] / 2)
        self.owners = np.zeros(_MAP_SHAPE, np.uint8)
        for number, track in enumerate([lid, *cards], LID):
            masks.filled(_MAP_SHAPE, crops.mapped(track.outline, self._to_map), self.owners, number)

    def with_cards(self, cards: Sequence[Track]) -> "Crown":
        return Crown(self.lid, cards, self.card_px, self.buried)

    def burying(self, deep: Sequence[Track]) -> "Crown":
        cards = [track for track in self.cards if track not in deep]
        return Crown(self.lid, cards, self.card_px, [*self.buried, *deep])

    def distance(self, card: Detection) -> float:
        """From the tin's middle, in cards."""
        return math.dist(card.centre, self.lid.card.centre) / self.card_px

    def support(self, card: Detection, zoom: float = 1) -> float:
        """The share of an outline that is over the tree, or behind it."""
        owners = self._owners_within(card.centre + zoom * (card.outline - card.centre))
        return float((owners != TABLE).sum() / max(owners.size, 1))

    def is_beside(self, point: Array) -> bool:
        """Whether a card with its middle at a point would overlap the tree."""
        return bool((self._owners_within(point + (CIRCLE - 0.5) * self.card_px) != TABLE).any())

    def _owners_within(self, outline: Array) -> Array:
        points = crops.mapped(outline, self._to_map)
        window = masks.window_over(points, _MAP_SHAPE, 1)
        owners = self.owners[window]
        if not owners.size:
            return np.array([TABLE])
        return np.asarray(owners[masks.filled(owners.shape, points - masks.corner_of(window)) > 0])

    def deep_cards(self) -> list[Track]:
        """The cards that lie so deep all over that no slip of those on top would show them."""
        depths, deep = np.zeros(_MAP_SHAPE, np.uint8), []
        for track in reversed(self.cards):
            face = masks.filled(_MAP_SHAPE, crops.mapped(track.outline, self._to_map)).view(bool)
            if np.count_nonzero(depths[face] < DEEP) < SHALLOW_PART * CARD_AREA:
                deep.append(track)
            depths += face
        return deep

    def owners_under(self, track: Track, part: Polygon | None = None) -> Array:
        """What is on top at each pixel of a card, or of a part given in card coordinates."""
        to_table = crops.card_to_picture(track.card.corners)
        return self._owners_within(track.outline if part is None else crops.mapped(part, to_table))

    def overlaps(self, track: Track) -> Array:
        """In cards, how much of the table, the lid and each card shows within a card's outline."""
        return np.bincount(self.owners_under(track), minlength=len(self.cards) + 2) / CARD_AREA

    def showing(self, track: Track, part: Polygon | None = None) -> float:
        """The share of one of the cards, or of a part of it, that is uncovered."""
        owners = self.owners_under(track, part)
        return float((owners == self.cards.index(track) + 2).sum() / max(owners.size, 1))

    def bees_showing(
        self, catalogue: Catalogue, keys: Mapping[Detection, int], share: float
    ) -> frozenset[int]:
        """The keys of the cards on which a share of a bee shows. `keys` is by where they lie."""
        return frozenset(
            keys[track.card]
            for track in self.cards
            if (reference := catalogue.reference_of(track.template))
            and any(self.showing(track, bee) >= share for bee in reference.bees)
        )
