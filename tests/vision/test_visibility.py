"""A referee that cannot see says so once, within 10 s, and blames nobody."""

import math
from functools import partial

import numpy as np
import pytest

from treeferee.datasets.simulator.arboretum import SimulatedArboretum
from treeferee.datasets.simulator.baobab.film import SimulatedBaobab
from treeferee.datasets.simulator.baobab.take import Take
from treeferee.datasets.simulator.studio import Item
from treeferee.hardware.frame import Frame
from treeferee.referee import simulated
from treeferee.vision.viewing import visibility

pytestmark = pytest.mark.slow


class Table:
    def __init__(self, name, width_px=None):
        kind, usual_px = {
            "baobab": (partial(SimulatedBaobab, Take.shipped("2-players")), 1280),
            "arboretum": (SimulatedArboretum, 1920),
        }[name]
        self.game = kind(0, width_px=width_px or usual_px)
        self.studio, self.referee = self.game.studio, simulated.refereeing(self.game)[0]
        self.frames = self.game.frames()
        next(self.frames)
        self.props = 3 * (name == "baobab")

    def play_until(self, cards):
        """A lone card on a plain table is too little to tell its going from a blocked view."""
        while len(self.studio.things) <= cards + self.props:
            self.referee.feed(next(self.frames))
        self.studio.arms, self.studio.flying = [], []
        self.film(2)

    def film(self, seconds, move=None):
        """All that is said in this time."""
        said = []
        self.studio.rearranged()
        for frame in self.studio.film(seconds, move):
            said += [call.type for call in self.referee.feed(frame)]
            said += filter(None, [self.referee.lookout.warning])
        return said


games = pytest.mark.parametrize("name", ["baobab", "arboretum"])


@games
@pytest.mark.parametrize("seen_s", [0, 2])
def test_darkness_and_the_light_coming_back(name, seen_s):
    table = Table(name)
    assert not seen_s or table.film(seen_s) == []
    table.studio.light *= 0.1
    assert table.film(10) == ["dark"]
    table.studio.light /= 0.1
    assert table.film(3) == []
    assert table.referee.lookout.can_see
    assert table.referee.lookout.problem is None


@games
@pytest.mark.parametrize(("degrees", "said"), [(35, []), (58, ["slanted"])])
def test_a_slanted_camera(name, degrees, said):
    table = Table(name)
    table.studio.mount(math.radians(degrees))
    assert table.film(10) == said


@pytest.mark.parametrize(("name", "width_px"), [("baobab", 448), ("arboretum", 832)])
def test_cards_that_are_too_small(name, width_px):
    assert Table(name, width_px).film(10) == ["small"]


@games
@pytest.mark.parametrize("cards_wide", [5, 40], ids=["a box", "the whole view"])
def test_a_blocked_view(name, cards_wide):
    table = Table(name)
    table.play_until(cards=5 if name == "baobab" else 6)  # so that the box hides two planted cards
    sprite = np.full((20, 20, 4), (90, 70, 160, 255), np.uint8)
    middle = table.game.tin if name == "baobab" else table.studio.things[2].centre
    table.studio.things.append(Item(sprite, middle, 0.2, cards_wide))
    assert [one for one in table.film(10) if one != "question"] == ["blocked"]
    table.studio.things.pop()
    assert set(table.film(4)) <= {"question"}
    assert table.referee.lookout.problem is None


@games
def test_a_picture_that_never_settles(name):
    table, rng = Table(name), np.random.default_rng(0)
    table.play_until(cards=5)
    assert table.film(10, lambda _: table.studio.aim(rng.normal(0, (0.2, 0.2, 0.5)))) == [
        "restless"
    ]


def test_one_card_shows_that_a_dark_table_is_well_lit():
    small = np.full((144, 256), 25, np.uint8)
    assert visibility.is_dark(Frame(0, small, small.copy))
    small[60:70, 120:134] = 170
    assert not visibility.is_dark(Frame(0, small, small.copy))
