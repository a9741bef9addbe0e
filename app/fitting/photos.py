"""From a generated photo, each candidate's measurements and whether it is a card."""

from collections.abc import Sequence

import lap
import numpy as np

from treeferee.datasets import snapshots
from treeferee.datasets.art.library import Library
from treeferee.datasets.scenes import Kind, Scene, Thing
from treeferee.fitting.examples import Example
from treeferee.models import crops
from treeferee.models.crops import Pyramid
from treeferee.vision.detect import candidates
from treeferee.vision.detect.candidates import Candidate

IS_OF_IT = 0.6  # the overlap from which a box is of a true card
GLIMPSED, PLAIN = 0.2, 0.5  # of a card shows: between these, either answer would do


def _true_cards(found: Sequence[Candidate], cards: Sequence[Thing]) -> list[Thing | None]:
    """No card is given to two candidates. The weightier has the first claim."""
    if not cards:
        return [None] * len(found)
    outlines = [card.outline() for card in cards]
    overlaps = np.array([[crops.overlap(c.card.outline, o) for o in outlines] for c in found])
    gains = overlaps + np.add.outer([c.weight for c in found], [card.visible for card in cards])
    columns = lap.lapjv(np.where(overlaps > IS_OF_IT, -gains, 1), True, 0)[1]
    return [cards[column] if column >= 0 else None for column in columns]


def examples_in(scene: Scene, found: Sequence[Candidate]) -> list[Example]:
    if not found:
        return []
    cards = [one for one in scene.things if one.kind < Kind.TIN and one.visible > GLIMPSED]
    rows = candidates.measurements_of(found, scene.picture.shape[1::-1]).tolist()
    return [
        (row, truth is not None)
        for row, truth in zip(rows, _true_cards(found, cards), strict=True)
        if truth is None or truth.visible >= PLAIN
    ]


def examples(seed: int, count: int, pictures: Library) -> list[Example]:
    made = []
    for scene in snapshots.snapshots(seed, count, pictures):
        passes = list(candidates.passes_over(pyramid := Pyramid(scene.picture)))
        made += examples_in(scene, candidates.candidates_in(pyramid, passes))
    return made
