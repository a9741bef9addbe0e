"""Sends simulated games through the real pipeline, for the demo and for measuring.

`python -m treeferee.referee.simulated FIRST LAST` measures the whole games with those seeds.
"""

import sys
import tempfile
from pathlib import Path

from treeferee.datasets.simulator.baobab import SimulatedBaobab
from treeferee.datasets.simulator.matching import compare
from treeferee.hardware.photos import write_photo
from treeferee.referee.baobab import baobab_referee
from treeferee.referee.report import call_json
from treeferee.teaching import lesson, sources
from treeferee.vision.decks.deck import Deck


def taught_deck(game: SimulatedBaobab) -> Deck:
    """The game's deck, learned from its photo as `treeferee teach` learns one."""
    with tempfile.TemporaryDirectory() as scratch:
        write_photo(photo := Path(scratch, "teach.jpg"), game.teaching_photo())
        return lesson.extended(
            None, sources.from_photo(photo, None, "baobab"), "baobab", replacing=False
        )[0]


def varied_game(seed: int) -> SimulatedBaobab:
    """Consecutive seeds go through the numbers of players, the card shapes and the frame rates."""
    return SimulatedBaobab(
        seed, 2 + seed % 3, square=seed % 4 == 3, rate=30 if seed % 5 == 4 else 10
    )


def measure(seeds: range) -> None:
    for seed in seeds:
        game = varied_game(seed)
        referee = baobab_referee(taught_deck(game), game.setup, game.sides)
        calls = [
            call_json(frame.time_s, call) for frame in game.frames() for call in referee.feed(frame)
        ]
        result = compare((call_json(*event) for event in game.truth), calls)
        events, asked = len(game.truth), sum(call["type"] == "question" for call in calls)
        print(
            f"seed {seed}: {events} events, {events - len(result.missed)} called right, "
            f"{len(result.wrong)} wrong calls, {asked} questions, "
            f"winners {'right' if referee.ledger.state.winners == game.game.winners else 'wrong'}",
            flush=True,
        )


if __name__ == "__main__":
    measure(range(int(sys.argv[1]), int(sys.argv[2]) + 1))
