"""A speaker that can be unplugged, takes time to speak and stops when it is no longer wanted."""

import threading
import time
from queue import SimpleQueue

from treeferee.hardware.speaker import SpeakerError
from treeferee.wording import languages

CHECK, FAULT = ".", "(a fault)"
POLL_S = 0.02  # how often it asks whether it is still wanted, and the least that a sentence takes


class FakeSpeaker:
    def __init__(self, faults=()):
        """`faults` says of its first uses whether each one fails."""
        self._faults = list(faults)
        self.started = SimpleQueue()  # each text as it begins, or FAULT
        self.said = []  # the text and language of each sentence that was said to its end
        self.may_finish = threading.Event()  # clear it, and a sentence goes on until it is cut off
        self.may_finish.set()

    def check(self):
        self.say(CHECK, lambda: True)

    def say(self, text, wanted, language="en"):
        assert isinstance(text, str), text
        assert language in languages.codes(), language  # test_speaker.py tries each on espeak-ng
        if not wanted():
            return
        if self._faults and self._faults.pop(0):
            self.started.put(FAULT)
            raise SpeakerError("this machine has no speaker that works")
        self.started.put(text)
        while True:
            time.sleep(POLL_S)
            if text == CHECK or not wanted():
                return
            if self.may_finish.is_set():
                self.said.append((text, language))
                return
