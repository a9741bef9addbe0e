"""The moves that the crown network learns from."""

import numpy as np

from treeferee.datasets.art.library import Library
from treeferee.datasets.move_pictures import move_pictures
from treeferee.datasets.moves import PILED, _while_falling, any_move
from treeferee.datasets.simulator.baobab.take import Take
from treeferee.models import crown_maps


def test_a_card_that_comes_onto_a_players_pile_has_not_missed_the_tree():
    rng, takes = np.random.default_rng(0), [Take.shipped("demo")]
    moves = [any_move(rng, takes) for _ in range(300)]
    piled = [move for move in moves if any(card >= PILED for card in move.dropped)]
    assert len(piled) > 20
    assert all(card < PILED for move in piled for card in move.missed)
    assert any(move.missed for move in moves)


def test_a_crown_that_gives_way_is_also_shown_before_all_its_cards_are_down():
    rng, take = np.random.default_rng(0), Take.shipped("whole")
    index = max(range(len(take.acts)), key=lambda index: len(take.acts[index].fallen))
    moves = [_while_falling(rng, take, index) for _ in range(60)]
    fallen = set(take.acts[index].fallen)
    assert all(set(move.gone) <= set(move.after.on_table) <= fallen for move in moves)
    assert any(0 < len(move.after.on_table) < len(fallen) for move in moves)


def test_the_shipped_network_tells_most_moves_that_it_has_not_seen():
    moves = move_pictures(np.random.default_rng(1), [Take.shipped("demo")], Library(), 30)
    agreed = []
    for one in moves:
        said, move = crown_maps.maps_of(one.before, one.after).verdict, one.move
        agreed.append(
            (
                (said.has_landed > 0.5) == bool(move.landed),
                (said.at_least[0] > 0.5) == bool(move.gone or move.missed),
            )
        )
    assert (np.mean(agreed, axis=0) > 0.8).all()
