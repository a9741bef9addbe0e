"""`treeferee record`."""

import contextlib
import shutil
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from treeferee import decks
from treeferee.commands.options import Source
from treeferee.errors import InputError
from treeferee.hardware.errors import CameraStalledError, SourceError
from treeferee.settings import read_settings

if TYPE_CHECKING:
    from treeferee.hardware.camera import Camera


def _from_camera(camera: "Camera", file: Path, seconds: float) -> None:
    from treeferee.hardware.phone_camera import PHONE_NEEDS_PLAY, PhoneCamera
    from treeferee.hardware.played import Played
    from treeferee.hardware.recorder import Recorder

    if isinstance(camera, Played):
        raise InputError("--source is a file, and needs no recording")
    if isinstance(camera, PhoneCamera):
        raise InputError(PHONE_NEEDS_PLAY)
    camera.open()
    recorder, start_s = Recorder(file), None
    with (
        contextlib.closing(camera),
        contextlib.closing(recorder),
        contextlib.suppress(KeyboardInterrupt),
    ):
        while not recorder.problem:
            try:
                frame = camera.read()
            except CameraStalledError as error:
                print(f"warning: {error}", file=sys.stderr)
                camera.close()
                camera.open()
                continue
            start_s = frame.time_s if start_s is None else start_s
            if frame.time_s - start_s > seconds:
                break
            if recorder.ready:
                recorder.write(frame.time_s, frame.picture())
    if recorder.problem:
        raise SourceError(recorder.problem)


def _from_service(folder: Path, file: Path, seconds: float) -> None:
    """The running Treeferee owns the camera, so it does the recording."""
    from treeferee.live.running import ask

    started = time.monotonic()
    answer = ask(folder, "/api/record-table", {"on": True})
    try:
        with contextlib.suppress(KeyboardInterrupt):
            while not answer["problem"] and time.monotonic() - started < seconds:
                time.sleep(0.5)
                answer = ask(folder, "/api/record-table", {"on": True})
    finally:
        ask(folder, "/api/record-table", {"on": False})
    if Path(answer["file"]).exists():
        shutil.move(answer["file"], file)
    if answer["problem"] or not file.exists():
        raise SourceError(answer["problem"] or "the camera gave no picture in that time")


def record(
    file: Annotated[Path, typer.Argument(metavar="FILE.mkv", help="Where to save the video.")],
    *,
    seconds: Annotated[float | None, typer.Option(min=0, help="By default, until Ctrl-C.")] = None,
    source: Source = None,
) -> None:
    """Record the table, to a file that survives a power cut."""
    if file.suffix.lower() != ".mkv":
        raise InputError(f"{file}: end the name in .mkv, which can be read even if it is cut off")
    if file.exists() or not file.parent.is_dir():
        raise InputError(f"{file} exists already, or its folder does not; choose another name")

    from treeferee.hardware.camera import camera_for
    from treeferee.live import access, filming

    folder, limit = decks.data_folder(), float("inf") if seconds is None else seconds
    settings = read_settings(folder)
    print("Recording. Ctrl-C stops it.", flush=True)
    if access.running(folder) and source is None:
        _from_service(folder, file, limit)
    else:
        _from_camera(camera_for(source or settings.source, settings.mains), file, limit)
    print(f"Saved in {file}. {filming.WARNING}")
