from treeferee.hardware.clock import Clock


class FakeClock(Clock):
    def __init__(self):
        self.time_s = 0.0

    def now(self):
        return self.time_s

    def sleep(self, seconds):
        self.time_s += max(seconds, 0)
