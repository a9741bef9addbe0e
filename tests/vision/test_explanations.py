"""Taught cards in the scene: their types, and rivals that one look cannot decide between."""

import numpy as np
import pytest
from baobab_table import Table

from treeferee.datasets.simulator.studio import Item
from treeferee.vision.baobab.crown import type_of
from treeferee.vision.scene.cells import Cells
from treeferee.vision.scene.layers import PIXEL_LOG_ODDS, surface_of
from treeferee.wording.calls import sentence


def staged(alike=None):
    table = Table(alike=alike)
    return table, table.referee


def lay(table, referee, item, depth=None):
    """The calls, and the number of explanations that each look at the card was left with."""
    things = table.studio.things
    things.insert(len(things) if depth is None else depth, item)
    table.studio.rearranged()
    calls, rivals = [], []
    for frame in table.studio.film(2.5):
        calls += referee.feed(frame)
        looks = referee.lookout.watcher.looks
        rivals += [len(verdict.hypotheses) for look in looks for verdict in look.verdicts]
    return calls, rivals


@pytest.mark.parametrize("label", ["snake", "monkey", "leopard"])
@pytest.mark.slow
def test_a_half_hidden_card_in_shade_gets_its_type(label):
    table, referee = staged()
    lay(table, referee, Item(table.game.art["foliage"], table.tin + (0.1, 0), 0, table.raised))
    shaded = (table.game.art[label] * (0.6, 0.6, 0.6, 1)).astype(np.uint8)
    lay(table, referee, Item(shaded, table.tin + (0.1, 0.62), 0, table.raised), depth=-1)
    scene = referee.lookout.watcher.scene
    assert [type_of(track, scene.catalogue) for track in scene.tracks[-2:]] == [label, "foliage"]


def test_a_plain_card_takes_one_look():
    table, referee = staged()
    assert lay(table, referee, Item(table.game.art["bat"], table.tin, 0, table.raised))[1] == [1]


def test_cells_add_up_to_the_price_of_every_pixel():
    table, referee = staged()
    lay(table, referee, Item(table.game.art["bat"], table.tin, 0, table.raised))
    table.studio.things.append(Item(table.game.art["snake"], table.tin + (0.4, 0), 0, table.raised))
    table.studio.rearranged()
    looks = []
    for frame in table.studio.film(2):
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
    table, referee = staged({"leopard": "bat"})
    calls, rivals = lay(table, referee, Item(table.game.art["bat"], table.tin, 0, table.raised))
    assert rivals[:2] == [2, 2]
    assert any("It could be the" in sentence(call) for call in calls)
