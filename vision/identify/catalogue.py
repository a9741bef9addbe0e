"""A taught deck's cards, made ready to be found in video."""

from collections.abc import Sequence

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import geometry, masks
from treeferee.vision.decks.deck import Reference
from treeferee.vision.detection import Detection
from treeferee.vision.identify.template import Template, embedding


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
        self.references = tuple(references)
        self.templates = [Template.taught(one, round_card=round_cards) for one in references]

    def log_odds(
        self, pyramid: Pyramid, card: Detection, others: Sequence[Detection]
    ) -> dict[str, float]:
        """For each label, that a card bears it, as the embedder sees what no other card covers."""
        vector, showing = embedding(pyramid, card.corners), _showing(card, others)
        votes: dict[str, float] = {}
        for reference, template in zip(self.references, self.templates, strict=True):
            vote, _ = template.likeness(vector, showing)
            votes[reference.label] = max(vote, votes.get(reference.label, vote))
        return votes
