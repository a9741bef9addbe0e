"""The simulated games of Baobab, whose truth comes from their own judge."""

import numpy as np
import pytest

from treeferee.datasets.simulator.tree.judge import Judge
from treeferee.datasets.simulator.tree.survey import Survey
from treeferee.datasets.simulator.tree.take import Deed, Take, pose_at

WHOLE = Take.shipped("whole")


def test_every_card_of_a_whole_game_is_on_the_tree_or_counted_against_someone():
    crowns = list(WHOLE.crowns())
    assert len(crowns[-1]) + sum(WHOLE.scores) == 108
    assert max(map(len, crowns)) >= 40
    assert {act.deed for act in WHOLE.acts} >= {Deed.LAY, Deed.SLIDE, Deed.THROW, Deed.DROP}


def test_the_three_demo_games_share_one_deck():
    assert len({Take.shipped(f"{count}-players").layout for count in (2, 3, 4)}) == 1


@pytest.mark.parametrize(
    ("card", "place", "fault"),
    [
        ("monkey", (0, 0.55, 1.53), None),
        ("monkey", (0, 0.1, 1.53), "overhang"),
        ("monkey", (0, -0.4, 1.53), "bee"),
        ("flower", (0, -0.4, 1.53), "overhang"),
        ("snake", (0, 0.55, 1.53), "snake"),
    ],
)
def test_the_judge(card, place, fault):
    cards = ["bees", "foliage", card]
    poses = {0: pose_at(np.array([0, -0.95, 1.51]), 0), 1: pose_at(np.array([0, 0.1, 1.52]), 0)}
    tree = Survey(WHOLE.layout, np.zeros(2), (1.4, 1.5), poses)
    assert Judge(cards, 2, 3).fault(2, pose_at(np.array(place), 0), tree, tree) == fault


@pytest.mark.slow
def test_a_slammed_card_never_sinks_through_the_crown():
    pytest.importorskip("mujoco")
    from treeferee.datasets.simulator.tree.players import Players

    take, poses, dropped = Players(15, 2, 14, square=True, clumsiness=0.7).take(), {}, 0
    for act in take.acts:
        poses |= {card: path[-1] for card, path in act.paths.items()}
        for card in [*act.fallen, *[act.card] * (act.deed == Deed.TAKE_BACK)]:
            poses.pop(card, None)
        if act.deed == Deed.DROP and act.card in poses:
            others = {card: pose for card, pose in poses.items() if card != act.card}
            tree = Survey(take.layout, act.tin[-1], take.tin_size, others)
            assert tree.area(tree.neighbours(poses[act.card])[1] >= 0) < 0.05
            dropped += 1
    assert dropped >= 3
