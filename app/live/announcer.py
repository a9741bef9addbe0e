"""Decides what is said aloud, and by which device. Nothing here waits for the speaking."""

import itertools
import threading
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from typing import Any

from treeferee.game.phrases import phrase
from treeferee.hardware.clock import Clock
from treeferee.hardware.speaker import Speaker, SpeakerError
from treeferee.wording import languages
from treeferee.wording.languages import for_page

STALE_S = 6  # a call that could not be started by then is no longer news
PRESENT_S = 8  # a page that has not been in touch for this long has gone to sleep
RECHECK_S = 10  # for a speaker that did not work, and may have been plugged in since
TABLE = "table"  # the voice, when it is this machine's own speaker
BEHIND_S = 1.7  # in brief, nothing waits longer than this: an aside is dropped, a call cuts in
GIST_S = 1.2  # of a sentence, which hold the name and the fault, are never cut


class Mode(StrEnum):
    TABLE = "table"  # brief
    LEARNING = "learning"  # the same, with the rules
    EVERYTHING = "everything"
    PENALTIES = "penalties"
    MUTE = "mute"


@dataclass
class Sentence:
    number: int
    text: str  # with none, a short sound
    due_s: float
    position: int | None = None  # of the observation that it is about
    routine: bool = False
    scoring: bool = False  # play is over, so it waits its turn


class Announcer:
    def __init__(self, speaker: Speaker | None, clock: Clock, mode: Mode = Mode.EVERYTHING) -> None:
        self.mode, self._speaker, self._clock = mode, speaker, clock
        self.language = languages.DEFAULT  # of the voice, and so of the page too
        self.problem: str = "" if speaker else phrase("no speaker is in use")
        self._queue: list[Sentence] = []  # the first is being spoken
        self._numbers, self._changed = itertools.count(1), threading.Condition()
        self._page: str | None = None
        self._page_needs_tap = False  # as after a reload; until then it is silent
        self._page_seen_s, self._checked_s, self._closed = 0.0, 0.0, False
        if speaker:
            threading.Thread(target=self._speak, args=(speaker,), daemon=True).start()

    @property
    def _present_page(self) -> str | None:
        """The page that was chosen to speak, unless it has gone to sleep."""
        return self._page if self._clock.now() - self._page_seen_s < PRESENT_S else None

    @property
    def voice(self) -> str | None:
        """The one device that speaks: a page's name, TABLE, or None if nothing can be heard."""
        if self.problem:
            return self._present_page
        return TABLE if self._page_needs_tap else self._present_page or TABLE

    @property
    def waiting(self) -> list[int]:
        """The numbers of the sentence being spoken and of those after it."""
        return [sentence.number for sentence in self._queue]

    def give_voice(self, page: str | None) -> None:
        """With None, to this machine's speaker. Raises SpeakerError if that would be silent."""
        if page is None:
            if self._speaker is None:
                raise SpeakerError(self.problem)
            self._speaker.check()  # one may have been plugged in since
            self.problem = ""
        with self._changed:
            self._page, self._page_seen_s, self._queue = page, self._clock.now(), []
            self._page_needs_tap = False

    def page_is_there(self, page: str, *, needs_tap: bool = False) -> None:
        if page == self._page:
            self._page_seen_s, self._page_needs_tap = self._clock.now(), needs_tap

    def say(
        self,
        text: str,
        position: int | None = None,
        *,
        routine: bool = False,
        scoring: bool = False,
    ) -> None:
        text = languages.translated(text, self.language).replace(" > ", ", ")
        with self._changed:
            self._drop_stale()
            # What is merely routine gives way to whatever happens next.
            kept = [s for s in self._queue if not s.routine or s.position == position]
            if routine and self._queue and kept[:1] != self._queue[:1]:
                kept.insert(0, self._queue[0])
            sentence = Sentence(
                next(self._numbers), text, self._clock.now(), position, routine, scoring
            )
            if kept and kept[0] is not self._queue[0]:
                kept[0].due_s = self._clock.now()
            self._queue = [*kept, sentence] if self.voice else []
            self._changed.notify()

    def say_at_once(self, text: str) -> None:
        """For words that are of no use a moment later. Only what has hardly begun is finished."""
        with self._changed:
            begun_s = self._clock.now() - GIST_S
            self._queue = [s for s in self._queue if not s.routine and s.due_s > begun_s]
            self.say(text, routine=True)

    def withdraw(self, positions: Collection[int] | None = None) -> None:
        """Never say, or stop saying, what has been corrected. With None, anything."""
        with self._changed:
            self._queue = [
                s for s in self._queue if positions is not None and s.position not in positions
            ]

    def spoken(self, number: int) -> None:
        with self._changed:
            if self._queue and self._queue[0].number == number:
                now, rest = self._clock.now(), self._queue[1:]
                self._queue = [s for s in rest if s.scoring or now - s.due_s < STALE_S]
                if self._queue:
                    self._queue[0].due_s = now
                self._changed.notify()

    def _keep_up(self) -> None:
        now = self._clock.now()
        late = [s for s in self._queue[1:] if not s.scoring and now - s.due_s > BEHIND_S]
        self._queue = [s for s in self._queue if not (s in late and s.routine)]
        if any(not s.routine for s in late) and now - self._queue[0].due_s > GIST_S:
            self.spoken(self._queue[0].number)

    def _is_being_said(self, sentence: Sentence) -> bool:
        with self._changed:
            self._drop_stale()
            return sentence in self._queue[:1]

    def _drop_stale(self) -> None:
        """A page may fall silent without saying so."""
        if self.mode != Mode.EVERYTHING:
            self._keep_up()
        first = self._queue[0] if self._queue else None
        if first and self._clock.now() - first.due_s > STALE_S + len(first.text) / 10:
            self.spoken(first.number)

    def view(self) -> dict[str, Any]:
        with self._changed:
            self._drop_stale()
            now = self._queue[0] if self._queue else None
        say = now and {"number": now.number, "text": now.text}
        return {
            "mode": self.mode,
            "voice": self.voice,
            "chosen": self._present_page,
            "problem": self.problem,
            "say": say,
        }

    def try_the_speaker(self, text: str) -> None:
        """At once, whichever device is the voice. Raises SpeakerError."""
        if self._speaker is None:
            raise SpeakerError(self.problem)
        self._speaker.say(text, lambda: True, languages.DEFAULT)
        self.problem = ""

    def _check(self, speaker: Speaker) -> None:
        try:
            speaker.check()
            self.problem = ""
        except SpeakerError as error:
            self.problem = for_page(error)
        self._checked_s = self._clock.now()

    def _speak(self, speaker: Speaker) -> None:
        self._check(speaker)
        while not self._closed:
            if self.problem and self._clock.now() - self._checked_s > RECHECK_S:
                self._check(speaker)
            with self._changed:
                if not (self._queue and self.voice == TABLE):
                    self._changed.wait(0.5)
                    continue
                sentence = self._queue[0]
            try:
                speaker.say(sentence.text, partial(self._is_being_said, sentence), self.language)
            except SpeakerError:
                self._check(speaker)  # one failure does not mute it
            self.spoken(sentence.number)

    def close(self) -> None:
        self._closed = True
        self.withdraw()
