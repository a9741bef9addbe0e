"""A taught deck's cards, made ready to be found in video."""

from collections.abc import Sequence

import numpy as np

from treeferee.models.crops import Array, Pyramid
from treeferee.vision.decks.deck import Reference
from treeferee.vision.identify.template import Template, embedding


class Catalogue:
    def __init__(self, references: Sequence[Reference], *, round_cards: bool) -> None:
        self.references = tuple(references)
        self.templates = [Template.taught(one, round_card=round_cards) for one in references]

    def votes(self, pyramid: Pyramid, corners: Array) -> Array:
        """For each picture, the log-odds that the card at `corners` is it, by the embedder."""
        card = embedding(pyramid, corners)
        return np.array([template.likeness(card)[0] for template in self.templates])

    def log_odds(self, pyramid: Pyramid, corners: Array) -> dict[str, float]:
        """For each label, that the card at `corners` bears it, as the embedder sees it."""
        votes: dict[str, float] = {}
        for reference, vote in zip(
            self.references, self.votes(pyramid, corners).tolist(), strict=True
        ):
            votes[reference.label] = max(vote, votes.get(reference.label, vote))
        return votes
