"""Times the referee frame by frame, in CPU time."""

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from treeferee.game.calls import CallType
from treeferee.hardware.frame import Frame
from treeferee.models.crops import Array
from treeferee.referee.loop import Referee

_OF_MOVES = (CallType.PLACED, CallType.PLANTED, CallType.DISCARDED, CallType.PENALTY, CallType.FOUL)


@dataclass
class Timing:
    stages_s: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    calls_ms: list[float] = field(default_factory=list)  # since the last moving frame
    moving_s: list[float] = field(default_factory=list)  # for each frame in which anything moves
    slowest_ms: float = 0  # of any call, the scoring of whole hands included

    def to_a_call_ms(self, percentile: float) -> float | None:
        return round(float(np.percentile(self.calls_ms, percentile)), 1) if self.calls_ms else None


class _Fetch:
    """Stands in for a frame's picture, and notes what fetching it costs."""

    def __init__(self, frame: Frame) -> None:
        self._frame, self.spent_s = frame, 0.0

    def __call__(self) -> Array:
        started = time.process_time()
        picture = self._frame.picture()
        self.spent_s += time.process_time() - started
        return picture


def timed(frames: Iterable[Frame], referee: Referee[Any, Any]) -> Timing:
    timing, since_moving_s = Timing(), 0.0
    stages = timing.stages_s
    mark = time.process_time()
    for frame in frames:
        fetch, starting, fed = _Fetch(frame), referee.tracker is None, time.process_time()
        stages["decoding"] += fed - mark
        calls = referee.feed(replace(frame, picture=fetch))
        spent_s = time.process_time() - fed - fetch.spent_s
        watcher = referee.lookout.watcher
        stage = "still views" if calls or (watcher and watcher.has_looked) else "gate and arms"
        stages["colour conversion"] += fetch.spent_s
        stages["finding the table" if starting else stage] += spent_s
        is_still = watcher is not None and watcher.activity.moving is None and not starting
        timing.moving_s += [] if is_still else [spent_s]
        since_moving_s = spent_s + since_moving_s * is_still
        timing.calls_ms += [1000 * since_moving_s for call in calls if call.type in _OF_MOVES]
        timing.slowest_ms = max(timing.slowest_ms, 1000 * since_moving_s * bool(calls))
        mark = time.process_time()
    return timing
