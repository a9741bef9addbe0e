"""The referee loop that the games share: frames to observations, observations to calls."""

from collections.abc import Callable, Iterator
from typing import Generic, Protocol, TypeVar

from treeferee.game.calls import Call
from treeferee.game.ledger import Correction, Entry, Insertion, Ledger, Seen, State
from treeferee.hardware.frame import Frame
from treeferee.vision.motion.gate import Gate
from treeferee.vision.motion.steady import SteadyTable

Seen_co = TypeVar("Seen_co", covariant=True)
State_contra = TypeVar("State_contra", contravariant=True)


class Tracker(Protocol[Seen_co, State_contra]):
    table: SteadyTable

    def feed(self, frame: Frame, game: State_contra) -> Iterator[Seen_co]: ...

    def adopt(self, game: State_contra) -> None:
        """Go on from a state that the players have corrected."""

    def finish(self, game: State_contra) -> Iterator[Seen_co]:
        """Report what was waiting for a better view, now that none will come."""


class Referee(Generic[Seen, State]):
    """Holds nothing that matters but the ledger, so a new one on the same ledger carries on."""

    def __init__(
        self,
        ledger: Ledger[Seen, State],
        start: Callable[[Frame, State], Tracker[Seen, State] | None],
    ) -> None:
        """`start` makes a tracker from one still frame and the state, or None if it cannot yet."""
        self.ledger = ledger
        self.tracker: Tracker[Seen, State] | None = None
        self._start = start
        self._gate: Gate | None = None

    def feed(self, frame: Frame) -> list[Call]:
        if self.tracker is None:
            self._gate = self._gate or Gate(frame)
            if self._gate.feed(frame).look:
                self.tracker = self._start(frame, self.ledger.state)
        if self.tracker is None:
            return []
        return [
            call
            for seen in self.tracker.feed(frame, self.ledger.state)
            for call in self.ledger.observe(seen)
        ]

    def finish(self) -> list[Call]:
        waiting = self.tracker.finish(self.ledger.state) if self.tracker else ()
        return [call for seen in waiting for call in self.ledger.observe(seen)]

    def tell(self, entry: Entry[Seen]) -> list[Call]:
        """Take the players' word. All after it is recomputed, and the tracker follows."""
        if isinstance(entry, Correction | Insertion):
            calls = self.ledger.correct(entry)
        else:
            calls = self.ledger.observe(entry)
        if self.tracker:
            self.tracker.adopt(self.ledger.state)
        return calls

    def look_afresh(self) -> None:
        """Forget the table, and read it again at the next still view."""
        self.tracker = self._gate = None
