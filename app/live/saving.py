"""Tries again to store what the journal could not: every few seconds, and once more at exit."""

import math
import sys

from treeferee.hardware.clock import Clock
from treeferee.journal.pictures import Pictures
from treeferee.journal.store import Journal

EVERY_S = 5


class Saving:
    def __init__(self, journal: Journal, pictures: Pictures, clock: Clock) -> None:
        self._journal, self._pictures, self._clock = journal, pictures, clock
        self._tried_s = -math.inf

    def _try(self) -> None:
        self._tried_s = self._clock.now()
        self._journal.catch_up()
        if self._journal.is_behind and self._pictures.make_room():
            self._journal.catch_up()

    def when_due(self) -> None:
        if self._journal.is_behind and self._clock.now() - self._tried_s >= EVERY_S:
            self._try()

    def at_exit(self) -> None:
        self._try()
        if self._journal.is_behind:
            print("warning: the latest calls could not be saved", file=sys.stderr)
