"""Tells one game's calls, warnings and winner to the terminal and to the voice."""

from collections.abc import Callable, Mapping, Sequence

from treeferee.game.calls import Call
from treeferee.live.announcer import Announcer, Mode
from treeferee.referee import report
from treeferee.referee.warnings import WARNINGS, warning_line
from treeferee.vision.scene.sight import Problem


class Caller:
    def __init__(self, announcer: Announcer, tell: Callable[[str], None]) -> None:
        self.announcer, self._tell = announcer, tell
        self._spoken_of: set[Problem] = set()

    def calls(self, time_s: float, calls: Mapping[int, Sequence[Call]]) -> None:
        """By the position of the observation that they are about."""
        for position, made in calls.items():
            for call in made:
                self._tell(report.call_line(time_s, call))
                self.announcer.announce(position, call)

    def winner(self, time_s: float, verdict: str) -> None:
        self._tell(report.timed_line(time_s, verdict))
        if self.announcer.mode != Mode.MUTE:
            self.announcer.say(verdict, scoring=True)

    def warning(self, time_s: float, problem: Problem) -> None:
        """The page shows a warning while it lasts, but to hear it once in a game is enough."""
        self._tell(warning_line(time_s, problem))
        if problem not in self._spoken_of and self.announcer.mode != Mode.MUTE:
            self.announcer.say(WARNINGS[problem])
        self._spoken_of.add(problem)
