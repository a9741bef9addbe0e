"""`treeferee record`."""

import contextlib
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from treeferee import decks
from treeferee.commands.options import Source
from treeferee.errors import InputError
from treeferee.hardware.errors import SourceError
from treeferee.settings import read_settings

if TYPE_CHECKING:
    from treeferee.hardware.camera import Camera
    from treeferee.hardware.frame import Frame
    from treeferee.live.camera_feed import CameraFeed

NO_PICTURE = "the camera gave no picture in that time"
SEE_THE_DOCTOR = "check it with `treeferee doctor`"


def _frames(feed: "CameraFeed", seconds: float) -> Iterator["Frame"]:
    """The time runs on while the camera gives nothing."""
    began_s, first_frame_s = time.monotonic(), None
    while True:
        if frame := feed.read():
            first_frame_s = frame.time_s if first_frame_s is None else first_frame_s
            if frame.time_s - first_frame_s > seconds:
                return
            yield frame
        elif time.monotonic() - began_s > seconds:
            return


def _from_camera(camera: "Camera", file: Path, seconds: float) -> None:
    from treeferee.hardware.clock import Clock
    from treeferee.hardware.phone_camera import PHONE_NEEDS_PLAY, PhoneCamera
    from treeferee.hardware.played import Played
    from treeferee.hardware.recorder import Recorder
    from treeferee.live.camera_feed import CameraFeed

    if isinstance(camera, Played):
        raise InputError("--source is a file, and needs no recording")
    if isinstance(camera, PhoneCamera):
        raise InputError(PHONE_NEEDS_PLAY)
    feed = CameraFeed(camera, Clock(), lambda line: print(line, file=sys.stderr))
    with contextlib.ExitStack() as stack:
        stack.callback(feed.close)
        feed.switch_on()
        recorder = stack.enter_context(contextlib.closing(Recorder(file)))
        with contextlib.suppress(KeyboardInterrupt):
            for frame in _frames(feed, seconds):
                if recorder.error:
                    break
                if recorder.ready:
                    recorder.write(frame.time_s, frame.picture())
    if recorder.error:
        raise recorder.error
    if not file.exists():
        raise SourceError(NO_PICTURE, SEE_THE_DOCTOR)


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
        raise SourceError(answer["problem"] or NO_PICTURE, SEE_THE_DOCTOR)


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
        camera = camera_for(source or settings.source, folder, settings.mains)
        _from_camera(camera, file, limit)
    print(f"Saved in {file}. {filming.WARNING}")
