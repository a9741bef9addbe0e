import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from treeferee.datasets import tables
from treeferee.datasets.art import paint
from treeferee.datasets.stage import camera, project
from treeferee.game.arboretum.table import grid_rows
from treeferee.vision.arboretum.layout.table_layout import read_layout
from treeferee.vision.detection import Detection

FLAT = camera((2000, 2000), 60, 0, 0, 0)


def card(x, y, angle=0.0, view=FLAT):
    return Detection(project(paint.turned(paint.box(-0.5, -0.75, 0.5, 0.75), angle) + (x, y), view))


def block(columns, rows, x=0.0, y=0.0, angle=0.0, gap=0.1):
    return [
        card(x + c * (1 + gap), y + r * (1.5 + gap), angle)
        for r in range(rows)
        for c in range(columns)
    ]


def read(cards):
    return read_layout(cards, range(len(cards)))


def sizes(layout):
    return [len(arboretum.cells) for arboretum in layout.arboretums]


@pytest.mark.parametrize("habits", [lambda _: tables.Habits(), tables.Habits.untidy])
@given(st.integers(0, 10_000), st.integers(1, 4), st.floats(0, 0.7), st.floats(0, math.tau))
@pytest.mark.slow
def test_whole_tables_under_tilt_and_drift(habits, seed, count, tilt, roll):
    rng, view = np.random.default_rng(seed), camera((2000, 2000), 60, tilt, 0, roll)
    players, _ = tables.finished_game(rng, count, 11)
    laid = [
        pair
        for seat, player in enumerate(players)
        for pair in tables.seat_poses(rng, player, seat, 4.6, habits(rng))
    ]
    layout = read([card(*pose.centre, pose.angle, view) for _, pose in laid])
    found = [
        (
            grid_rows({cell: laid[i][0] for cell, i in a.cells.items()}),
            tuple(sorted(laid[i][0] for i in a.hand)),
        )
        for a in layout.arboretums
    ]
    truth = [(grid_rows(player.grid), player.hand) for player in players]
    assert found in [truth[first:] + truth[:first] for first in range(count)]


@pytest.mark.parametrize("gap", [-0.05, 0, 0.25, 0.5])
def test_cards_may_touch_or_lie_half_a_card_apart(gap):
    layout = read(block(3, 3, gap=gap))
    assert (sizes(layout), layout.doubts) == ([9], [])


def test_an_empty_place_stays_empty():
    cards = block(3, 2)
    del cards[1]
    assert set(read(cards).arboretums[0].cells.values()) == set(range(5))
    assert grid_rows({cell: i + 1 for cell, i in read(cards).arboretums[0].cells.items()}) == [
        [1, None, 2],
        [3, 4, 5],
    ]


@pytest.mark.parametrize("gap", [0.15, 0.7, 1.4])
def test_arboretums_face_to_face_stay_apart(gap):
    assert sizes(read(block(3, 2) + block(3, 2, y=-3.1 - gap, angle=math.pi))) == [6, 6]


def test_a_pile_beside_a_grid_and_a_stray_are_not_planted():
    layout = read([*block(2, 2), card(2.3, 0), card(2.35, 0.3, 0.2), card(6, 6)])
    assert (sizes(layout), layout.piles, layout.strays) == ([4], [[4, 5]], [6])


def test_a_back_is_never_planted():
    assert sizes(read_layout(block(3, 1), [0, 1])) == [2]


@pytest.mark.parametrize(("x", "joined"), [(2.6, True), (2.85, False)])
def test_an_odd_gap_is_a_doubt(x, joined):
    layout = read([*block(2, 3), card(x, 0)])
    assert (sizes(layout), [doubt.joined for doubt in layout.doubts]) == ([6 + joined], [joined])


def test_a_card_planted_sideways_is_kept_and_doubted():
    layout = read([*block(2, 2), card(2.45, 0, math.pi / 2)])
    assert (sizes(layout), len(layout.doubts)) == ([5], 1)


def test_a_row_of_seven_is_a_hand_only_when_it_lies_apart():
    assert read(block(3, 2) + block(7, 1, y=3.9)).arboretums[0].hand == list(range(6, 13))
    snug = read(block(3, 2) + block(7, 1, y=3.2))
    assert (sizes(snug), snug.doubtful_hands) == ([13], [list(range(6, 13))])
    assert sizes(read(block(7, 1))) == [7]


def test_an_overlapping_row_is_a_hand():
    assert read(block(3, 2) + block(7, 1, y=5, gap=-0.45)).arboretums[0].hand == list(range(6, 13))


def test_a_row_that_would_make_one_arboretum_too_large_is_a_hand():
    facing = block(4, 3, y=-9, angle=math.pi) + block(7, 1, y=-12, angle=math.pi)
    layout = read(block(4, 3) + block(7, 1, y=4.8) + facing)
    assert (sizes(layout), layout.doubtful_hands) == ([12, 12], [])
    assert layout.arboretums[0].hand == list(range(12, 19))


def test_a_row_that_the_players_hold_is_not_planted():
    cards = block(3, 2) + block(7, 1, y=3.2)
    assert sizes(read_layout(cards, range(13), held=range(6, 13))) == [6]


def test_an_empty_place_in_an_overlapped_row_stays_empty():
    cards = [card(c * 0.5, r * 1.6) for r in range(2) for c in range(5) if (r, c) != (0, 2)]
    rows = grid_rows({cell: i + 1 for cell, i in read(cards).arboretums[0].cells.items()})
    assert rows == [[1, 2, None, 3, 4], [5, 6, 7, 8, 9]]


def test_cards_heaped_on_an_arboretum_are_reported_as_left_out():
    layout = read([*block(3, 3), card(2.9, 0, 0.5)])
    assert (sizes(layout), layout.left_out) == ([8], [[2, 9]])
