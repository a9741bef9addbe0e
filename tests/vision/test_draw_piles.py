from types import SimpleNamespace

import numpy as np

from treeferee.game.bearings import UNTURNED
from treeferee.models import crops
from treeferee.vision.baobab.draw_piles import DrawPiles
from treeferee.vision.baobab.news import News
from treeferee.vision.detection import Detection
from treeferee.vision.seats import Seats, given_bearings

PLAYERS = ("Ana", "Ben")
ANAS, BENS = 0, 1


def card_at(x, y):
    return Detection((crops.UNIT * 60 + (x, y)).astype(np.float32))


def played(hands):
    """Twenty cards in turn, for each of which `hands` gives the piles that are reached for."""
    piles = [card_at(600, 620), card_at(300, 20)]
    setting = SimpleNamespace(piles=piles, lid=card_at(470, 320))
    table = SimpleNamespace(draw_piles=piles[::-1])
    start = SimpleNamespace(size_wh=np.array([1000, 700]), setting=setting, table=table)
    draws = DrawPiles(Seats(PLAYERS, given_bearings(PLAYERS, ("s", "n"), UNTURNED)), start)
    for card in range(20):
        for order, pile in enumerate(hands(card % 2)):
            draws.note(News(10 * card + order, reached=[pile]))
        draws.learn(PLAYERS[card % 2], 10 * card + 5)
        draws.note_counts({"Ana": 50 - card, "Ben": 50}, 10 * card + 6)
    return draws


def test_a_hand_at_a_pile_tells_that_a_card_is_coming_and_whose():
    draws = played(lambda own: [own])
    assert draws.none_drawn(200) == 1
    draws.note(News(201, reached=[ANAS]))
    assert (draws.none_drawn(202), draws.none_drawn(202, "Ben")) == (0, 1)
    assert draws.leads(202).round().tolist() == [1, -1]
    assert draws.leads(200).round().tolist() == [-1, 1]


def test_hands_that_never_leave_the_piles_tell_nothing_of_whose_it_is():
    draws = played(lambda _: [ANAS, BENS])
    assert not draws.leads(202).any()


def test_a_card_needs_no_draw_where_players_take_several_at_once():
    draws = played(lambda own: [own] * own)
    assert draws.none_drawn(200) < 0.1
