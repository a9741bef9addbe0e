import math

import pytest

from treeferee.game.bearings import UNTURNED, Arm, Turned
from treeferee.vision.seats import Seats, bearing_of, given_bearings

N, E, S, W = (0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)
TWO, FOUR = ["Ana", "Ben"], ["Ana", "Ben", "Cleo", "Dev"]


def seated(players, sides=None, piles=(), turned=UNTURNED):
    seats = Seats(players, given_bearings(players, sides, turned))
    seats.see_draw_piles(map(bearing_of, piles))
    return seats


def play(seats, *origins):
    """Each card is called for the likeliest player, and nobody corrects that."""
    called = []
    for origin in origins:
        called.append(seats.players_at(origin)[0])
        seats.note(Arm(bearing_of(origin), called[-1]))
    return "".join(name[0] for name in called)


@pytest.mark.parametrize("piles", [(), (N, E, S, W)])
@pytest.mark.parametrize("way", [(S, W, N, E), (S, E, N, W)], ids=["clockwise", "anticlockwise"])
def test_open_seats_are_learned_in_turn_order(way, piles):
    a, b, c, d = way
    assert play(seated(FOUR, piles=piles), a, a, b, c, c, d, a, b) == "AABCCDAB"


def test_a_reach_to_a_player_s_own_pile_is_nobody_s_seat():
    seats, own_pile = seated(TWO, piles=[(0.3, 0), (0.7, 1)]), (0.2, 1)
    seats.players_at(W)
    assert play(seats, (0.65, 1), own_pile, (0.65, 1), N, N, S) == "AAABBA"


def test_a_seat_that_was_learned_wrongly_is_revised():
    seats = seated(TWO)
    play(seats, S, W)  # the second arm was mistaken
    assert play(seats, N, N, S, N, S, S, N)[2:] == "ABAAB"
    assert math.cos(seats.bearings["Ben"]) > 0.9
    assert seats.are_known


def test_given_seats_hold_whoever_starts():
    assert play(seated(TWO, ["s", "n"]), N, N, S, W, N) in ("BBAAB", "BBABB")


def test_an_open_seat_is_learned_beside_given_ones():
    assert play(seated(FOUR[:3], ["s", "", "n"]), S, W, N, S, W) == "ABCAB"


def test_two_on_one_side_sit_clockwise():
    seats = seated(FOUR[:3], ["s", "s", "n"])
    assert [seats.players_at((x, 1)) for x in (0.75, 0.25)] == [("Ana",), ("Ben",)]


def test_correcting_the_first_card_changes_the_seats_but_one_slip_later_does_not():
    def arms(count):
        return [Arm(bearing_of((S, N)[n % 2]), TWO[n % 2]) for n in range(count)]

    seats = seated(TWO, piles=[N, S])
    seats.follow([Arm(bearing_of(S), "Ben", is_sure=True)])
    assert seats.players_at(N) == ("Ana",)
    seats.follow([*arms(12), Arm(bearing_of(S), "Ben", is_sure=True)])
    assert seats.players_at(N) == ("Ben",)


def test_players_who_change_places_are_believed_after_a_few_corrections():
    seats = seated(TWO, ["s", "n"], piles=[N, S])
    play(seats, *[S, N] * 10)
    for origin, name in [(N, "Ana"), (S, "Ben")] * 2:
        seats.note(Arm(bearing_of(origin), name, is_sure=True))
    assert seats.players_at(N) == ("Ana",)


def test_given_sides_turn_with_the_picture():
    turned = Turned(0, is_mirrored=True).then(Turned(math.tau / 4))
    assert play(seated(TWO, ["w", "e"], turned=turned), N, S) == "BA"
