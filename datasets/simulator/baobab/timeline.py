"""Where a hand or a card is at each moment."""

import bisect
from dataclasses import dataclass

import numpy as np

from treeferee.datasets.art.paint import Array
from treeferee.datasets.simulator.baobab.take import RATE


class Hand:
    def __init__(self, shoulder: Array, home: Array, fidget: Array) -> None:
        """`fidget` has the size and the rate of its restlessness at home, across and down."""
        self.shoulder, self.home, self._fidget = shoulder, home, fidget
        self._times, self._places = [0.0], [home]

    @property
    def free_s(self) -> float:
        """When it has done all that it was told."""
        return self._times[-1]

    @property
    def place(self) -> Array:
        return self._places[-1]

    def move(self, place: Array, seconds: float) -> float:
        """Returns the time at which it arrives."""
        self._times.append(self.free_s + seconds)
        self._places.append(place)
        return self.free_s

    def wait(self, until_s: float) -> None:
        self.move(self.place, max(until_s - self.free_s, 0))

    def grip_on(self, centre: Array, depth: float) -> Array:
        """Where the fingers are when they hold a card, reaching `depth` cards over its edge."""
        back = (self.shoulder - centre) * (1, 1, 0)
        return np.asarray(centre + back / np.linalg.norm(back) * (0.5 - depth) + (0, 0, 0.05))

    def at(self, time_s: float) -> Array:
        after = bisect.bisect_right(self._times, time_s)
        place = self._places[after - 1]
        if after < len(self._times):
            share = (time_s - self._times[after - 1]) / (
                self._times[after] - self._times[after - 1]
            )
            place = place + (self._places[after] - place) * (3 * share**2 - 2 * share**3)
        size, rate = self._fidget
        sway = size * np.sin(rate * time_s + rate) * np.sin(0.37 * rate[::-1] * time_s)
        return np.asarray(place + np.append(sway, 0) * np.exp(-np.sum((place - self.home) ** 2)))


@dataclass(frozen=True, eq=False)
class Cue:
    """From this time on, a thing follows a path and stays at its end. With none, it is gone."""

    time_s: float
    path: Array | None
    hand: Hand | None = None  # if this holds it, the path is from the fingers
    is_flying: bool = False
    is_paid: bool = False  # it lies on a penalty pile

    def step(self, time_s: float) -> int:
        """How far along its path it is."""
        last = 0 if self.path is None else len(self.path) - 1
        return round(min((time_s - self.time_s) * RATE, last))

    def at(self, time_s: float) -> Array:
        assert self.path is not None
        pose = self.path[self.step(max(time_s, self.time_s))]
        return np.asarray(pose + np.pad(self.hand.at(time_s), (0, 4)) if self.hand else pose)


def current(cues: list[Cue], time_s: float) -> Cue | None:
    """The cue in force, unless the thing is not there. They are in the order of time."""
    after = bisect.bisect_right(cues, time_s, key=lambda cue: cue.time_s)
    return cues[after - 1] if after and cues[after - 1].path is not None else None
