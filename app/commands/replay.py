"""`treeferee replay`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from treeferee import decks
from treeferee.commands import refereeing as given
from treeferee.commands.options import (
    GameName,
    Json,
    Keep,
    Language,
    Model,
    Rate,
    refuse_overwriting,
)
from treeferee.errors import InputError
from treeferee.game.baobab.observations import Recount
from treeferee.game.phrases import phrase
from treeferee.game.settings import HouseRule
from treeferee.typed.seating import parse_counts
from treeferee.wording import languages


def replay(
    video: given.Video,
    *,
    game: given.Game,
    players: given.Players,
    seats: given.Seats = None,
    deck: given.Deck = None,
    dealt: Annotated[
        int | None, typer.Option(help="Cards dealt to each player, if not the whole deck.")
    ] = None,
    count: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=DRAW[+PENALTIES]", help="One player's piles at the start. Repeatable."
        ),
    ] = None,
    rule: Annotated[
        list[HouseRule] | None, typer.Option(case_sensitive=False, help="A house rule. Repeatable.")
    ] = None,
    paths: Annotated[
        bool, typer.Option("--paths", help="Arboretum: say everyone's best paths during play.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="MP4", help="Save the video with the calls drawn on it.")
    ] = None,
    debug: Annotated[
        bool, typer.Option("--debug", help="Draw what each stage believes on the --out video.")
    ] = False,
    model: Model = None,
    rate: Rate = None,
    keep: Keep = False,
    language: Language = None,
    json: Json = False,
) -> None:
    """Referee a recorded game."""
    code = languages.checked(language or languages.DEFAULT)
    if debug and not out:
        raise InputError("--debug draws on a video; say where to save that with --out")
    if game == GameName.BAOBAB and paths:
        raise InputError("--paths is for Arboretum")
    if game == GameName.ARBORETUM and (dealt is not None or count or rule):
        raise InputError("--dealt, --count and --rule are for Baobab")
    settings = given.game_settings(game, players, seats, deck, dealt, rule or (), paths=paths)
    counts = [Recount(*parse_counts(text, settings.players)) for text in count or ()]
    taught = decks.taught_for(game, settings.deck)
    refuse_overwriting([out], [video])
    for flaw in decks.flaws(taught):
        print(f"warning: the deck {settings.deck} is not ready: {flaw}.", file=sys.stderr)

    from treeferee.games import registry
    from treeferee.games.baobab.counts import impossible
    from treeferee.hardware.tuning import tune_for_video
    from treeferee.own_models import ChosenModel
    from treeferee.referee import replaying

    tune_for_video()
    referee, presenter = registry.refereeing(settings, taught, counts)
    referee.own_model = ChosenModel.of(model).for_deck(taught)
    if counts and (doubts := impossible(referee.ledger.state)):
        print(f"warning: {doubts[0]} Check --count and --dealt.", file=sys.stderr)
    with given.opened(video, rate, out) as (source, writer):
        recording = replaying.Recording(str(video), source, source.duration_s)
        times_s = replaying.replay(
            recording, referee, presenter, writer, as_json=json, debug=debug, language=code
        )
    if keep:
        from treeferee.record.keeping import keep_replay

        number = keep_replay(settings, taught, (referee, presenter), times_s, video)
        kept = languages.translated(phrase("It is kept as game {number}.", number=number), code)
        print(kept, file=sys.stderr if json else sys.stdout)
