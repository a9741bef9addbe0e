"""The simulated games of Baobab, whose truth comes from their own judge."""

import numpy as np
import pytest

from treeferee.datasets.simulator.baobab.judge import Judge
from treeferee.datasets.simulator.baobab.survey import Survey
from treeferee.datasets.simulator.baobab.take import RATE, SHIPPED, Deed, Take, pose_at

WHOLE = Take.shipped("whole")


def test_every_card_of_a_whole_game_is_on_the_tree_or_counted_against_someone():
    crowns = [WHOLE.on_the_tree(acts + 1) for acts in range(len(WHOLE.acts))]
    assert len(crowns[-1]) + sum(WHOLE.scores) == 108
    assert max(map(len, crowns)) >= 40
    assert {act.deed for act in WHOLE.acts} >= {Deed.LAY, Deed.SLIDE, Deed.THROW, Deed.DROP}


def energy_gained(take):
    """The most by which any card's height and speed, as one height, outdid how its act began."""
    gravity, gains = 9810 / (115 / take.tin_size[0]), [0]
    for number, act in enumerate(take.acts[1:], 1):
        crown = take.on_the_tree(number).values()
        heights = [
            path[:-1, 2] + (np.diff(path[:, :3], axis=0) ** 2).sum(1) * RATE**2 / (2 * gravity)
            for path in act.paths.values()
            if len(path) > 1
        ]
        at_first = max([*(one[0] for one in heights), *(pose[2] for pose in crown)], default=0)
        gains += [one.max() - at_first for one in heights]
    return max(gains)


FROM_A_HAND = 0.5  # card widths: a finger's push can stand a card on its edge, and no more


@pytest.mark.parametrize("file", sorted(SHIPPED.iterdir()), ids=lambda file: file.name)
def test_no_card_of_a_shipped_game_gains_energy_from_nowhere(file):
    assert energy_gained(Take.load(file)) < FROM_A_HAND


@pytest.mark.slow
def test_a_snake_that_jams_does_not_throw_the_crown_into_the_air():
    pytest.importorskip("mujoco")
    from treeferee.datasets.simulator.baobab.players import Players

    take = Players(13, 2, 54, clumsiness=0.5).take()
    assert sum(act.deed == Deed.SLIDE for act in take.acts) >= 10
    assert energy_gained(take) < FROM_A_HAND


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
    from treeferee.datasets.simulator.baobab.players import Players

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
