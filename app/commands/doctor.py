"""`treeferee doctor`."""

import typer

from treeferee import decks
from treeferee.commands.options import Source
from treeferee.settings import read_settings


def doctor(*, source: Source = None) -> None:
    """Check the camera, the speaker and this machine. Lay a few cards on the table first."""
    from treeferee.hardware.tuning import tune_for_video
    from treeferee.measuring.doctor import findings

    tune_for_video()
    folder, well = decks.data_folder(), True
    for finding in findings(folder, read_settings(folder), source):
        print(f"{'FIX' if finding.remedy else 'ok':<5}{finding.check}: {finding.text}.", flush=True)
        if finding.remedy:
            print(f"       {finding.remedy.rstrip('.')}.")
            well = False
    raise typer.Exit(0 if well else 1)
