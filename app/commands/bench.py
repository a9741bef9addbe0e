"""`treeferee bench`."""

from typing import Annotated

import typer

from treeferee import decks
from treeferee.commands import refereeing as given
from treeferee.commands.options import Json, Rate, print_json


def bench(
    video: given.Video,
    *,
    game: given.Game,
    players: given.Players,
    seats: given.Seats = None,
    deck: given.Deck = None,
    rate: Rate = None,
    slower: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=100,
            metavar="N",
            help="Instead, score the calls of a processor N times slower.",
        ),
    ] = None,
    json: Json = False,
) -> None:
    """Time the replay of a video against decoding alone, and against stock Ultralytics."""
    settings = given.game_settings(game, players, seats, deck)

    from treeferee.games import registry
    from treeferee.hardware.tuning import tune_for_video
    from treeferee.measuring import bench as measuring

    tune_for_video()
    source = given.open_video(video, rate)
    taught = decks.taught_for(game, settings.deck)
    if slower:
        figures = measuring.measure_slower(
            source, lambda: registry.refereeing(settings, taught)[0], slower
        )
    else:
        same = {
            "game": game,
            "players": players,
            "seats": seats,
            "deck": settings.deck,
            "rate": rate,
        }
        options = [f"--{name}={value}" for name, value in same.items() if value]
        referee, _ = registry.refereeing(settings, taught)
        figures = measuring.measure(source, [str(video.absolute()), *options], referee)
    if json:
        print_json(figures)
    else:
        print(*(measuring.slower_lines if slower else measuring.lines)(figures), sep="\n")
