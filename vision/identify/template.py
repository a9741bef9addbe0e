"""What a card looks like, kept so that it can be drawn anywhere and known again."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from treeferee.models import crops, runtime
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import masks
from treeferee.vision.decks import pictures
from treeferee.vision.decks.deck import Reference
from treeferee.vision.geometry import scaling

DISC_TURNS = 24  # the embedder forgives about 8 degrees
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
    def _turns(self) -> Array:
        width, height = crops.sides(self.corners)
        oblong = max(width, height) > OBLONG * min(width, height)
        count = DISC_TURNS if self.round else 2 if oblong else 4
        # Detections have a short side first, so a card that was taught lying down is stood up.
        first = math.pi / 2 * (count == 2 and width > height)
        return np.asarray(first + np.arange(count) * math.tau / count)

    @cached_property
    def _embeddings(self) -> Array:
        return np.array([embedding(self.pyramid, turned(self.corners, a)) for a in self._turns])

    def likeness(self, card: Array, showing: Array | None = None) -> tuple[float, float]:
        """The log-odds that a detection with this embedding is this card, and the angle by which
        to turn its frame so that it starts at the card's top left.

        `showing` weighs each of the embedding's EMBEDDER_CELLS, to leave out what covers the card.
        """
        alike = self._embeddings @ card
        if showing is not None:
            weights = np.resize(showing.ravel(), len(card))  # one map for each channel
            spreads = (np.square(self._embeddings) @ weights) * (np.square(card) @ weights)
            alike = self._embeddings @ (card * weights) / np.sqrt(spreads + 1e-9)
        best = int(alike.argmax())
        log_odds = runtime.LIKENESS_LOG_ODDS * (float(alike[best]) - runtime.STRANGER_LIKENESS)
        return log_odds, -float(self._turns[best])
