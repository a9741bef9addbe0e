"""Tells one game's calls, warnings and winner to the terminal, to scripts and to the voice."""

from collections.abc import Callable, Mapping, Sequence

from treeferee.game.calls import Call, CallType
from treeferee.game.phrases import joined, phrase
from treeferee.game.settings import GameSettings
from treeferee.games.parts import Json, Lessons, Narrator, Spoken
from treeferee.live.announcer import Announcer, Mode
from treeferee.referee import report
from treeferee.referee.warnings import WARNINGS, warning_json, warning_line
from treeferee.vision.viewing.visibility import Problem
from treeferee.wording.calls import sentence
from treeferee.wording.languages import translated

_ROUTINE = (CallType.PLACED, CallType.PLANTED, CallType.DISCARDED, CallType.DREW)
_LEADS = {CallType.PENALTY: phrase("Penalty."), CallType.FOUL: phrase("Foul.")}


class Caller:
    def __init__(
        self, announcer: Announcer, tell: Callable[[str], None], post: Callable[[Json], None]
    ) -> None:
        """`tell` takes lines for the terminal, and `post` events for scripts."""
        self.announcer, self._tell, self._post = announcer, tell, post
        self._spoken_of: set[Problem] = set()

    @property
    def is_teaching(self) -> bool:
        return self.announcer.mode == Mode.LEARNING

    def _print(self, line: str) -> None:
        self._tell(translated(line, self.announcer.language))

    def _speak(self, position: int, call: Call, narrator: Narrator, lessons: Lessons) -> None:
        mode, lines = self.announcer.mode, list[Spoken]()
        if mode == Mode.EVERYTHING:
            before, after = narrator.more_about(call)
            whole = joined([before, _LEADS.get(call.type), sentence(call), after])
            lines = [Spoken(whole, is_scoring=call.type == CallType.SCORING)]
        elif mode in (Mode.TABLE, Mode.LEARNING):
            lines = list(narrator.brief(call))
            if self.is_teaching:
                lines = lessons.after(call, [line for line in lines if line.is_for_learners])
        elif mode == Mode.PENALTIES and call.type not in _ROUTINE:
            lines = [line for line in narrator.brief(call) if call.topic or not line.is_aside]
        for line in lines:
            self.announcer.say(line.text, position, routine=line.is_aside, scoring=line.is_scoring)

    def calls(
        self,
        time_s: float,
        calls: Mapping[int, Sequence[Call]],
        narrator: Narrator,
        lessons: Lessons,
    ) -> None:
        """By the position of the observation that they are about. Questions are spoken last."""
        each = [(position, call) for position, made in calls.items() for call in made]
        for _, call in each:
            self._print(report.call_line(time_s, call))
            self._post(report.call_json(time_s, call))
        for position, call in sorted(each, key=lambda pair: pair[1].type == CallType.QUESTION):
            self._speak(position, call, narrator, lessons)

    def started(self, settings: GameSettings, prompt: str, *, is_unasked: bool) -> None:
        """Players who have touched no phone are told that a game has begun."""
        words = phrase("A new game. {player} starts.", player=settings.players[0])
        about = {"game": settings.game, "players": list(settings.players), "text": words}
        self._post({"t": 0, "type": "started"} | about)
        said = joined([is_unasked and words, self.is_teaching and prompt])
        if said and self.announcer.mode != Mode.MUTE:
            self.announcer.say(said, scoring=True)

    def reminder(self, words: str) -> None:
        if self.announcer.mode in (Mode.TABLE, Mode.LEARNING, Mode.EVERYTHING):
            self.announcer.say(words, routine=True)

    def result(self, time_s: float, result: Json) -> None:
        self._post({"t": round(time_s, 2), "type": "result"} | result)

    def winner(self, time_s: float, result: Json) -> None:
        self._print(report.timed_line(time_s, verdict := result["text"]))
        self.result(time_s, result)
        if self.announcer.mode != Mode.MUTE:
            self.announcer.say(verdict, scoring=True)

    def warning(self, time_s: float, problem: Problem) -> None:
        """The page shows a warning while it lasts, but to hear it once in a game is enough."""
        self._tell(warning_line(time_s, problem))
        self._post(warning_json(time_s, problem))
        if problem not in self._spoken_of and self.announcer.mode != Mode.MUTE:
            self.announcer.say(WARNINGS[problem])
        self._spoken_of.add(problem)
