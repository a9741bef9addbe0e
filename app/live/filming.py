"""Records games when that is switched on, and the table when `treeferee record` asks."""

import time
from pathlib import Path

from treeferee.game.phrases import phrase
from treeferee.hardware import system
from treeferee.hardware.frame import Frame
from treeferee.hardware.recorder import Recorder
from treeferee.journal.database import RECORDINGS
from treeferee.journal.store import Journal

RESERVE_BYTES = 1_000_000_000  # recording stops well before the pictures of calls must
CHECK_EVERY_S = 10
WARNING = phrase(
    "A recording shows your home, the players and the publisher's art. "
    "Watch it before you share it."
)


class Filming:
    def __init__(self, journal: Journal) -> None:
        self._journal, self._folder = journal, journal.folder / RECORDINGS
        self.games: bool = journal.preference("record", default=False)
        self.problem = ""
        self._of_game: Recorder | None = None
        self.on_request: Recorder | None = None
        self._checked_s = -float(CHECK_EVERY_S)

    def _recorder(self, name: str) -> Recorder:
        self._folder.mkdir(parents=True, exist_ok=True)
        return Recorder(
            self._folder / f"{name}-{time.strftime('%Y%m%d-%H%M%S')}-{time.time_ns() % 1000:03}.mkv"
        )

    def _has_room(self, time_s: float) -> bool:
        if abs(time_s - self._checked_s) >= CHECK_EVERY_S:
            full = system.free_bytes(self._folder) < RESERVE_BYTES
            self._checked_s, self.problem = (
                time_s,
                phrase("the disk is nearly full") if full else "",
            )
        return not self.problem

    def _write(self, recorder: Recorder, frame: Frame) -> None:
        if self._has_room(frame.time_s) and recorder.ready:
            recorder.write(frame.time_s, frame.picture())
        self.problem = self.problem or recorder.problem

    def take(self, frame: Frame, game: int) -> None:
        """A frame of a game, with the game's own time."""
        if not self.games:
            self.stop_game()
        elif self._of_game is None and self._has_room(frame.time_s):
            self._of_game = self._recorder(f"game-{game}")
            self._journal.note_recording(game, frame.time_s, self._of_game.path)
        if self._of_game:
            self._write(self._of_game, frame)

    def stop_game(self) -> None:
        recorder, self._of_game = self._of_game, None
        if recorder:
            recorder.close()

    def start_on_request(self) -> Path:
        self.on_request = self.on_request or self._recorder("table")
        return self.on_request.path

    def take_on_request(self, frame: Frame) -> None:
        if self.on_request:
            self._write(self.on_request, frame)

    def stop_on_request(self) -> None:
        recorder, self.on_request = self.on_request, None
        if recorder:
            recorder.close()

    @property
    def being_written(self) -> list[Path]:
        return [recorder.path for recorder in (self._of_game, self.on_request) if recorder]

    def close(self) -> None:
        self.stop_game()
        self.stop_on_request()
