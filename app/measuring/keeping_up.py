"""What a slower processor would call, since it has to skip the frames that come while it works."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from treeferee.datasets.simulator.matching import Event
from treeferee.hardware.frame import Frame
from treeferee.referee.loop import Referee
from treeferee.referee.report import call_json


@dataclass(frozen=True)
class Run:
    calls: list[Event]
    dropped: int  # frames
    was_warned: bool


def slowed(frames: Iterable[Frame], referee: Referee[Any, Any], times: float) -> Run:
    """A camera needs no decoding, and the table is first read before the players begin."""
    calls, busy_until_s, dropped, was_warned, time_s = list[Event](), 0.0, 0, False, 0.0
    for frame in frames:
        if (time_s := frame.time_s) < busy_until_s:
            dropped += 1
            continue
        had_started, mark = referee.lookout.has_started, time.process_time()
        made = referee.feed(frame)
        busy_until_s = time_s + times * had_started * (time.process_time() - mark)
        calls += [call_json(busy_until_s, call) for call in made]
        was_warned |= referee.lookout.warning is not None
    return Run(
        [*calls, *(call_json(time_s, call) for call in referee.finish())], dropped, was_warned
    )
