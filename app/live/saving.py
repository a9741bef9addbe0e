"""Holds room for the journal, and tries again what it could not do: now and then, and at exit."""

import math
import sys

from treeferee.hardware.clock import Clock
from treeferee.journal.pictures import Pictures
from treeferee.journal.store import Journal

EVERY_S = 5
CHORES_EVERY_S = 60  # they rewrite the whole journal, which wears a Pi's card


class Saving:
    def __init__(self, journal: Journal, pictures: Pictures, clock: Clock) -> None:
        self._journal, self._pictures, self._clock = journal, pictures, clock
        self._tried_s = self._filled_s = self._chores_s = -math.inf

    def _try(self) -> None:
        self._tried_s = self._clock.now()
        self._journal.catch_up()
        if self._journal.is_behind and self._pictures.make_room():
            self._journal.catch_up()

    def when_due(self) -> None:
        now_s = self._clock.now()
        if self._journal.is_behind:
            if now_s - self._tried_s >= EVERY_S:
                self._try()
        elif now_s - self._filled_s >= EVERY_S:
            self._filled_s = now_s
            self._journal.fill_reserve()

    def between_games(self) -> None:
        """Chores take seconds, for which a game that is being watched cannot wait."""
        journal, now_s = self._journal, self._clock.now()
        if journal.has_chores and not journal.is_behind and now_s - self._chores_s > CHORES_EVERY_S:
            self._chores_s = now_s
            journal.finish_chores()

    def at_exit(self) -> None:
        self._try()
        self._journal.finish_chores()
        if self._journal.is_behind:
            print("warning: the latest calls could not be saved", file=sys.stderr)
