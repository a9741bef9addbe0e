"""One game being played: every call is stored, and only then announced."""

from collections.abc import Callable
from typing import Any

from treeferee import decks
from treeferee.errors import InputError
from treeferee.game.calls import Call, CallType
from treeferee.game.ledger import Correction, Entry, Insertion
from treeferee.game.words import UNFINISHED
from treeferee.hardware.frame import Frame
from treeferee.journal.database import JournalError
from treeferee.journal.pictures import Pictures
from treeferee.journal.store import Game, Journal, Line
from treeferee.live.announcer import Announcer, Mode
from treeferee.live.arboretum_desk import ArboretumDesk, withdrawn
from treeferee.live.baobab_desk import BaobabDesk
from treeferee.live.desk import Desk, Json, observed
from treeferee.live.evidence import Evidence
from treeferee.live.fields import Fields
from treeferee.referee import games, report
from treeferee.referee.warnings import WARNINGS, warning_line
from treeferee.teaching import keeping
from treeferee.vision.decks import store
from treeferee.vision.scene.sight import Problem

LAST_LOOK_S = 8  # how long the hands are still watched once they are scored


class Match:
    def __init__(
        self,
        game: Game,
        journal: Journal,
        pictures: Pictures,
        announcer: Announcer,
        tell: Callable[[str], None],
    ) -> None:
        """A new game, or one taken up from the journal. `tell` prints a line in the terminal."""
        self.game, self.closed, self.paused = game, game.closed, False
        self._journal, self._pictures, self._announcer, self._tell = (
            journal,
            pictures,
            announcer,
            tell,
        )
        self._evidence, self._deck = Evidence(pictures, game.number), journal.deck(game)
        self.lines = journal.lines(game)
        self._saved, self.answered = len(self.lines), journal.answers(game.number)
        self.time_s = self.lines[-1].time_s if self.lines else 0.0
        self._spoken_of: set[Problem] = set()
        self.unsaved = ""  # why the journal cannot be written
        self._set_up([line.entry for line in self.lines])
        self._verdict = self.result()["winners"] and self.result()["text"]

    def _set_up(self, entries: list[Entry[Any]]) -> None:
        self.referee, self.presenter = games.refereeing(self.game.settings, self._deck, entries)
        self.ledger = self.referee.ledger
        self.desk: Desk = (
            BaobabDesk(self.ledger)
            if self.game.settings.game == "baobab"
            else ArboretumDesk(self.referee)
        )

    @property
    def phase(self) -> str:
        stage = self.desk.stage
        if self.closed or stage == "scored":
            return "over"
        return "paused" if self.paused else stage

    @property
    def watching(self) -> bool:
        if self.closed or self.paused:
            return False
        if self.desk.stage == "scored":
            return self.time_s - self.lines[-1].time_s < LAST_LOOK_S
        return self.desk.stage != "checking"

    def result(self) -> Json:
        result = self.presenter.result()
        if self.phase == "over":
            return result
        return result | {"finished": False, "winners": None, "text": UNFINISHED}

    def _save(self) -> None:
        for last_try in (False, True):
            try:
                self._journal.write(
                    self.game.number,
                    self.lines[self._saved :],
                    self.result(),
                    closed=self.phase == "over",
                )
            except JournalError as error:
                self.unsaved = str(error)
                if not last_try:
                    self._pictures.make_room()
            else:
                self._saved, self.unsaved = len(self.lines), ""
                return

    def _commit(self, calls: dict[int, list[Call]], *, by_players: bool = False) -> None:
        """Store the ledger's new entries with their calls, and then announce those."""
        for position in range(len(self.lines), len(self.ledger.entries)):
            made = tuple(report.call_json(self.time_s, call) for call in calls.get(position, ()))
            self.lines.append(
                Line(position, self.time_s, self.ledger.entries[position], by_players, made)
            )
        self._save()
        for position, made_there in calls.items():
            for call in made_there:
                self._tell(report.call_line(self.time_s, call))
                self._announcer.announce(position, call)
        result = self.result()
        verdict = result["winners"] and result["text"]
        if verdict and verdict != self._verdict:
            self._tell(verdict)
            if self._announcer.mode != Mode.MUTE:
                self._announcer.say(verdict, len(self.lines) - 1, scoring=True)
            self._journal.back_up()
        self._verdict = verdict

    def _commit_seen(self) -> dict[int, list[Call]]:
        calls = {
            at: self.ledger.calls[at] for at in range(len(self.lines), len(self.ledger.entries))
        }
        if any(call.type == CallType.CORRECTED for made in calls.values() for call in made):
            self._announcer.withdraw()
        if calls:
            self._commit(calls)
        return calls

    def feed(self, frame: Frame) -> bool:
        """Take a frame, timed from the game's start. Returns whether the table was looked at."""
        self.time_s = frame.time_s
        before = self.referee.tracker, self.warning
        self.referee.feed(frame)
        calls, tracker = self._commit_seen(), self.referee.tracker
        if problem := self.referee.lookout.warning:
            self._warn(problem)
        looked = tracker is not None and (tracker is not before[0] or tracker.watcher.has_news)
        if calls or looked:
            called = {at: self.ledger.standing[at] for at, made in calls.items() if made}
            self._evidence.keep(self.referee.steadied(frame.picture()), self.presenter, called)
        return looked or bool(calls) or before != (tracker, self.warning)

    @property
    def warning(self) -> str:
        """Why the camera cannot see, for as long as that lasts."""
        problem = self.referee.lookout.problem
        return WARNINGS[problem] if problem and self.watching else ""

    def _warn(self, problem: Problem) -> None:
        """The page shows a warning while it lasts, but to hear it once in a game is enough."""
        self._tell(warning_line(self.time_s, problem))
        if problem not in self._spoken_of and self._announcer.mode != Mode.MUTE:
            self._announcer.say(WARNINGS[problem])
        self._spoken_of.add(problem)

    def finish(self) -> None:
        """Call what was waiting for a better view."""
        self.referee.finish()
        self._commit_seen()

    def look_afresh(self) -> None:
        self._commit_seen()
        self.referee.look_afresh()

    def pause(self) -> None:
        self.paused = True
        self._announcer.withdraw()

    def close(self) -> None:
        self.closed = True
        self._commit({})

    def _entries_for(self, edit: Fields) -> list[Entry[Any]]:
        if edit.text("do") != "withdraw":
            return self.desk.entries_for(edit)
        position, observation = observed(self.ledger, edit)
        return [Correction(position, withdrawn(observation))]

    def correct(self, edit: Fields) -> None:
        before, calls = dict(self.ledger.calls), {}
        try:
            for entry in self._entries_for(edit):
                made = self.referee.tell(entry)
                if not made and isinstance(entry, Correction | Insertion):
                    made = [
                        Call(CallType.CORRECTED, "A call was changed, with no effect on the score.")
                    ]
                calls[len(self.ledger.entries) - 1] = made
        except ValueError as error:
            raise InputError(str(error)) from None
        finally:
            if calls:
                changed = [at for at, made in before.items() if self.ledger.calls[at] != made]
                told = [line.position for line in self.lines if line.by_players]
                self._announcer.withdraw(
                    None if self._verdict else {*changed, *told} if changed else ()
                )
                self._commit(calls, by_players=True)
        if edit.flag("keep"):
            self._keep_card(edit.number("position"))

    def answer(self, position: int, topic: str) -> None:
        self.answered.add((position, topic))
        self._journal.answer(self.game.number, position, topic)

    def can_keep_card(self, position: int) -> bool:
        return (
            self._deck is not None
            and self._pictures.file(self.game.number, position, "card").exists()
        )

    def _keep_card(self, position: int) -> None:
        """Add a renamed card's picture to the deck, for this game and for later ones."""
        jpeg, details = self._evidence.card(position), self.desk.details(position)
        if not (self._deck and jpeg and details and details["card"]):
            raise InputError("the call was changed, but there is no picture of the card to keep")
        label = str(details["card"])
        self._deck = keeping.with_picture(self._deck, label, jpeg)
        self._journal.change_deck(self.game.number, self._deck)
        if store.exists(folder := decks.folder_of(self.game.settings.deck)):
            keeping.change_deck(folder, lambda deck: keeping.with_picture(deck, label, jpeg))
        self._set_up(self.ledger.entries)
