"""The cards that are on the tree: where each lies in the arena, and on which others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from treeferee.game.baobab.snapshot import Snapshot
from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.models.crown_maps import CELL_PX
from treeferee.vision import masks
from treeferee.vision.baobab import faces
from treeferee.vision.baobab.change import Change
from treeferee.vision.baobab.faces import Fit
from treeferee.vision.baobab.judges import Subject
from treeferee.vision.baobab.tin import ARENA_PX
from treeferee.vision.decks.deck import Polygon
from treeferee.vision.detection import Detection
from treeferee.vision.identify.catalogue import Catalogue

SHAPE = (ARENA_PX, ARENA_PX)
SHOWS = 0.1  # of a card: with less, it cannot be followed by itself
UNMOVED_PX = 0.7
RIM_PX = 2  # of a card is not counted as touching, since neither outline is exact


@dataclass(eq=False)
class TreeCard:
    key: int  # as the game knows it
    reference: int  # which of the catalogue's pictures it shows
    card: Detection
    fit: float = 1  # how well that picture agreed with it when it was last looked for
    bee: float | None = None  # the same for the plainest of its bees
    is_wrong: bool = False  # it has been paid for, and is to be taken back
    landing: Subject | None = None  # when and where it was played, if that was seen
    earlier: Detection | None = None  # where it lay in the view before the last


class Tree:
    def __init__(self, catalogue: Catalogue, cards: Sequence[TreeCard] = ()) -> None:
        self.catalogue, self.cards = catalogue, list(cards)  # from the bottom up
        self.lost: list[TreeCard] = []  # they cannot be found, and have not been counted as fallen

    def label_of(self, one: TreeCard) -> str:
        return self.catalogue.references[one.reference].label

    def mask_of(self, one: TreeCard, part: Polygon | None = None) -> Array:
        """Of a card, or of a part of it."""
        shape = self.catalogue.references[one.reference].outline if part is None else part
        points = crops.mapped(shape, crops.card_to_picture(one.card.corners))
        return masks.filled(SHAPE, points).view(bool)

    def owners(self, without: TreeCard | None = None) -> Array:
        """The place in `cards` of the one that is on top at each pixel, from 1."""
        owners = np.zeros(SHAPE, np.uint8)
        for place, one in enumerate(self.cards, 1):
            outline = self.catalogue.templates[one.reference].outline_at(one.card.corners)
            if one is not without:
                masks.filled(SHAPE, outline, owners, place)
        return owners

    def showing(self) -> dict[TreeCard, float]:
        """The share of each card that no other covers."""
        areas = np.bincount(self.owners().ravel(), minlength=len(self.cards) + 1)[1:]
        return {
            one: min(area / max(cv2.contourArea(one.card.outline.astype(np.float32)), 1), 1)
            for one, area in zip(self.cards, areas.tolist(), strict=True)
        }

    def agree_with(self, game: Snapshot) -> None:
        wrong = {card.key for card in game.stack if card.illegal}
        for one in self.cards:
            one.is_wrong = one.key in wrong

    def slide_under(self, one: TreeCard, key: int | None) -> None:
        """Put a card just under the one with a key, if there is one."""
        keys = [other.key for other in self.cards]
        if key in keys:
            self.cards.remove(one)
            self.cards.insert(keys.index(key), one)

    def follow(self, change: Change) -> None:
        """Move each card as what shows of it has moved. Hidden ones go with the whole crown."""
        kept = change.maps.tree - change.maps.new > 0.5
        middles = np.s_[CELL_PX // 2 :: CELL_PX]
        owners, flow = self.owners()[middles, middles][kept], change.maps.flow[kept]
        if not len(flow):
            return
        usual, areas = np.median(flow, 0), np.bincount(owners, minlength=len(self.cards) + 1)
        for place, one in enumerate(self.cards, 1):
            shows = CELL_PX**2 * areas[place] > SHOWS * masks.CARD_AREA
            shift, one.earlier = np.median(flow[owners == place], 0) if shows else usual, one.card
            if np.hypot(*shift) > UNMOVED_PX:
                one.card = replace(one.card, corners=one.card.corners - shift)

    def agreement(self, one: TreeCard, place: Detection, picture: Array, where: Array) -> float:
        """The correlation of a card's pattern with a picture within a mask, if it lies just so."""
        template = self.catalogue.templates[one.reference]
        ((pattern, _),) = faces.agreements(template, place, picture, [where])
        return pattern

    def look_for(self, one: TreeCard, change: Change, where: Array) -> Fit:
        """Near where it lay, going by the pixels within a mask."""
        template, rough = self.catalogue.templates[one.reference], Fit(one.reference, one.card, 0)
        return faces.lined_up(template, rough, change.after, change.contrast, where)

    def remove(self, cards: Sequence[TreeCard]) -> None:
        self.cards = [one for one in self.cards if one not in cards]
        self.lost = [one for one in self.lost if one not in cards]

    def bury(self, one: TreeCard) -> None:
        """It is not where it lay, so it hides no other card."""
        self.cards.remove(one)
        self.lost.append(one)

    def shed(self, count: int) -> list[TreeCard]:
        """Take off the cards that are likeliest to have fallen: those that were lost last, and then
        the ones that are most hidden."""
        if count <= 0:
            return []
        showing = self.showing()
        fallen = [*reversed(self.lost), *sorted(self.cards, key=showing.__getitem__)][:count]
        self.remove(fallen)
        return fallen
