"""Notices when the table has been cleared and dealt again, so that another game may begin."""

import math

from treeferee.games import registry
from treeferee.hardware.frame import Frame
from treeferee.live.match import Match
from treeferee.vision.motion.gate import Gate

STILL_S = 1.2  # dealing never pauses for so long
LONG_STILL_S = 6.0  # nor does laying cards out to be counted, or packing them away
SPARE_PILES = 2  # of cards that were not dealt. More are cards that have been laid out
SPECK = 0.002  # of the picture: a movement of less is no hand
PATIENCE_S = 20 * 60  # after a game, for the next


class NextGame:
    """It reads the table once each time that this has come to rest."""

    def __init__(self, last: Match) -> None:
        self.last, self.is_over, self.is_set_up = last, False, False
        self._gate: Gate | None = None
        self._since_s: float | None = None
        self._moved_s: float | None = None  # if anything has since the last reading
        self._due_s = math.inf  # when the game begins, unless something moves

    def _wait_s(self, frame: Frame) -> float:
        """How long the table must lie like this to be taken for a new deal."""
        settings = self.last.game.settings
        referee, _ = registry.refereeing(settings, self.last.deck)
        referee.feed(frame)
        piles = referee.tracker.face_down_piles if referee.tracker else 0
        spare = piles - len(settings.players)
        if registry.PARTS[settings.game].has_hands and piles and spare <= 0:
            return LONG_STILL_S
        if 0 <= spare <= SPARE_PILES:
            return LONG_STILL_S if self.last.awaits_a_count else STILL_S
        return math.inf

    def feed(self, frame: Frame) -> None:
        now = frame.time_s
        self._since_s = now if self._since_s is None else self._since_s
        if self._gate is None or self._gate.pending.shape != frame.small.shape:
            self._gate = Gate(frame)
        if (moving := self._gate.feed(frame).moving) is not None and moving.mean() > SPECK:
            self._moved_s, self._due_s = now, math.inf
        elif self._moved_s is not None and now > self._moved_s + STILL_S:
            self._due_s = self._moved_s + self._wait_s(frame)
            self._moved_s, self._gate = None, None
        self.is_set_up = now > self._due_s
        self.is_over = self.is_set_up or now > self._since_s + PATIENCE_S
