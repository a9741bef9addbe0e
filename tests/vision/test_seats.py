from treeferee.vision.seats import Seats


def test_seats_are_learned_in_turn_order():
    seats = Seats(["Ana", "Ben", "Cleo"])
    origins = [(0.5, 0), (0.55, 0), (1, 0.5), (0.4, 1), (0.45, 0)]
    assert [seats.players_at(origin)[0] for origin in origins] == [
        "Ana",
        "Ana",
        "Ben",
        "Cleo",
        "Ana",
    ]


def test_two_on_one_side_sit_clockwise():
    seats = Seats(["Ana", "Ben", "Cleo"], ["s", "s", "n"])
    assert [seats.players_at((x, 1)) for x in (0.75, 0.25)] == [("Ana",), ("Ben",)]
    assert set(seats.players_at((0.5, 1))) == {"Ana", "Ben"}


def test_an_open_seat_is_learned_and_a_given_one_stays():
    seats = Seats(["Ana", "Ben", "Cleo"], ["s", "", "n"])
    assert not seats.are_known
    assert seats.players_at((0, 0.5)) == ("Ben",)
    seats.learn({"Ana": 0.1, "Ben": 1.6})
    assert [seats.players_at(at) for at in ((0.5, 1), (1, 0.5))] == [("Ana",), ("Ben",)]
