"""`treeferee play`."""

from dataclasses import replace
from functools import partial
from typing import Annotated

import typer

from treeferee import decks
from treeferee.commands.options import Json, Language, Model, Network, Port, Rate, Source
from treeferee.settings import read_settings
from treeferee.wording import languages


def play(
    *,
    source: Source = None,
    network: Network = False,
    port: Port = None,
    voice: Annotated[
        str | None, typer.Option(metavar="ONNX", help="A Piper voice, in place of espeak-ng.")
    ] = None,
    model: Model = None,
    rate: Rate = None,
    language: Language = None,
    json: Json = False,
) -> None:
    """Referee live, with a voice and a page for phones."""
    chosen = None if language is None else languages.checked(language)
    folder = decks.data_folder()
    saved = read_settings(folder)
    settings = replace(
        saved,
        source=source or saved.source,
        port=saved.port if port is None else port,
        voice=voice or saved.voice,
    )

    from treeferee.hardware.camera import camera_for
    from treeferee.hardware.tuning import tune_for_video
    from treeferee.models import runtime
    from treeferee.own_models import ChosenModel
    from treeferee.web import serving

    runtime.networks()  # a folder that lacks a network is refused now, and not in mid-game
    tune_for_video()
    own = partial(ChosenModel.for_play, model)
    camera, speaker = (
        camera_for(settings.source, folder, settings.mains, rate),
        serving.local_speaker(settings),
    )
    with serving.serving(
        folder, camera, settings, speaker, network=network, language=chosen, model=own, as_json=json
    ) as (site, reached):
        serving.run(site, reached, as_json=json)
