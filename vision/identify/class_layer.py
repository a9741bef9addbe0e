"""A taught deck's types as the detector's last layer, so that its own pass names each card."""

import cv2
import numpy as np

from treeferee.models import detecting
from treeferee.models.crops import Array
from treeferee.vision.decks import pictures
from treeferee.vision.decks.deck import Deck, Reference
from treeferee.vision.detection import Detection

# Each picture is shown to the detector at so many angles, and at these sizes in turn.
ANGLES, SIZES_PX = 8, (46, 62)
SIDE_PX = 128


def _weights_for(reference: Reference) -> Array:
    """The mean of the designs that the detector sees in a picture. It is 0 if it sees no card."""
    pyramid, corners = pictures.opened(reference)
    size_px, designs = cv2.contourArea(corners) ** 0.5, [np.zeros(detecting.EMBEDDING)]
    for view in range(ANGLES):
        small = pyramid.scaled(SIZES_PX[view % len(SIZES_PX)] / size_px)
        middle = np.divide(small.shape[1::-1], 2)
        move = cv2.getRotationMatrix2D(middle.tolist(), 360 * (view + 0.3) / ANGLES, 1)
        move[:, 2] = move[:, 2] + SIDE_PX / 2 - middle
        table = np.median(small[0], 0).tolist()
        turned = cv2.warpAffine(small, move, (SIDE_PX, SIDE_PX), borderValue=table)
        designs += [find.design for find in detecting.finds_in(turned, 0.05)[0][:1]]
    total = np.sum(designs, 0)
    return np.asarray(total / (np.linalg.norm(total) + 1e-9))


class ClassLayer:
    """It is worked out from the deck's pictures, so a deck holds nothing that can go stale."""

    def __init__(self, deck: Deck) -> None:
        labels = [reference.label for reference in deck.references]
        # A numeral is too small for the detector, so Arboretum's types are the species.
        is_numbered = deck.game == "arboretum"
        self._types = [label.partition(":")[0] if is_numbered else label for label in labels]
        self._weights = np.array([_weights_for(reference) for reference in deck.references])

    def type_of(self, card: Detection) -> str:
        """The likeliest, for one of the detector's cards."""
        assert card.design is not None
        return self._types[int((self._weights @ card.design).argmax())]
