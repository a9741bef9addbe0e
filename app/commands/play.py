"""`treeferee play` and `treeferee address`."""

from dataclasses import replace
from typing import Annotated

import typer

from treeferee import decks
from treeferee.commands.options import Network, Port, Rate, Source
from treeferee.errors import InputError
from treeferee.settings import read_settings


def play(
    *,
    source: Source = None,
    network: Network = False,
    port: Port = None,
    voice: Annotated[
        str | None, typer.Option(metavar="ONNX", help="A Piper voice, in place of espeak-ng.")
    ] = None,
    rate: Rate = None,
) -> None:
    """Referee live, with a voice and a page for phones."""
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
    from treeferee.web import serving

    tune_for_video()
    camera, speaker = (
        camera_for(settings.source, settings.mains, rate),
        serving.local_speaker(settings),
    )
    with serving.serving(folder, camera, settings, speaker, network=network) as (site, bound):
        serving.run(site, folder, bound, network=network)


def address(
    *,
    forget_pin: Annotated[bool, typer.Option("--forget-pin", help="Clear the page's PIN.")] = False,
    new_secret: Annotated[
        bool, typer.Option("--new-secret", help="Lock out every phone, from the next start.")
    ] = False,
) -> None:
    """Show the running page's address and QR code."""
    from treeferee.journal.store import Journal
    from treeferee.live import access
    from treeferee.web.serving import print_address

    folder = decks.data_folder()
    if forget_pin:
        with Journal(folder) as journal:
            journal.prefer("pin", None)
        print("The PIN is cleared.")
    if new_secret:
        access.secret(folder, renew=True)
        print("The secret changes at the next start. On a Pi: sudo systemctl restart treeferee")
    elif running := access.running(folder):
        print_address(folder, running["port"], network=running["network"])
    elif not forget_pin:
        raise InputError("Treeferee is not running; start it with: treeferee play --network")
