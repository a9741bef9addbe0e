"""Runs a recording through the referee, printing each call as it is made."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from rich.console import Console
from rich.progress import Progress

from treeferee.errors import InputError
from treeferee.game.calls import Call
from treeferee.hardware.frame import Frame
from treeferee.hardware.recorder import VideoWriter
from treeferee.models.crops import Array
from treeferee.referee import report, tracked, warnings
from treeferee.referee.loop import Referee
from treeferee.referee.tree_beliefs import with_tree
from treeferee.vision.baobab.tracker import TreeTracker
from treeferee.vision.track.rest_watcher import RestWatcher
from treeferee.vision.viewing.visibility import Problem
from treeferee.wording.languages import DEFAULT, translated, with_text_in

SET_UP_S = 90  # long enough to set the table with the camera already running


@dataclass(frozen=True)
class Recording:
    name: str
    frames: Iterable[Frame]
    duration_s: float | None


def _with_beliefs(frame: Frame, referee: Referee[Any, Any]) -> Array:
    picture, watcher = referee.framing.picture(frame.picture()), referee.lookout.watcher
    if isinstance(referee.tracker, TreeTracker):
        return with_tree(picture, referee.tracker)
    return tracked.with_tracks(picture, watcher if isinstance(watcher, RestWatcher) else None)


def replay(
    recording: Recording,
    referee: Referee[Any, Any],
    presenter: report.Presenter,
    writer: VideoWriter | None = None,
    *,
    as_json: bool = False,
    debug: bool = False,
    language: str = DEFAULT,
) -> list[float]:
    """Returns the time of each of the ledger's entries."""
    lines, times_s = list[str](), list[float]()
    time_s, console = 0.0, Console(stderr=True)

    lookout = referee.lookout

    def tell(line: str, event: dict[str, Any]) -> None:
        lines.append(translated(line, language))
        print(json.dumps(with_text_in(event, language)) if as_json else lines[-1], flush=True)

    def announce(calls: list[Call]) -> None:
        times_s.extend([time_s] * (len(referee.ledger.entries) - len(times_s)))
        for call in calls:
            tell(report.call_line(time_s, call), report.call_json(time_s, call))

    # The bar passes printed lines through its own console, which would take them out of a pipe.
    shared = Console().is_terminal and not as_json
    with Progress(
        console=console, transient=True, redirect_stdout=shared, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Refereeing", total=recording.duration_s)
        for frame in recording.frames:
            time_s = frame.time_s
            announce(referee.feed(frame))
            if problem := lookout.warning:
                tell(warnings.warning_line(time_s, problem), warnings.warning_json(time_s, problem))
            if not lookout.has_started and time_s > SET_UP_S:
                break
            if writer:
                picture = (
                    _with_beliefs(frame, referee)
                    if debug
                    else report.shown(referee.steadied(frame.picture()), presenter, language)
                )
                writer.write(
                    time_s,
                    report.captioned(picture, lines, translated(presenter.standings(), language)),
                )
            bar.update(task, completed=time_s)
    if not lookout.has_started:
        cause = warnings.WARNINGS[lookout.obstacle]
        is_vague = lookout.obstacle in (Problem.EMPTY, Problem.BLOCKED)
        raise InputError(f"{recording.name}: {presenter.nothing_found if is_vague else cause}")
    announce(referee.finish())
    result = with_text_in(presenter.result(), language)
    if as_json:
        print(json.dumps({"t": round(time_s, 2), "type": "result"} | result))
    else:
        print("", *translated(presenter.standings(), language), result["text"], sep="\n")
    return times_s
