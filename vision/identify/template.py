"""What a card looks like, kept so that it can be drawn anywhere and known again."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np

from treeferee.models import crops, runtime
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import masks
from treeferee.vision.decks import pictures
from treeferee.vision.decks.deck import Reference
from treeferee.vision.geometry import scaling

DISC_TURNS = 24  # the embedder forgives about 8 degrees
KEPT = 160  # templates, so that a table can be read afresh at once even with a whole deck
SHARPNESS = 1.2  # of the working scale, at which a template is kept
OBLONG = 1.25  # with sides in a greater ratio, a card is not mistaken for one lying across


def turned(corners: Array, angle: float) -> Array:
    """The frame of the same disc or square, turned clockwise within the card's own plane."""
    cos, sin = math.cos(angle), math.sin(angle)
    square = (crops.UNIT - 0.5) @ np.array([[cos, sin], [-sin, cos]]) + 0.5
    return crops.mapped(square, crops.card_to_picture(corners))


def embedding(pyramid: Pyramid, corners: Array) -> Array:
    return runtime.networks().embed(pyramid.crop(corners, crops.EMBEDDER_WH))


@dataclass(frozen=True, eq=False)
class Template:
    """A taught card's face."""

    pyramid: Pyramid  # a picture of the card with a margin round it
    corners: Array  # where the card's frame is in that picture
    outline: Array  # in card coordinates
    round: bool

    @classmethod
    @lru_cache(maxsize=KEPT)
    def taught(cls, reference: Reference, *, round_card: bool) -> "Template":
        pyramid, corners = pictures.opened(reference)
        return cls(pyramid, corners, np.array(reference.outline, np.float32), round_card)

    @cached_property
    def _working(self) -> tuple[Array, Array]:
        """The picture, no larger than drawing needs, and the homography from card coordinates."""
        scale = SHARPNESS * masks.CARD_PX / math.sqrt(cv2.contourArea(self.corners))
        to_picture = crops.card_to_picture(self.corners)
        if scale >= 1:
            return self.pyramid.picture, to_picture
        small = self.pyramid.scaled(scale)
        resized = scaling(np.divide(small.shape[1::-1], self.pyramid.picture.shape[1::-1]))
        return small, resized @ to_picture

    def outline_at(self, corners: Array) -> Array:
        return crops.mapped(self.outline, crops.card_to_picture(corners))

    def drawn(self, corners: Array, shape: tuple[int, ...]) -> tuple[Array, Array]:
        """The card as it would look with its frame at `corners`, and the mask of what is known."""
        picture, to_picture = self._working
        matrix, size = crops.card_to_picture(corners) @ np.linalg.inv(to_picture), shape[1::-1]
        drawing = cv2.warpPerspective(picture, matrix, size, borderMode=cv2.BORDER_REPLICATE)
        return drawing, masks.filled(shape, self.outline_at(corners)).view(bool)

    @cached_property
    def turns(self) -> Array:
        width, height = crops.sides(self.corners)
        oblong = max(width, height) > OBLONG * min(width, height)
        count = DISC_TURNS if self.round else 2 if oblong else 4
        # Detections have a short side first, so a card that was taught lying down is stood up.
        first = math.pi / 2 * (count == 2 and width > height)
        return np.asarray(first + np.arange(count) * math.tau / count)

    @cached_property
    def embeddings(self) -> Array:
        """A crop is square, so one serves for each quarter turn."""
        quarters = min(len(self.turns), 4)
        first = (turned(self.corners, a) for a in self.turns[: len(self.turns) // quarters])
        cut = [self.pyramid.crop(corners, crops.EMBEDDER_WH) for corners in first]
        each = (np.rot90(crop, turn) for turn in range(0, 4, 4 // quarters) for crop in cut)
        return np.array([runtime.networks().embed(np.ascontiguousarray(crop)) for crop in each])


class Views:
    """What the embedder sees in some templates, at each of their turns."""

    def __init__(self, templates: Sequence[Template]) -> None:
        most = max(len(one.turns) for one in templates)
        repeats = [np.arange(most) % len(one.turns) for one in templates]
        both = list(zip(templates, repeats, strict=True))
        self._turns = np.array([one.turns[chosen] for one, chosen in both])
        self._vectors = np.vstack([one.embeddings[chosen] for one, chosen in both])
        cells = math.prod(crops.EMBEDDER_CELLS)  # a vector has one map of them for each channel
        self._energies = np.square(self._vectors).reshape(len(self._vectors), -1, cells).sum(1)

    def likenesses(self, card: Array, showing: Array | None = None) -> tuple[Array, Array]:
        """For each template, the log-odds that a detection with this embedding is that card, and
        the angle by which to turn its frame so that it starts at the card's top left.

        `showing` weighs each of the embedding's EMBEDDER_CELLS, to leave out what covers the card.
        """
        if showing is None:
            alike = self._vectors @ card
        else:
            weighed = card * np.resize(showing.ravel(), len(card)).astype(np.float32)
            spreads = (self._energies @ showing.ravel()) * (card @ weighed)
            alike = self._vectors @ weighed / np.sqrt(spreads + 1e-9)
        alike = alike.reshape(self._turns.shape).astype(float)
        log_odds = runtime.LIKENESS_LOG_ODDS * (alike.max(1) - runtime.STRANGER_LIKENESS)
        return log_odds, -self._turns[np.arange(len(alike)), alike.argmax(1)]
