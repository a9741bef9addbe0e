"""Taught cards in the scene: their types, and rivals that one look cannot decide between."""

import numpy as np
import pytest

from treeferee.datasets.simulator.baobab import SimulatedBaobab
from treeferee.datasets.simulator.crown import RAISED
from treeferee.datasets.simulator.studio import Item
from treeferee.referee.baobab import baobab_referee
from treeferee.referee.simulated import taught_deck
from treeferee.vision.baobab.crown import type_of
from treeferee.vision.scene.cells import Cells
from treeferee.vision.scene.layers import PIXEL_LOG_ODDS, surface_of


def staged(art=None):
    game = SimulatedBaobab(0, width_px=1280, art=art)
    referee = baobab_referee(taught_deck(game), game.setup, game.sides)
    next(game.frames())
    for frame in game.studio.film(1):
        referee.feed(frame)
    return game, referee


def lay(game, referee, item, depth=None):
    """The calls, and the number of explanations that each look at the card was left with."""
    things = game.studio.things
    things.insert(len(things) if depth is None else depth, item)
    game.studio.rearranged()
    calls, rivals = [], []
    for frame in game.studio.film(2.5):
        calls += referee.feed(frame)
        looks = referee.lookout.watcher.looks
        rivals += [len(verdict.hypotheses) for look in looks for verdict in look.verdicts]
    return calls, rivals


@pytest.mark.parametrize("label", ["snake", "monkey", "leopard"])
def test_a_half_hidden_card_in_shade_gets_its_type(label):
    game, referee = staged()
    lay(game, referee, Item(game.art["foliage"].sprite, game.tin + (0.1, 0), 0, RAISED))
    shaded = (game.art[label].sprite * (0.6, 0.6, 0.6, 1)).astype(np.uint8)
    lay(game, referee, Item(shaded, game.tin + (0.1, 0.62), 0, RAISED), depth=-1)
    scene = referee.lookout.watcher.scene
    assert [type_of(track, scene.catalogue) for track in scene.tracks[-2:]] == [label, "foliage"]


def test_a_plain_card_takes_one_look():
    game, referee = staged()
    assert lay(game, referee, Item(game.art["bat"].sprite, game.tin, 0, RAISED))[1] == [1]


def test_cells_add_up_to_the_price_of_every_pixel():
    game, referee = staged()
    lay(game, referee, Item(game.art["bat"].sprite, game.tin, 0, RAISED))
    game.studio.things.append(Item(game.art["snake"].sprite, game.tin + (0.4, 0), 0, RAISED))
    game.studio.rearranged()
    looks = []
    for frame in game.studio.film(2):
        referee.feed(frame)
        looks += [look for look in referee.lookout.watcher.looks if look.verdicts]
    look = looks[0]
    cells = Cells(look.verdicts[0].group, look.best, look.evidence)
    *lower, top = look.best.layers
    by_cells = cells.without(cells.start, top, lower).costs.sum() - cells.start.costs.sum()
    by_pixels = surface_of(tuple(lower), look.evidence).prices.sum() - look.best.prices.sum()
    assert by_cells == pytest.approx(by_pixels * PIXEL_LOG_ODDS, rel=0.01)
    assert by_cells > 0


def test_two_types_that_look_alike_stay_rivals_and_end_in_a_question():
    art = dict(SimulatedBaobab(0).art)
    art["leopard"] = art["bat"]
    game, referee = staged(art)
    calls, rivals = lay(game, referee, Item(art["bat"].sprite, game.tin, 0, RAISED))
    assert rivals[:2] == [2, 2]
    assert any("It could be the" in call.text for call in calls)
