"""A deck that was taught from one photo is read on cards that are half hidden and in shade."""

import numpy as np
import pytest

from treeferee.datasets.simulator.baobab.film import SimulatedBaobab
from treeferee.datasets.simulator.baobab.take import Take
from treeferee.datasets.stage import Pose, Stage, camera
from treeferee.game.baobab.cards import CardType
from treeferee.models.crops import Pyramid
from treeferee.referee.simulated import taught_deck
from treeferee.vision.detection import Detection
from treeferee.vision.identify.reader import TaughtReader

SIZE_WH = (400, 400)


def read_alone(reader, game, label, rng, *, hidden):
    stage = Stage(rng, SIZE_WH, camera(SIZE_WH, 110, 0, 0, 0), np.full((9, 9, 3), 120, np.uint8))
    corners = stage.lay(game.art[label], Pose((0, 0), rng.uniform(0, 7))).corners
    if hidden:
        stage.lay(game.art["back"], Pose((0.62, 0), rng.uniform(0, 7)))
        stage.picture[:190] //= 2
    card = Detection(corners.astype(np.float32), reader.deck.round)
    (odds,) = reader.read(Pyramid(stage.picture), [card])
    return reader.labels[int(odds.labels.argmax())]


@pytest.mark.parametrize("square", [False, True], ids=["round", "square"])
def test_half_hidden_cards_in_shade_are_named_and_a_back_is_not(square):
    game, rng = (
        SimulatedBaobab(Take.shipped("square" if square else "2-players"), 1),
        np.random.default_rng(0),
    )
    reader = TaughtReader(taught_deck(game))
    right = [read_alone(reader, game, card, rng, hidden=True) == card for card in CardType]
    assert sum(right) >= 8
    assert read_alone(reader, game, "back", rng, hidden=False) == "back"
