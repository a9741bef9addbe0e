"""Notices when the table has been cleared and dealt again, so that another game may begin."""

from treeferee.games import registry
from treeferee.hardware.frame import Frame
from treeferee.live.match import Match
from treeferee.vision.motion.gate import Gate

STILL_S = 1.2  # dealing never pauses for so long
SPECK = 0.002  # of the picture: a movement of less is no hand
PATIENCE_S = 20 * 60  # after a game, for the next


class NextGame:
    """It reads the table once each time that this has come to rest."""

    def __init__(self, last: Match) -> None:
        self.last, self.is_over, self.is_set_up = last, False, False
        self._gate: Gate | None = None
        self._since_s: float | None = None
        self._moved_s: float | None = None  # if anything has since the last reading

    def _looks_set_up(self, frame: Frame) -> bool:
        referee, _ = registry.refereeing(self.last.game.settings, self.last.deck)
        referee.feed(frame)
        return referee.tracker is not None and referee.tracker.is_set_up

    def feed(self, frame: Frame) -> None:
        now = frame.time_s
        self._since_s = now if self._since_s is None else self._since_s
        if self._gate is None or self._gate.pending.shape != frame.small.shape:
            self._gate = Gate(frame)
        if (moving := self._gate.feed(frame).moving) is not None and moving.mean() > SPECK:
            self._moved_s = now
        elif self._moved_s is not None and now > self._moved_s + STILL_S:
            self._moved_s, self._gate = None, None
            self.is_set_up = self._looks_set_up(frame)
        self.is_over = self.is_set_up or now > self._since_s + PATIENCE_S
