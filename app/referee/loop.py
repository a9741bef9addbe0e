"""The referee loop that the games share: frames to observations, observations to calls."""

import gc
from collections.abc import Callable, Sequence
from typing import Any, Generic, Protocol, TypeVar

from treeferee.game.calls import Call
from treeferee.game.entries import Entry, Seen
from treeferee.game.ledger import Ledger, Rules, Stage
from treeferee.hardware.frame import Frame
from treeferee.models.crops import Array
from treeferee.vision.detect.own_model import OwnModel, using
from treeferee.vision.detection import Detection
from treeferee.vision.steps import Steps
from treeferee.vision.track.table_watcher import TableWatcher
from treeferee.vision.viewing.framing import FirstLook, Framing
from treeferee.vision.viewing.lookout import Lookout
from treeferee.vision.viewing.visibility import Problem


class Game(Rules[Any], Protocol):
    def snapshot(self) -> Any:
        """A frozen copy of what vision may know."""


State = TypeVar("State", bound=Game)


class Tracker(Protocol):
    """Turns what happens on the table into one game's observations, which wait in `steps`."""

    steps: Steps[Any, Any]
    is_stale: bool  # the table is to be read again
    face_down_piles: int  # when the table was first read, if it showed no sign of play; or else 0

    @property
    def watcher(self) -> TableWatcher: ...

    def feed(self, frame: Frame) -> None:
        """Go by what the watcher has just made of this frame."""

    def card_in_hand(self) -> tuple[str, tuple[str, ...]] | None:
        """The card that has been turned up and not played yet, and who may hold it. It costs a look
        at whatever moves, so it is asked at each frame or not at all."""

    def known_cards(self, game: Any) -> tuple[list[tuple[Detection, str]], Detection | None]:
        """Where the cards that have been played lie, with a snapshot's names, and any tin."""

    def adopt(self, game: Any) -> None:
        """Go on from a snapshot of a game that the players have corrected."""

    def finish(self) -> None:
        """Report what was waiting for a better view, now that none will come."""


class Referee(Generic[Seen, State]):
    """Holds nothing that matters but the ledger, so a new one on the same ledger carries on."""

    def __init__(
        self,
        ledger: Ledger[Seen, State],
        start: Callable[[FirstLook, Any], Tracker | Problem],
        framing: Framing,
    ) -> None:
        """`start` makes a tracker from one frame and a snapshot, or says why it cannot."""
        self.ledger, self.lookout = ledger, Lookout(self._start_tracker)
        self.tracker: Tracker | None = None
        self._start, self.framing = start, framing
        self.own_model: OwnModel | None = None

    def _start_tracker(self, frame: Frame) -> TableWatcher | Problem:
        gc.collect()  # an earlier tracker holds many pictures, and parts that refer to each other
        look = self.framing.first_look(frame)
        started = self._start(look, self.ledger.state.snapshot())
        if isinstance(started, Problem):
            return started
        self.tracker = started
        self.framing.hold(look)
        return started.watcher

    def _calls(self) -> list[Call]:
        calls = []
        while self.tracker and self.tracker.steps:
            for seen in self.tracker.steps.take(self.ledger.state.snapshot()):
                calls += self.ledger.observe(seen)
        return calls

    def _watch(self, frame: Frame) -> None:
        seen, tracker = self.framing.frame(frame), self.tracker
        self.lookout.feed(seen)  # which gives it to the tracker's watcher, if the table shows
        if self.lookout.watcher is None:
            self.tracker = None
            self.framing.let_go()
        elif tracker and tracker is self.tracker and self.lookout.can_see:
            tracker.feed(seen)

    def _judge(self) -> list[Call]:
        stage, calls = self.ledger.state.stage, self._calls()
        if calls:
            self.framing.move_is_over()
        is_outdated = self._has_reopened(stage) or (self.framing.is_resized and bool(calls))
        if self.tracker and (self.tracker.is_stale or is_outdated):
            self.look_afresh()
        return calls

    def feed(self, frame: Frame) -> list[Call]:
        with using(self.own_model):
            return self._feed(frame)

    def _feed(self, frame: Frame) -> list[Call]:
        self._watch(frame)
        again = self.tracker and self.framing.frames_to_watch_again(frame, self.tracker.watcher)
        if not again:
            return self._judge()
        self.look_afresh()
        calls = []
        for earlier in again:
            self._watch(earlier)
            calls += self._judge()
        return calls

    def finish(self) -> list[Call]:
        with using(self.own_model):
            if self.tracker:
                self.tracker.finish()
            return self._calls()

    def steadied(self, picture: Array) -> Array:
        """The newest frame's picture, in the pixels in which the tracker knows the cards."""
        picture = self.framing.picture(picture)
        return self.tracker.watcher.steadied(picture) if self.tracker else picture

    def amend(self, entries: Sequence[Entry[Seen]]) -> dict[int, list[Call]]:
        """Take the players' word. Everything is judged again, and the tracker follows."""
        stage, changes = self.ledger.state.stage, self.ledger.amend(entries)
        if self._has_reopened(stage):
            self.look_afresh()
        elif self.tracker:
            self.tracker.adopt(self.ledger.state.snapshot())
        return changes

    def tell(self, entry: Entry[Seen]) -> list[Call]:
        return [call for calls in self.amend([entry]).values() for call in calls]

    def _has_reopened(self, earlier: Stage) -> bool:
        """Then what the tracker took for cards being revealed was part of play."""
        was_revealing = earlier in (Stage.REVEALING, Stage.SCORED)
        return was_revealing and self.ledger.state.stage == Stage.PLAYING

    def look_afresh(self) -> None:
        """Forget the table, and read it again from the next frame."""
        self.tracker = None
        self.lookout.forget()
        self.framing.let_go()
