"""Chooses ten frames a second from a camera that gives more."""

import math

STEP_S = 0.1
LEAST_GAP_S = 0.02  # after a silence, so that the frames that were missed are not made up for


class Pace:
    """Keeps to a timetable. Waiting a whole step after each frame would turn 15 a second to 7.5."""

    def __init__(self) -> None:
        self._due_s = -math.inf

    def takes(self, time_s: float) -> bool:
        if time_s < self._due_s:
            return False
        self._due_s = max(self._due_s + STEP_S, time_s + LEAST_GAP_S)
        return True
