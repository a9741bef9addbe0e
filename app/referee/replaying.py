"""Runs a recording through the referee, printing each call as it is made."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from rich.console import Console
from rich.progress import Progress

from treeferee.errors import InputError
from treeferee.frame import Frame
from treeferee.hardware.video import VideoWriter
from treeferee.referee import overlay, report
from treeferee.referee.baobab import BaobabReferee
from treeferee.vision.decks.deck import Deck

TIN_WAIT_S = 90  # long enough to set the table with the camera already running


@dataclass(frozen=True)
class Recording:
    name: str
    frames: Iterable[Frame]
    duration_s: float | None


def replay(
    recording: Recording,
    referee: BaobabReferee,
    deck: Deck,
    writer: VideoWriter | None = None,
    *,
    as_json: bool = False,
) -> None:
    lines: list[str] = []
    time_s, console = 0.0, Console(stderr=True)
    # The bar passes printed lines through its own console, which would take them out of a pipe.
    shared = Console().is_terminal and not as_json
    with Progress(
        console=console, transient=True, redirect_stdout=shared, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Refereeing", total=recording.duration_s)
        for frame in recording.frames:
            time_s = frame.time_s
            for call in referee.feed(frame):
                lines.append(report.call_line(time_s, call))
                print(
                    json.dumps(report.call_json(time_s, call)) if as_json else lines[-1], flush=True
                )
            if referee.tracker is None and time_s > TIN_WAIT_S:
                break
            if writer:
                writer.write(
                    time_s, overlay.annotated(frame.picture(), referee.ledger.state, deck, lines)
                )
            bar.update(task, completed=time_s)
    if referee.tracker is None:
        raise InputError(
            f"{recording.name}: no tin was found. Film from above with a camera that stands still, "
            "and start before the first card, with the lid bare and the draw piles in the picture"
        )
    game = referee.ledger.state
    if as_json:
        print(json.dumps(report.result_json(time_s, game)))
    else:
        print("", *report.standings(game), report.verdict(game), sep="\n")
