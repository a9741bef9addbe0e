"""Locks a Pi camera's exposure and white balance, and renews them when the light changes.

Left on automatic they would follow every sleeve, and the whole table would seem to change.
"""

import math
from typing import Any

from numpy.typing import NDArray

from treeferee.hardware.light import Light

Controls = dict[str, Any]

AUTOMATIC: Controls = {"ExposureTime": 0, "AnalogueGain": 0.0, "ColourGains": (0.0, 0.0)}
STEADY = (0.5, 0.007)  # the automatics are done once, in this many seconds, they move by this share
LONGEST_SETTLE_S = 6.0  # under a flickering screen they never are
SHARP_US = 20_000  # a longer shutter smears a thrown card
LONGEST_US = 33_400  # for light so poor that the gain runs out


def _brightening(metadata: Controls) -> float:
    gain = metadata["AnalogueGain"] * metadata.get("DigitalGain", 1)
    return float(metadata["ExposureTime"] * gain)


class Exposure:
    def __init__(self, flicker_us: int, most_gain: float) -> None:
        self._flicker_us, self._most_gain = flicker_us, most_gain
        self._light: Light | None = None  # as it was when they were locked
        self._began_s: float | None = None
        self._earlier: tuple[float, list[float]] | None = None

    @property
    def is_locked(self) -> bool:
        return self._light is not None

    def _lock(self, metadata: Controls) -> Controls:
        wanted = _brightening(metadata)
        needed_us = math.ceil(wanted / self._most_gain / self._flicker_us) * self._flicker_us
        time_us = min(metadata["ExposureTime"], max(SHARP_US, min(needed_us, LONGEST_US)))
        # The anti-flicker mode steers only the automatics; whole flickers keep a fixed one even.
        even_us = (time_us + 50) // self._flicker_us * self._flicker_us or time_us
        controls = {"ExposureTime": even_us, "AnalogueGain": min(wanted / even_us, self._most_gain)}
        colours = metadata.get("ColourGains")
        return controls | ({"ColourGains": tuple(colours)} if colours else {})

    def _has_settled(self, time_s: float, metadata: Controls) -> bool:
        """White balance moves a twentieth of the way each frame, so no fixed wait would do."""
        now = [_brightening(metadata), *metadata.get("ColourGains", ())]
        if self._began_s is None or self._earlier is None:
            self._began_s, self._earlier = time_s, (time_s, now)
        earlier_s, earlier = self._earlier
        if time_s - earlier_s < STEADY[0]:
            return False
        self._earlier = time_s, now
        pairs = zip(now, earlier, strict=False)
        is_steady = all(math.isclose(*pair, rel_tol=STEADY[1]) for pair in pairs)
        # The first few frames may still be under the earlier controls.
        return (
            is_steady and earlier_s > self._began_s
        ) or time_s - self._began_s > LONGEST_SETTLE_S

    def follow(self, time_s: float, small: NDArray[Any], metadata: Controls) -> Controls:
        """The controls to set after a frame, if any."""
        if self._light is None and self._has_settled(time_s, metadata):
            self._light = Light()
            return self._lock(metadata)
        if self._light is not None and self._light.has_changed(time_s, small):
            self._light = self._began_s = None
            return AUTOMATIC
        return {}
