import numpy as np
import pytest

from treeferee.hardware.frame import Frame
from treeferee.vision.motion.gate import Gate
from treeferee.vision.seats import Seats


def looks(positions, rate=10, row=60):
    """The times at which the gate looks, as a square moves under noise and flicker."""
    rng = np.random.default_rng(0)
    table, frames = rng.uniform(90, 130, (144, 256)), []
    for index, x in enumerate(positions):
        picture = table.copy()
        picture[row : row + 14, x : x + 14] = 220
        noisy = picture * (1 + 0.06 * np.sin(index * 2)) + rng.normal(0, 2, table.shape)
        frames.append(
            Frame(
                index / rate,
                noisy.astype(np.uint8),
                lambda: pytest.fail("the full picture was fetched"),
            )
        )
    gate = Gate(frames[0])
    return [round(frame.time_s, 1) for frame in frames if gate.feed(frame).look]


def test_a_still_table_is_looked_at_twice_and_then_left_alone():
    assert len(looks([100] * 100)) == 2


@pytest.mark.parametrize("rate", [10, 30])
def test_the_gate_waits_for_movement_to_end(rate):
    assert looks([*range(70, 160, 90 // rate), *[160] * rate], rate) == [1.3]


def test_fidgeting_at_the_edge_does_not_block_looking():
    assert looks([100, 106] * 10, row=2)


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
