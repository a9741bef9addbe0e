"""The loop that owns the camera. It runs the camera only while someone plays or sets up."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

import cv2

from treeferee import decks
from treeferee.errors import InputError
from treeferee.game.settings import GameSettings
from treeferee.hardware import system
from treeferee.hardware.camera import Camera
from treeferee.hardware.clock import Clock
from treeferee.hardware.errors import CameraStalledError, SourceError
from treeferee.hardware.frame import Frame
from treeferee.hardware.played import Played
from treeferee.journal.pictures import Pictures
from treeferee.journal.store import Game, Journal
from treeferee.live.announcer import Announcer
from treeferee.live.filming import Filming
from treeferee.live.match import Match
from treeferee.live.views import match_view
from treeferee.models.crops import Array
from treeferee.referee import report

WANTED_S = 10  # how long the camera stays on after a page last asked for a picture
RETRY_S, IDLE_S, STILL_WAIT_S = 2.0, 0.1, 20
UNATTENDED_S = 20 * 60  # with no move for this long, the players have left and the game is paused


class Station:
    """Anything that touches the match holds `lock`, and then calls `publish`."""

    def __init__(
        self,
        camera: Camera,
        journal: Journal,
        pictures: Pictures,
        announcer: Announcer,
        clock: Clock,
        tell: Callable[[str], None] = print,
    ) -> None:
        self.camera, self.journal, self.pictures, self.announcer = (
            camera,
            journal,
            pictures,
            announcer,
        )
        self._clock, self._tell, self.lock = clock, tell, threading.RLock()
        self.filming, self.stopping = Filming(journal), threading.Event()
        self.match: Match | None = None
        self.match_view: dict[str, Any] | None = None
        self.camera_on, self.camera_problem, self.notice = False, "", ""
        self.on_new_game: Callable[[GameSettings], GameSettings] = lambda settings: settings
        self._wanted_s = -float(WANTED_S)
        self._stills: list[Future[Array]] = []
        self._offset_s: float | None = None  # from the game's time to the camera's
        self._attended_s = 0.0

    def publish(self) -> None:
        self.match_view = match_view(self.match) if self.match else None

    def _take_up(self, game: Game, *, paused: bool) -> None:
        self.filming.stop_game()
        self.match = Match(game, self.journal, self.pictures, self.announcer, self._tell)
        self.match.paused, self._offset_s, self._attended_s = paused, None, self.match.time_s
        if isinstance(self.camera, Played):
            self.camera.rewind(self.match.time_s)
            if self.camera.file and not self.match.lines:
                self.journal.note_recording(game.number, 0, self.camera.file)

    def offer_unfinished(self) -> None:
        """Take up the last game, paused, if it was cut off."""
        for game in self.journal.games(1):
            if not game.closed:
                self._take_up(game, paused=True)
                self._tell(
                    f"Game {game.number} was not finished. The page offers to carry on with it."
                )
        self.publish()

    def begin(self, settings: GameSettings) -> None:
        settings = self.on_new_game(settings)
        deck = decks.taught_for(settings.game, settings.deck)
        self.announcer.withdraw()
        self._take_up(self.journal.begin(settings, deck), paused=False)

    def playing(self) -> Match:
        if self.match is None:
            raise InputError("no game is being played")
        return self.match

    def resume(self) -> None:
        """What was done to the table during a pause is not judged, so it is read afresh."""
        match = self.playing()
        if match.paused:
            match.paused, self._attended_s = False, match.time_s
            match.look_afresh()

    @property
    def hands_are_secret(self) -> bool:
        match = self.match
        return bool(
            match
            and match.game.settings.game == "arboretum"
            and not match.closed
            and match.desk.stage == "playing"
        )

    def still(self) -> Array:
        """The camera's next picture, whole. Call it without the lock."""
        coming: Future[Array] = Future()
        with self.lock:
            self._wanted_s = self._clock.now()
            self._stills.append(coming)
        try:
            return coming.result(STILL_WAIT_S)
        except TimeoutError:
            raise SourceError("the camera gives no picture") from None

    def live_view(self) -> Array:
        picture = self.still()
        with self.lock:
            if self.match and self.match.phase != "over":
                return report.shown(self.match.referee.steadied(picture), self.match.presenter)
        scale = min(1, report.VIDEO_WIDTH_PX / picture.shape[1])
        return cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)

    def _camera_off(self) -> None:
        if self.camera_on:
            self.camera.close()
        self.camera_on = False

    def _read(self) -> Frame | None:
        try:
            if not self.camera_on:
                self.camera.open()
                self.camera_on = True
            frame = self.camera.read()
        except SourceError as error:
            if self.camera_problem != error.for_page:
                self._tell(f"Camera: {error}")
            self.camera_problem = error.for_page
            self._camera_off()
            with self.lock:
                while self._stills:
                    self._stills.pop().set_exception(error)
            self._clock.sleep(IDLE_S if isinstance(error, CameraStalledError) else RETRY_S)
            return None
        self.camera_problem = ""
        return frame

    def _referee(self, match: Match, frame: Frame) -> None:
        if self._offset_s is None:
            exact = isinstance(self.camera, Played)  # a file's game keeps the file's own time
            self._offset_s = 0 if exact else frame.time_s - match.time_s - 0.1 * bool(match.lines)
        frame = replace(frame, time_s=round(frame.time_s - self._offset_s, 3))
        try:
            looked = match.feed(frame)
            if (
                isinstance(self.camera, Played)
                and self.camera.ended
                and match.desk.stage == "revealing"
            ):
                match.finish()
        except (ArithmeticError, LookupError, ValueError, cv2.error):
            # One picture that the tracker cannot digest must not end the evening.
            logging.getLogger(__name__).exception("The table is being read afresh.")
            match.look_afresh()
            looked = True
        if (
            match.time_s - max(self._attended_s, match.lines[-1].time_s if match.lines else 0)
            > UNATTENDED_S
        ):
            match.paused = looked = True
        if not isinstance(self.camera, Played):
            self.filming.take(frame, match.game.number)
        if looked or not match.watching:
            self.publish()

    def step(self) -> None:
        with self.lock:
            match = self.match if self.match and self.match.watching else None
            if match is None:
                self._offset_s = None
                self.filming.stop_game()
            if isinstance(self.camera, Played):
                self.camera.rolling = match is not None
        if not (match or self.filming.on_request or self._clock.now() - self._wanted_s < WANTED_S):
            self._camera_off()
            self._clock.sleep(IDLE_S)
        elif frame := self._read():
            with self.lock:
                while self._stills:
                    self._stills.pop().set_result(frame.picture())
                if match and match is self.match and match.watching:
                    self._referee(match, frame)
                self.filming.take_on_request(frame)

    def run(self) -> None:
        try:
            while not self.stopping.is_set():
                system.tell_systemd("WATCHDOG=1")
                self.step()
        finally:
            self.filming.close()
            self._camera_off()
