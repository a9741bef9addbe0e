import math

from treeferee.hardware.clock import Clock

BOOTED_S = 5000  # the real clock counts from the machine's start, and not from the program's


class FakeClock(Clock):
    def __init__(self):
        self.elapsed_s = 0.0

    def now(self):
        return BOOTED_S + self.elapsed_s

    def sleep(self, seconds):
        if not math.isfinite(max(seconds, 0)):
            raise ValueError("the real clock refuses this too")
        self.elapsed_s += max(seconds, 0)
