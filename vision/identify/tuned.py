"""Names cards with the YOLO that `train --deck` has fine-tuned for a deck."""

from collections.abc import Sequence

import numpy as np

from treeferee.models import crops, runtime
from treeferee.models.crops import Array, Pyramid
from treeferee.vision.decks.deck import Deck, DeckError

SIDE_PX, CARD_PX = 128, 56  # the picture that the network gets, and a card's width in it


class Tuned:
    @classmethod
    def of(cls, deck: Deck) -> "Tuned | None":
        """None if the deck has no model, or has one that no longer fits it or this Treeferee."""
        model, networks = deck.model, runtime.networks()
        if (
            not model
            or model.network != networks.finder_signature
            or not model.fits(deck.references)
        ):
            return None
        try:
            return cls(networks.with_finder(model.weights, len(model.labels)), model.labels)
        except ValueError as error:
            raise DeckError(
                "the deck's model cannot be used",
                terminal="run `treeferee train --deck` again, or import a backup of the deck",
                page="restore a backup of the deck",
                detail=error,
            ) from None

    def __init__(self, networks: runtime.Networks, labels: Sequence[str]) -> None:
        self._networks, self._labels = networks, labels

    def log_odds(self, pyramid: Pyramid, corners: Array) -> dict[str, float]:
        """For each label, from the card seen four ways up."""
        reach = crops.sides(corners)[0] * SIDE_PX / CARD_PX
        square = (corners.mean(0) + (crops.UNIT - 0.5) * reach).astype(np.float32)
        picture = pyramid.crop(square, (SIDE_PX, SIDE_PX))
        scores = np.mean(
            [self._networks.classes_at_middle(np.rot90(picture, n)) for n in range(4)], 0
        )
        odds: dict[str, float] = {}
        for label, score in zip(self._labels, scores.tolist(), strict=True):
            odds[label] = max(score, odds.get(label, score))  # two classes may have one label
        return odds
