"""The loop that feeds the current game. The camera runs for set-up, play, and a while after."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Protocol

import cv2

from treeferee.errors import InputError, UserError
from treeferee.game.ledger import Stage
from treeferee.hardware import system
from treeferee.hardware.camera import Camera
from treeferee.hardware.clock import Clock
from treeferee.hardware.frame import Frame
from treeferee.hardware.played import Played
from treeferee.journal.database import JournalError
from treeferee.journal.pictures import Pictures
from treeferee.journal.store import Journal
from treeferee.live import secrecy
from treeferee.live.announcer import Announcer
from treeferee.live.camera_feed import CameraFeed
from treeferee.live.current_game import CurrentGame
from treeferee.live.filming import Filming
from treeferee.live.match import Match
from treeferee.live.next_game import NextGame
from treeferee.live.saving import Saving
from treeferee.models.crops import Array
from treeferee.record.people import People
from treeferee.referee import report
from treeferee.wording.languages import for_page

IDLE_S = 0.1
UNATTENDED_S = 20 * 60  # with no move for this long, the players have left and the game is paused


class Exercise(Protocol):
    """Something other than a game that needs every frame: a rehearsal, or a deck being dealt."""

    is_over: bool

    def feed(self, frame: Frame) -> None: ...


class Station:
    """Anything that touches the current game holds `lock`."""

    def __init__(
        self,
        camera: Camera,
        journal: Journal,
        pictures: Pictures,
        announcer: Announcer,
        clock: Clock,
        tell: Callable[[str], None] = print,
    ) -> None:
        self.camera, self.journal, self.pictures = camera, journal, pictures
        self.announcer, self._clock = announcer, clock
        self.lock, self.stopping, self.notice = threading.RLock(), threading.Event(), ""
        self.feed, self.filming = CameraFeed(camera, clock, tell), Filming(journal)
        # A service's output goes to a log, from which a deleted game could not be erased.
        tell_calls = (lambda line: None) if system.is_service() else tell
        self.current = CurrentGame(journal, pictures, announcer, tell_calls)
        self.saving = Saving(journal, pictures, clock)
        self.secrecy = secrecy.Secrecy(journal, self.current)
        self.exercise: Exercise | None = None  # the latest, which a game ends
        self._seated: Match | None = None
        self._offset_s: float | None = None  # from the game's time to the camera's
        self._next_game: NextGame | None = None
        self._attended_s = self._frame_s = 0.0
        self._file_s = (
            0.0  # the time, in a video that stands in for the camera, of the game's start
        )
        self._shape: tuple[int, ...] | None = None

    @property
    def hands_are_secret(self) -> bool:
        return bool(self.secrecy.games)

    def still(self) -> Array:
        """The camera's next picture, whole. Call it without the lock."""
        return self.feed.still()

    def live_view(self) -> Array:
        picture = self.still()
        with self.lock:
            match = self.current.under_way
            is_redrawn = match is not None and match.presenter.hides_the_table
            if self.secrecy.waiting and not is_redrawn:
                return secrecy.notice(self.announcer.language)
            if match:
                return report.shown(
                    match.referee.steadied(picture), match.presenter, self.announcer.language
                )
        scale = min(1, report.VIDEO_WIDTH_PX / picture.shape[1])
        return cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)

    def begin_exercise(self, exercise: Exercise) -> None:
        if self.current.under_way:
            raise InputError("a game is under way", "finish it, or put it aside")
        self.exercise = exercise
        self.camera.refocus()
        if isinstance(self.camera, Played):
            self.camera.rewind(0)

    def end_exercise(self) -> None:
        if self._is_exercising:
            self.announcer.withdraw()
        self.exercise = None

    @property
    def _is_exercising(self) -> bool:
        return self.exercise is not None and not self.exercise.is_over

    @contextmanager
    def between_journals(self) -> Iterator[None]:
        """For replacing the journal. No game has the table meanwhile."""
        with self.lock:
            self.current.clear()
            self.filming.stop_game()
            self.exercise = self._next_game = None
            try:
                yield
            finally:
                self.pictures.take_stock()
                self.current.clear()
                with suppress(ValueError):  # it still waits under Past games
                    self.current.offer_unfinished()

    def _seat(self, match: Match) -> None:
        """The camera focuses for each game. A video that stands in for it goes to where that is,
        unless the game has begun by itself in the middle of the video."""
        self._seated, self._offset_s, self.exercise, self._next_game = match, None, None, None
        self.filming.stop_game()
        if not match.is_unasked:
            self.camera.refocus()
        if isinstance(self.camera, Played):
            noted = self.journal.noted_recordings(match.game.number)
            self._file_s = (
                self._frame_s if match.is_unasked else max([0, *(-at for at, _ in noted)])
            )
            if not match.is_unasked:
                self.camera.rewind(self._file_s + match.time_s)
            if self.camera.file and not match.time_s:
                self.journal.note_recording(match.game.number, -self._file_s, self.camera.file)

    @property
    def _awaits_a_game(self) -> bool:
        return not (self._next_game is None or self._next_game.is_over or self._is_exercising)

    def _watched(self) -> Match | None:
        match = self.current.match
        if match and match is not self._seated:
            self._seat(match)
        if match is None or match.is_put_aside or not match.may_be_followed:
            self._next_game = None
        elif self._next_game is None and not match.is_paused:
            self._next_game = NextGame(match)
        if match and not match.watching:
            match.look_away()
            match, self._offset_s = None, None
            self.filming.stop_game()
        if isinstance(self.camera, Played):
            self.camera.rolling = bool(match or self._is_exercising or self._awaits_a_game)
        return match

    def _look_for_the_next_game(self, frame: Frame, waiting: NextGame) -> None:
        waiting.feed(frame)
        if waiting.is_set_up and waiting.last is self.current.match:
            game = waiting.last.game
            settings = replace(game.settings, players=People(self.journal).names_today(game))
            try:
                self.current.begin(settings, is_unasked=True)
            except UserError as error:  # as when its deck has been removed
                self.notice = for_page(error)

    def _in_game_time(self, match: Match, frame: Frame) -> Frame:
        if self._offset_s is None:
            is_file = isinstance(self.camera, Played)  # a file's game keeps the file's own time
            resumed_s = match.time_s + 0.1 * bool(match.log.lines)
            self._offset_s = self._file_s if is_file else frame.time_s - resumed_s
            self._attended_s = match.time_s
        return replace(frame, time_s=round(frame.time_s - self._offset_s, 3))

    def _referee(self, match: Match, frame: Frame) -> None:
        if self._shape not in (None, frame.small.shape):  # as when a phone is turned
            self.filming.stop_game()  # a recording has one shape, so another is begun
        self._shape = frame.small.shape
        try:
            looked = match.feed(frame)
            has_run_out = isinstance(self.camera, Played) and self.camera.ended
            if has_run_out and match.stage == Stage.REVEALING:
                match.finish()
                looked |= match.stage != Stage.REVEALING
        except (ArithmeticError, LookupError, ValueError, cv2.error):
            # One picture that the tracker cannot digest must not end the evening.
            logging.getLogger(__name__).exception("The table is being read afresh.")
            match.look_afresh()
            looked = True
        if match.time_s - max(self._attended_s, match.log.last_s) > UNATTENDED_S:
            match.pause()
            with suppress(JournalError):
                self.current.drop_if_unwanted()
        if not isinstance(self.camera, Played):
            self.filming.take(frame, match.game.number)
        if looked or not match.watching:
            self.current.publish()

    def step(self) -> None:
        with self.lock:
            self.saving.when_due()
            if not (match := self._watched()):
                self.saving.between_games()
            exercise = self.exercise  # one that begins during the read gets only the next frame
        is_needed = match or self._is_exercising or self._awaits_a_game
        if not (is_needed or self.filming.on_request or self.feed.is_wanted):
            self.feed.switch_off()
            self.feed.problem = ""  # it may be mended before the camera is next tried
            self._clock.sleep(IDLE_S)
        elif frame := self.feed.read():
            with self.lock:
                if match and match is self.current.match and match.watching:
                    self._referee(match, self._in_game_time(match, frame))
                elif exercise and exercise is self.exercise:
                    exercise.feed(frame)
                self._frame_s = frame.time_s
                if self._next_game and self._awaits_a_game:
                    self._look_for_the_next_game(frame, self._next_game)
                self.filming.take_on_request(frame)

    def run(self) -> None:
        try:
            while not self.stopping.is_set():
                system.tell_systemd("WATCHDOG=1")
                self.step()
        finally:
            with self.lock, suppress(JournalError):
                self.current.drop_if_unwanted()
            self.filming.close()
            self.feed.close()
