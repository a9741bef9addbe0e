"""`treeferee watch`."""

from pathlib import Path
from typing import Annotated

import typer

from treeferee import decks
from treeferee.commands import refereeing as given
from treeferee.commands.options import Json, Rate, print_json, refuse_overwriting


def watch(
    video: given.Video,
    *,
    deck: Annotated[
        str | None, typer.Option(help="Name the cards too, as cards of this deck.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="MP4", help="Save the video with its detections and cards on it."),
    ] = None,
    rate: Rate = None,
    json: Json = False,
) -> None:
    """Say which cards are laid, moved and removed in a video of any game."""
    refuse_overwriting([out], [video])

    from treeferee.hardware.tuning import tune_for_video
    from treeferee.referee import report, tracked, watching
    from treeferee.vision.identify.class_layer import ClassLayer

    tune_for_video()
    follower = watching.Watch(None if deck is None else decks.reader(deck))
    types = ClassLayer(decks.load(deck)) if out and deck and deck != decks.RETAIL else None
    lines = list[str]()
    with given.opened(video, rate, out) as (source, writer):
        for frame in source:
            for event in follower.feed(frame):
                lines.append(report.timed_line(frame.time_s, watching.event_text(event)))
                if json:
                    print_json(event)
                else:
                    print(lines[-1], flush=True)
            if writer:
                picture = tracked.with_tracks(frame.picture(), follower.following, types)
                writer.write(frame.time_s, report.captioned(picture, lines))
    if not (lines or json):
        print("No card was laid, moved or removed.")
