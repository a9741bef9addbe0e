"""A taught deck's cards, made ready to be found in video."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from treeferee.models.crops import Array, Pyramid
from treeferee.vision import texture
from treeferee.vision.decks.deck import Reference
from treeferee.vision.identify.keypoints import Keypoints
from treeferee.vision.identify.template import Template, embedding


class Catalogue:
    """It is empty if no deck is known, and then cards are followed by how they were first seen."""

    def __init__(self, references: Sequence[Reference] = (), *, round_cards: bool = False) -> None:
        self.references = tuple(references)
        self.templates = [
            Template.taught(reference, index, round_card=round_cards)
            for index, reference in enumerate(references)
        ]

    @cached_property
    def keypoints(self) -> list[Keypoints]:
        return [Keypoints(template) for template in self.templates]

    @cached_property
    def colour(self) -> Array:
        """The usual colour of the deck's cards, as `texture.colours` gives it."""
        faces = [template.pyramid.crop(template.corners, (16, 16)) for template in self.templates]
        return np.asarray(np.median(texture.colours(np.vstack(faces)).reshape(-1, 2), axis=0))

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

    def reference_of(self, template: Template) -> Reference | None:
        return self.references[template.reference] if template.reference >= 0 else None
