"""`treeferee bench`."""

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
    json: Json = False,
) -> None:
    """Time the replay of a video against decoding alone, and against stock Ultralytics."""
    settings = given.game_settings(game, players, seats, deck)

    from treeferee.games import registry
    from treeferee.hardware.tuning import tune_for_video
    from treeferee.measuring import bench as measuring

    tune_for_video()
    source = given.open_video(video, rate)
    referee, _ = registry.refereeing(settings, decks.taught_for(game, settings.deck))
    same = {"game": game, "players": players, "seats": seats, "deck": settings.deck, "rate": rate}
    options = [
        str(video.absolute()),
        *(f"--{name}={value}" for name, value in same.items() if value),
    ]
    figures = measuring.measure(source, options, referee)
    if json:
        print_json(figures)
    else:
        print(*measuring.lines(figures), sep="\n")
