"""A taught deck's cards, made ready to be found in video."""

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import geometry, masks
from treeferee.vision.decks.deck import Reference
from treeferee.vision.detection import Detection
from treeferee.vision.identify.template import Template, Views, embedding


def _showing(card: Detection, others: Sequence[Detection]) -> Array:
    """The share of each of the embedder's cells. Of two cards, more shows of the upper one."""
    size_wh, to_card = crops.EMBEDDER_WH, np.linalg.inv(crops.card_to_picture(card.corners))
    free = np.ones(size_wh[::-1], np.float32)
    for other in others:
        if other.visible > card.visible and geometry.shared(card, other):
            masks.filled(free.shape, crops.mapped(other.outline, to_card) * size_wh, free, 0)
    return cv2.resize(free, crops.EMBEDDER_CELLS, interpolation=cv2.INTER_AREA).clip(0.02, 1)


class Catalogue:
    def __init__(self, references: Sequence[Reference], *, round_cards: bool) -> None:
        self.references, self._round_cards = tuple(references), round_cards
        self.templates = [Template.taught(one, round_card=round_cards) for one in references]
        self.taught = len(references)  # any further ones have been met in play

    def add_stranger(self, reference: Reference) -> int:
        """Keep the picture of a card that is like no other, to follow it by. Returns its place."""
        self.references += (reference,)
        self.templates.append(Template.taught(reference, round_card=self._round_cards))
        vars(self).pop("_views", None)
        return len(self.references) - 1

    @cached_property
    def _views(self) -> Views:
        return Views(self.templates)

    def likenesses(self, card: Array, showing: Array | None = None) -> tuple[Array, Array]:
        """As `Views.likenesses`, for each picture."""
        return self._views.likenesses(card, showing)

    def log_odds(
        self, pyramid: Pyramid, card: Detection, others: Sequence[Detection]
    ) -> dict[str, float]:
        """For each label, that a card bears it, as the embedder sees what no other card covers."""
        each, _ = self.likenesses(embedding(pyramid, card.corners), _showing(card, others))
        votes: dict[str, float] = {}
        for reference, vote in zip(self.references, each.tolist(), strict=True):
            votes[reference.label] = max(vote, votes.get(reference.label, vote))
        return votes
