"""Tells one game's calls, warnings and winner to the terminal and to the voice."""

from collections.abc import Callable, Mapping, Sequence

from treeferee.game.calls import Call, CallType
from treeferee.game.phrases import joined, phrase
from treeferee.games.parts import Narrator, Spoken
from treeferee.live.announcer import Announcer, Mode
from treeferee.referee import report
from treeferee.referee.warnings import WARNINGS, warning_line
from treeferee.vision.viewing.visibility import Problem
from treeferee.wording.calls import sentence
from treeferee.wording.languages import translated

_ROUTINE = (CallType.PLACED, CallType.PLANTED, CallType.DISCARDED, CallType.DREW)
_LEADS = {CallType.PENALTY: phrase("Penalty."), CallType.FOUL: phrase("Foul.")}


class Caller:
    def __init__(self, announcer: Announcer, tell: Callable[[str], None]) -> None:
        self.announcer, self._tell = announcer, tell
        self._spoken_of: set[Problem] = set()

    def _print(self, line: str) -> None:
        self._tell(translated(line, self.announcer.language))

    def _speak(self, position: int, call: Call, narrator: Narrator) -> None:
        mode, lines = self.announcer.mode, list[Spoken]()
        if mode == Mode.EVERYTHING:
            before, after = narrator.more_about(call)
            whole = joined([before, _LEADS.get(call.type), sentence(call), after])
            lines = [Spoken(whole, is_scoring=call.type == CallType.SCORING)]
        elif mode == Mode.TABLE:
            lines = list(narrator.brief(call))
        elif mode == Mode.PENALTIES and call.type not in _ROUTINE:
            lines = [line for line in narrator.brief(call) if call.topic or not line.is_aside]
        for line in lines:
            self.announcer.say(line.text, position, routine=line.is_aside, scoring=line.is_scoring)

    def calls(self, time_s: float, calls: Mapping[int, Sequence[Call]], narrator: Narrator) -> None:
        """By the position of the observation that they are about. Questions are spoken last."""
        each = [(position, call) for position, made in calls.items() for call in made]
        for _, call in each:
            self._print(report.call_line(time_s, call))
        for position, call in sorted(each, key=lambda pair: pair[1].type == CallType.QUESTION):
            self._speak(position, call, narrator)

    def reminder(self, words: str) -> None:
        if self.announcer.mode in (Mode.TABLE, Mode.EVERYTHING):
            self.announcer.say(words, routine=True)

    def winner(self, time_s: float, verdict: str) -> None:
        self._print(report.timed_line(time_s, verdict))
        if self.announcer.mode != Mode.MUTE:
            self.announcer.say(verdict, scoring=True)

    def warning(self, time_s: float, problem: Problem) -> None:
        """The page shows a warning while it lasts, but to hear it once in a game is enough."""
        self._tell(warning_line(time_s, problem))
        if problem not in self._spoken_of and self.announcer.mode != Mode.MUTE:
            self.announcer.say(WARNINGS[problem])
        self._spoken_of.add(problem)
