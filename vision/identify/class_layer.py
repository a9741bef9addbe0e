"""A taught deck's types as the detector's last layer, so that its own pass names each card."""

import cv2
import numpy as np

from treeferee.models import detecting
from treeferee.models.crops import Array
from treeferee.vision.decks import pictures
from treeferee.vision.decks.deck import Deck, Reference
from treeferee.vision.detection import Detection

VIEWS = 24  # of each picture, each at its own angle and size and in its own light
SIDE_PX, SIZES_PX = 128, (40, 64)
CAUTION = 3  # times the views' own scatter, added to every direction since they are so few


def _designs_in(reference: Reference) -> Array:
    """What the detector sees in each view of a picture. If it sees no card, a row of 0."""
    pyramid, corners = pictures.opened(reference)
    size_px, rng, designs = cv2.contourArea(corners) ** 0.5, np.random.default_rng(0), []
    for view in range(VIEWS):
        small = pyramid.scaled(rng.uniform(*SIZES_PX) / size_px)
        middle = np.divide(small.shape[1::-1], 2)
        move = cv2.getRotationMatrix2D(middle.tolist(), 360 * (view + 0.3) / VIEWS, 1)
        move[:, 2] = move[:, 2] + SIDE_PX / 2 - middle + rng.uniform(-8, 8, 2)
        table = np.median(small[0], 0).tolist()
        turned = cv2.warpAffine(small, move, (SIDE_PX, SIDE_PX), borderValue=table)
        lamp, haze = np.exp(rng.normal(rng.uniform(-0.7, 0.15), 0.12, 3)), rng.uniform(0, 30)
        lit = cv2.GaussianBlur(turned, (0, 0), rng.uniform(0.2, 1)) * lamp + haze
        finds, _ = detecting.finds_in(cv2.convertScaleAbs(lit), 0.05)
        designs += [find.design for find in finds[:1]]
    return np.array(designs or [np.zeros(detecting.EMBEDDING)])


class ClassLayer:
    """It is worked out from the deck's pictures, so a deck holds nothing that can go stale."""

    def __init__(self, deck: Deck) -> None:
        self._types = [deck.type_of(reference.label) for reference in deck.references]
        # A linear discriminant, which discounts whatever changes between views of one picture.
        views = [_designs_in(reference) for reference in deck.references]
        means = np.array([one.mean(0) for one in views])
        scatter = np.cov(np.vstack([one - one.mean(0) for one in views]).T, bias=True)
        scatter += (CAUTION * scatter.diagonal().mean() + 1e-9) * np.eye(len(scatter))
        means /= np.linalg.norm(means, axis=1, keepdims=True) + 1e-9
        self._weights = np.linalg.solve(scatter, means.T).T
        self._biases = -0.5 * (self._weights * means).sum(1)

    def type_of(self, card: Detection) -> str:
        """The likeliest, for one of the detector's cards."""
        assert card.design is not None
        return self._types[int((self._weights @ card.design + self._biases).argmax())]
