"""Locks a Pi camera's exposure and white balance, and renews them when the light changes.

Left on automatic they would follow every sleeve, and the whole table would seem to change.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Controls = dict[str, Any]

SETTLE_S = 1.5  # how long the automatics are given
CHANGE = 1.3  # the factor by which the table's brightness must change
CHANGE_S = 2.0  # and for how long, so that it is no passing arm or shadow
AUTOMATIC: Controls = {"ExposureTime": 0, "AnalogueGain": 0.0, "ColourGains": (0.0, 0.0)}


class Exposure:
    def __init__(self, flicker_us: int) -> None:
        self._flicker_us = flicker_us
        self._since_s: float | None = None  # when the settling, or the change, began
        self._level: float | None = None  # the brightness that was locked
        self.locked = False

    def _lock(self, metadata: Controls) -> Controls:
        # The anti-flicker mode steers only the automatics; whole flickers keep a fixed one even.
        time_us = metadata["ExposureTime"]
        even_us = (time_us + 50) // self._flicker_us * self._flicker_us or time_us
        gain = metadata["AnalogueGain"] * time_us / even_us
        colours = (
            {"ColourGains": tuple(metadata["ColourGains"])} if "ColourGains" in metadata else {}
        )
        return {"ExposureTime": even_us, "AnalogueGain": gain} | colours

    def follow(self, time_s: float, small: NDArray[Any], metadata: Controls) -> Controls:
        """The controls to set after a frame, if any."""
        level = float(np.median(small[::8, ::8])) + 8
        if self.locked and abs(math.log(level / (self._level or level))) < math.log(CHANGE):
            self._since_s = None
            return {}
        self._since_s = time_s if self._since_s is None else self._since_s
        if time_s - self._since_s < (CHANGE_S if self.locked else SETTLE_S):
            return {}
        self.locked, self._level, self._since_s = not self.locked, level, None
        return self._lock(metadata) if self.locked else AUTOMATIC
