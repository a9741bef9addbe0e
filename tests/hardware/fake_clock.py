import math

from treeferee.hardware.clock import Clock


class FakeClock(Clock):
    def __init__(self):
        self.time_s = 0.0

    def now(self):
        return self.time_s

    def sleep(self, seconds):
        if not math.isfinite(max(seconds, 0)):
            raise ValueError("the real clock refuses this too")
        self.time_s += max(seconds, 0)
