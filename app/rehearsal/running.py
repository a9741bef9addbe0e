"""One rehearsal, with a referee of its own. Nothing of it goes into the journal."""

from collections.abc import Callable
from typing import Any

from treeferee.game.phrases import joined, phrase
from treeferee.game.settings import GameSettings
from treeferee.games import registry
from treeferee.hardware.frame import Frame
from treeferee.referee.warnings import WARNINGS
from treeferee.rehearsal import arboretum, baobab
from treeferee.rehearsal.advice import advise
from treeferee.rehearsal.steps import UNSEEN, Cause, Remedy
from treeferee.vision.decks.deck import Deck
from treeferee.vision.detect.own_model import OwnModel
from treeferee.vision.viewing.visibility import Problem

SCRIPTS = {"baobab": baobab.SCRIPT, "arboretum": arboretum.SCRIPT}
PATIENCE_S = 45  # for one step. Its prompt is repeated halfway
LASTING_S = 10  # a warning that has stood for so long is not being put right
HEARD_S = 8  # by which the words on setting up have been said
_PLAYERS = ("One", "Two")
_READY = phrase("Ready. I saw every move as it was.")
_CAUSES = {Problem.DARK: Cause.LIGHT, Problem.OTHER_CARDS: Cause.DECK, Problem.SLOW: Cause.MACHINE}
# A card that is badly lit or too small is misread too, so these remedies come before any other.
_ADVISED = {"dark": Cause.LIGHT, "glare": Cause.LIGHT, "blur": Cause.MOUNT}


class Rehearsal:
    def __init__(
        self,
        game: str,
        deck: Deck | None,
        say: Callable[[str], None],
        model: OwnModel | None = None,
    ) -> None:
        self.game, self._script, self._say = game, SCRIPTS[game], say
        self._referee, _ = registry.refereeing(GameSettings(game, _PLAYERS, ""), deck)
        self._referee.own_model = model
        self._step = -1  # until the table has been read
        self._since_s: float | None = None  # of this step
        self._fine_s, self._has_repeated = 0.0, False
        self._first_slip: Remedy | None = None  # of this step, which its owner may try again
        self.is_over = False
        self.remedy: Remedy | None = None
        self.words = self._script.setting_up  # the latest. Whoever begins says the first

    def _tell(self, words: str) -> None:
        self.words = words
        self._say(words)

    @property
    def _prompt(self) -> str:
        return self._script.steps[self._step].prompt if self._step >= 0 else self._script.setting_up

    def view(self) -> dict[str, Any]:
        return {
            "step": self._step + 1,
            "steps": len(self._script.steps),
            "text": self.words,
            "is_over": self.is_over,
            "cause": self.remedy and self.remedy.cause,
        }

    def _end(self, remedy: Remedy | None) -> None:
        self.is_over, self.remedy = True, remedy
        self._tell(remedy.text if remedy else _READY)

    def _give_up(self, frame: Frame, remedy: Remedy) -> None:
        problems = advise(frame.picture()).problems
        advised = (Remedy(_ADVISED[name], problems[name]) for name in _ADVISED if name in problems)
        self._end(next(advised, remedy))

    def _go_on(self, now: float, lead: str = "") -> None:
        self._step, self._since_s = self._step + 1, now
        self._first_slip, self._has_repeated = None, False
        if self._step == len(self._script.steps):
            self._end(None)
            return
        if (entry := self._script.steps[self._step].ends_play) is not None:
            self._referee.tell(entry)
        self._tell(joined([lead, self._prompt]))

    def _judge(self, frame: Frame, position: int) -> None:
        """The owner may have slipped, so one mistake is not yet the table's."""
        verdict = self._script.steps[self._step].judge(self._referee.ledger, position)
        if isinstance(verdict, Remedy) and self._first_slip:
            self._give_up(frame, self._first_slip)
        elif isinstance(verdict, Remedy):
            self._first_slip, self._since_s = verdict, frame.time_s
            again = phrase("That is not what I saw. Take it off, and try once more.")
            self._tell(joined([again, self._prompt]))
        elif verdict:
            self._go_on(frame.time_s, phrase("Good."))

    def _wait(self, frame: Frame, since_s: float) -> None:
        now, problem = frame.time_s, self._referee.lookout.problem
        is_setting_up = problem in (Problem.EMPTY, Problem.BLOCKED, Problem.RESTLESS)
        self._fine_s = now if problem is None or is_setting_up else max(self._fine_s, since_s)
        if problem and (now - self._fine_s > LASTING_S or now - since_s > PATIENCE_S):
            self._end(Remedy(_CAUSES.get(problem, Cause.MOUNT), WARNINGS[problem]))
        elif now - since_s > PATIENCE_S:
            self._give_up(frame, self._first_slip or UNSEEN)
        elif now - since_s > PATIENCE_S / 2 and not self._has_repeated:
            self._has_repeated = True
            self._say(self._prompt)

    def feed(self, frame: Frame) -> None:
        if self.is_over:
            return
        self._since_s = frame.time_s if self._since_s is None else self._since_s
        ledger, first = self._referee.ledger, len(self._referee.ledger.entries)
        self._referee.feed(frame)
        step = self._step
        for position in range(first, len(ledger.entries)):
            if self._step == step >= 0 and not self.is_over:
                self._judge(frame, position)
        if self._step < 0 and self._referee.tracker:
            was_set_already = frame.time_s - self._since_s < HEARD_S
            self._go_on(frame.time_s, self._script.setting_up if was_set_already else "")
        elif not self.is_over:
            self._wait(frame, self._since_s)
