"""How each card of a simulated game truly came to lie, whatever the rule for its type."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from treeferee.datasets.simulator.baobab import judge
from treeferee.datasets.simulator.baobab.film import SimulatedBaobab
from treeferee.datasets.simulator.baobab.survey import Survey
from treeferee.models.crops import Array

Rest = tuple[float, float, Array]
"""From when until when a fallen card lies at a place on the table."""


@dataclass(frozen=True, eq=False)
class Lie:
    """Places are in the pixels of the game's first frame."""

    place: Array
    is_covered: bool
    is_grounded: bool  # too much of its ground is over the tree
    bees: list[Array]  # the places of the active ones that it touches


def place_of(game: SimulatedBaobab, pose: Array) -> Array:
    on_table = game.room.on_table(pose[None, :3] + (*game.tin, 0))
    return np.asarray(game.studio.in_picture(on_table)[0])


def rests_of(game: SimulatedBaobab, card: int, fell_s: float) -> list[Rest]:
    """Where it came down, and where it was spread to."""
    return [
        (cue.time_s, then.time_s, place_of(game, cue.at(math.inf)[:3] - (*game.tin, 0)))
        for cue, then in pairwise(game.staging.cards[card])
        if cue.time_s >= fell_s and not (cue.hand or cue.is_paid)
    ]


def lie_after(game: SimulatedBaobab, index: int) -> Lie | None:
    """Of the card of an act, if that is then on the tree."""
    take, act = game.take, game.take.acts[index]
    earlier, later = take.on_the_tree(index), take.on_the_tree(index + 1)
    if act.card is None or (pose := later.pop(act.card, None)) is None:
        return None
    earlier.pop(act.card, None)
    before = Survey(take.layout, act.tin[0], take.tin_size, earlier)
    others = Survey(take.layout, act.tin[-1], take.tin_size, later)
    active = judge.Judge(take.cards, len(take.sides), take.dealt).active_bees(before)
    return Lie(
        place_of(game, pose),
        others.area(others.neighbours(pose)[1] >= 0) >= judge.TOUCH,
        before.ground_on_tree(pose) > judge.GROUND_TOLERANCE,
        [place_of(game, later[bee]) for bee in judge.touched(active, pose, others)],
    )
