"""How far the default voice falls behind a game, by the length of espeak-ng's real sound.

`python -m treeferee.measuring.voice VIDEO DECK NAMES SEATS` measures a game of Baobab.
"""

import io
import sys
import wave
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from treeferee import decks
from treeferee.game.calls import Call
from treeferee.game.settings import GameSettings
from treeferee.games import registry
from treeferee.games.parts import Lessons, Narrator
from treeferee.hardware import speaker
from treeferee.hardware.clock import Clock
from treeferee.hardware.tuning import tune_for_video
from treeferee.hardware.video import VideoFile
from treeferee.live.announcer import Announcer, Mode
from treeferee.live.caller import Caller
from treeferee.referee.loop import Referee
from treeferee.wording import languages

STEP_S = 0.1  # as often as a speaker asks whether it is still wanted


@cache
def length_s(text: str, language: str) -> float:
    with wave.open(io.BytesIO(speaker.espeak(text, language) if text else speaker.chime())) as file:
        # espeak-ng does not know the length when it writes the header.
        samples = len(file.readframes(10**7)) / file.getsampwidth()
        return float(samples / file.getframerate())


class Listener(Clock):
    """Is the voice and its clock, and notes how long each sentence waited to begin."""

    def __init__(self, language: str) -> None:
        self._now_s, self._ends_s, self._saying = 0.0, 0.0, 0
        self.announcer = Announcer(None, self, Mode.TABLE)
        self.announcer.language = language
        self._caller = Caller(self.announcer, lambda _: None, lambda _: None)
        self.announcer.give_voice("listener")
        self._asked_s: dict[int, float] = {}
        self.heard: list[tuple[str, float]] = []

    def now(self) -> float:
        return self._now_s

    def _listen(self) -> None:
        self.announcer.page_is_there("listener")
        if self._now_s >= self._ends_s:
            self.announcer.spoken(self._saying)
        if (said := self.announcer.view()["say"]) and said["number"] != self._saying:
            self._saying = said["number"]
            self._ends_s = self._now_s + length_s(said["text"], self.announcer.language)
            self.heard.append((said["text"], self._now_s - self._asked_s[self._saying]))

    def wait_until(self, time_s: float) -> None:
        while self._now_s < time_s:
            self._now_s = min(self._now_s + STEP_S, time_s)
            self._listen()

    def tell(
        self,
        time_s: float,
        calls: Mapping[int, Sequence[Call]],
        narrator: Narrator,
        lessons: Lessons,
    ) -> None:
        self.wait_until(time_s)
        self._caller.calls(time_s, calls, narrator, lessons)
        self._asked_s = dict.fromkeys(self.announcer.waiting, time_s) | self._asked_s
        self._listen()


def _calls(
    referee: Referee[Any, Any], video: Path
) -> Iterator[tuple[float, dict[int, list[Call]]]]:
    ledger = referee.ledger
    for frame in VideoFile(video):
        first = len(ledger.entries)
        referee.feed(frame)
        yield frame.time_s, {at: ledger.calls[at] for at in range(first, len(ledger.entries))}


def measure(settings: GameSettings, video: Path) -> Iterable[str]:
    referee = registry.refereeing(settings, decks.taught_for(settings.game, settings.deck))[0]
    narrating = registry.PARTS[settings.game].narrator
    listeners = {code: (Listener(code), narrating(referee.ledger)) for code in languages.codes()}
    lessons = registry.PARTS[settings.game].lessons(referee.ledger, dict)
    for time_s, calls in _calls(referee, video):
        for listener, narrator in listeners.values():
            listener.tell(time_s, calls, narrator, lessons)
    for code, (listener, _) in listeners.items():
        listener.wait_until(listener.now() + 10)
        longest = max(length_s(text, code) for text, _ in listener.heard)
        behind = max(waited for _, waited in listener.heard)
        yield (
            f"{code}: {len(listener.heard)} sounds and sentences, the longest {longest:.1f} s, "
            f"at most {behind:.1f} s behind"
        )


if __name__ == "__main__":
    tune_for_video()
    file, deck, names, seats = sys.argv[1:]
    chosen = GameSettings("baobab", tuple(names.split(",")), deck, tuple(seats.split(",")))
    print(*measure(chosen, Path(file)), sep="\n")
