"""Starts a watcher as soon as the table can be seen, and gives it up when it no longer can."""

import statistics
from collections import deque
from collections.abc import Callable

from treeferee.hardware.frame import Frame
from treeferee.models.crops import Array
from treeferee.vision.motion.gate import Activity, Gate
from treeferee.vision.track.table_watcher import TableWatcher
from treeferee.vision.viewing import visibility
from treeferee.vision.viewing.visibility import Problem, Warnings

GIVE_UP_S = 2.0  # blind for longer than this, what was believed cannot be trusted
RETRY_S = (1.0, 5.0)  # between attempts to start: after a change, and without any
GAPS_KEPT = 6  # few, since a very slow processor sees only a few frames a minute
CALM = 0.15  # of the picture may be moving when the table is read

Start = Callable[[Frame], TableWatcher | Problem]


class Lookout:
    def __init__(self, start: Start) -> None:
        self._start, self._warnings = start, Warnings()
        self.watcher: TableWatcher | None = None
        self.has_started = False
        self.warning: Problem | None = None  # to be given now, for the newest frame
        self._gate: Gate | None = None  # until there is a watcher
        self._thumbnail: Array | None = None  # of the last frame
        self._tried_s: float | None = None
        self.obstacle = Problem.EMPTY  # why there is no watcher
        self._has_changed = True
        self._gaps_s = deque([0.0] * GAPS_KEPT, GAPS_KEPT)
        self._now_s = self._seen_s = 0.0

    @property
    def problem(self) -> Problem | None:
        """What has been warned of, for as long as it lasts."""
        return self._warnings.problem

    @property
    def can_see(self) -> bool:
        """Whether the newest frame showed the table."""
        return self.watcher is not None and self._seen_s == self._now_s

    def forget(self) -> None:
        """Read the table afresh at the next frame."""
        self.watcher = self._gate = self._tried_s = self._thumbnail = None

    def feed(self, frame: Frame) -> None:
        gap_s, now, self._now_s = frame.time_s - self._now_s, frame.time_s, frame.time_s
        before, self._thumbnail = self._thumbnail, visibility.thumbnail(frame)
        if before is not None and visibility.has_turned(before, self._thumbnail):
            self.forget()
        if visibility.is_dark(frame):
            problem: Problem | None = Problem.DARK
            self._gate, self._tried_s, self.obstacle = None, now, Problem.DARK
        elif self.watcher is None:
            problem = self._try_to_start(frame)
        else:
            slowness = self._slowness(gap_s, self.watcher)
            self.watcher.feed(frame)
            problem = slowness or _hindrance(self.watcher)
            self._seen_s = self._seen_s if self.watcher.activity.lost else now
        if self.watcher and now - self._seen_s > GIVE_UP_S:
            self.watcher, self.obstacle = None, problem or Problem.BLOCKED
            self._tried_s = now
        self.warning = self._warnings.note(problem, now)

    def _slowness(self, gap_s: float, watcher: TableWatcher) -> Problem | None:
        """By the gaps after frames in which something moved, since those take longest. A recording
        may leave the others out."""
        if watcher.activity.moving is not None:
            self._gaps_s.append(gap_s)
        is_slow = statistics.median_low(self._gaps_s) > visibility.LONGEST_GAP_S
        return Problem.SLOW if is_slow else None

    def _is_worth_trying(self, activity: Activity) -> bool:
        if self._tried_s is None:
            return True
        waited_s = activity.time_s - self._tried_s
        return activity.busy.mean() < CALM and waited_s >= RETRY_S[not self._has_changed]

    def _try_to_start(self, frame: Frame) -> Problem | None:
        if self._gate is None:
            self._gate, self._has_changed = Gate(frame), True
        activity = self._gate.feed(frame)
        self._has_changed |= activity.moving is not None
        if self._is_worth_trying(activity):
            self._thumbnail = None  # whoever starts may find the picture mirrored, and turn it
            self._tried_s, self._has_changed = frame.time_s, False
            self._gate = Gate(frame)
            started = self._start(frame)
            if isinstance(started, TableWatcher):
                self.watcher, self.has_started, self._gate = started, True, None
                self._seen_s = frame.time_s
                return None
            hidden = started == Problem.EMPTY and (visibility.is_blank(frame) or self.has_started)
            self.obstacle = Problem.BLOCKED if hidden else started
        return Problem.RESTLESS if activity.busy.mean() > CALM else self.obstacle


def _hindrance(watcher: TableWatcher) -> Problem | None:
    activity = watcher.activity
    if activity.lost:
        return Problem.RESTLESS if activity.moving is not None else Problem.BLOCKED
    hidden, moving = watcher.out_of_sight()
    if hidden <= visibility.OUT_OF_SIGHT:
        return None
    return Problem.RESTLESS if moving > visibility.OUT_OF_SIGHT else Problem.BLOCKED
