"""One game being played: every call is stored, and only then announced."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from treeferee.game.baobab.observations import Agreed, Stop
from treeferee.game.calls import Call, CallType, Said, Topic
from treeferee.game.entries import Answer, Entry
from treeferee.game.ledger import Stage
from treeferee.game.phrases import phrase
from treeferee.game.words import UNFINISHED
from treeferee.games.baobab.counts import impossible
from treeferee.games.looking_back import feats_in
from treeferee.games.parts import CardLesson, Json, Practice
from treeferee.games.registry import PARTS
from treeferee.hardware.frame import Frame
from treeferee.journal.pictures import Pictures
from treeferee.journal.store import Game, Journal, Line
from treeferee.live.caller import Caller
from treeferee.live.evidence import Evidence
from treeferee.live.game_log import GameLog
from treeferee.live.replays import Replays
from treeferee.referee.warnings import WARNINGS
from treeferee.vision.decks.deck import Deck
from treeferee.vision.detect.own_model import OwnModel

LAST_LOOK_S = 8  # once the camera has seen the end, a card may still fall or a hand be read better
_REPLAYED = (CallType.PENALTY, CallType.QUESTION)
_MOVES = (CallType.PLACED, CallType.PENALTY, CallType.PLANTED, CallType.DISCARDED)
_WATCHED = (Stage.PLAYING, Stage.REVEALING)


class Match:
    def __init__(
        self,
        game: Game,
        deck: Deck | None,
        lines: Iterable[Line],
        journal: Journal,
        pictures: Pictures,
        caller: Caller,
        model: OwnModel | None = None,
        practice: Practice = dict,
    ) -> None:
        """A new game, or with its lines one that is taken up from the journal."""
        self.game, self.parts, self.log = game, PARTS[game.settings.game], GameLog(lines)
        self._journal, self._caller, self._model = journal, caller, model
        self.evidence, self.time_s = Evidence(pictures, game.number), self.log.last_s
        self.replays, self._reminded_s = Replays(pictures, game.number), -1.0
        self._moved_s = self.time_s
        self.is_put_aside = self.is_paused = self._has_looked_away = False
        self.note = ""  # for whoever made the last tap
        self._last_look_s = 0.0  # when it ends
        self._practice, self.is_unasked = practice, False  # it began with no tap
        self.in_hand: CardLesson | None = None
        self._set_up(deck)
        self._verdict = self._verdict_now()

    def _set_up(self, deck: Deck | None) -> None:
        entries = [line.entry for line in self.log.lines]
        self.referee, self.presenter = self.parts.refereeing(self.game.settings, deck, entries)
        self.deck, self.ledger = deck, self.referee.ledger
        self.referee.own_model = self._model
        self.corrections = self.parts.corrections(self.ledger)
        self._narrator = self.parts.narrator(self.ledger)
        self.lessons = self.parts.lessons(self.ledger, self._practice)

    def change_deck(self, deck: Deck) -> None:
        self._journal.change_deck(self.game.number, self.time_s, self.deck, deck)
        self._set_up(deck)

    @property
    def stage(self) -> Stage:
        stage: Stage = self.ledger.state.stage
        return stage

    @property
    def is_over(self) -> bool:
        return self.is_put_aside or self.stage == Stage.SCORED

    @property
    def phase(self) -> str:
        if self.is_over:
            return "over"
        return "paused" if self.is_paused and self.stage in _WATCHED else self.stage

    @property
    def watching(self) -> bool:
        if self.is_put_aside or self.is_paused or not self.game.settings.has_camera:
            return False
        is_counting = self.stage == Stage.CHECKING and not self._has_had(Stop)
        return self.stage in _WATCHED or is_counting or self.time_s < self._last_look_s

    @property
    def may_be_followed(self) -> bool:
        """By another game with no tap: play is over, or its cards have been cleared away."""
        if not self.game.settings.has_camera or self.stage != Stage.PLAYING:
            return self.game.settings.has_camera and self.stage != Stage.REVEALING
        last = next((calls[-1] for calls in reversed(self.ledger.calls.values()) if calls), None)
        return last is not None and last.topic == Topic.CLEARED

    @property
    def awaits_a_count(self) -> bool:
        return self.stage == Stage.CHECKING and bool(self.ledger.state.must_count)

    @property
    def has_begun(self) -> bool:
        return any(self.ledger.calls.values())

    def _has_had(self, kind: type) -> bool:
        return any(isinstance(entry, kind) for entry in self.ledger.entries)

    @property
    def warning(self) -> str:
        """Why the camera cannot see, for as long as that lasts."""
        problem = self.referee.lookout.problem
        return WARNINGS[problem] if problem and self.watching else ""

    def result(self) -> Json:
        result = self.presenter.result()
        if self.stage == Stage.SCORED:
            return result
        return result | {"finished": False, "winners": None, "text": UNFINISHED}

    def _verdict_now(self) -> str | None:
        return self.result()["text"] if self.stage == Stage.SCORED else None

    def _commit(self, lines: Sequence[Line], calls: Mapping[int, Sequence[Call]]) -> None:
        is_scored = self.stage == Stage.SCORED
        feats = feats_in(self.game.settings.game, self.ledger) if is_scored else None
        self._journal.write(
            self.game.number, lines, self.result(), closed=self.is_over, feats=feats
        )
        self._caller.calls(self.time_s, calls, self._narrator, self.lessons)
        self._moved_s = self.time_s if any(calls.values()) else self._moved_s
        verdict, told = self._verdict_now(), self._verdict
        self._verdict = verdict
        if verdict and verdict != told:
            self._caller.winner(self.time_s, self.result())
            self._journal.back_up()

    def _commit_seen(self, *, is_a_tap: bool = False) -> dict[int, list[Call]]:
        """Store and announce what the camera has added to the ledger."""
        first, entries = len(self.log.lines), self.ledger.entries
        calls = {at: self.ledger.calls[at] for at in range(first, len(entries))}
        if any(call.type == CallType.CORRECTED for made in calls.values() for call in made):
            self._caller.announcer.withdraw()
        tap = first if is_a_tap else None
        if lines := [
            self.log.add(self.time_s, entries[at], made, by_players=False, tap=tap)
            for at, made in calls.items()
        ]:
            self._commit(lines, calls)
        return calls

    def feed(self, frame: Frame) -> bool:
        """Take a frame, timed from the game's start. Returns whether the table was looked at."""
        self.time_s = frame.time_s
        if self._has_looked_away:
            self.look_afresh()
        if self.stage in _WATCHED:
            self._last_look_s = frame.time_s + LAST_LOOK_S
        before = self.referee.tracker, self.warning
        self.referee.feed(frame)
        calls, tracker = self._commit_seen(), self.referee.tracker
        self._say_who_has_begun(calls)
        if problem := self.referee.lookout.warning:
            self._caller.warning(self.time_s, problem)
        looked = tracker is not None and (tracker is not before[0] or tracker.watcher.has_news)
        # A card may lie for a while before it is called, so a look in between is no "before".
        if calls or (tracker is not None and tracker is not before[0]):
            seen = self.ledger.record.observations
            called = {at: seen[at] for at, made in calls.items() if made}
            picture = self.referee.steadied(frame.picture())
            self.evidence.keep(picture, self.presenter, called, self._caller.announcer.language)
        self._film(frame, calls)
        self._remind()
        looked |= self._teach() | self._name_a_sure_winner()
        return looked or bool(calls) or before != (tracker, self.warning)

    def _teach(self) -> bool:
        """Returns whether another card is in hand."""
        tracker, before = self.referee.tracker, self.in_hand
        is_wanted = tracker and self._caller.is_teaching and self.stage == Stage.PLAYING
        held = tracker.card_in_hand() if tracker and is_wanted else None
        if held is None or before is None or held[0] != before.card:
            self.in_hand = held and self.lessons.of_a_card(*held)
            if self.in_hand and self.in_hand.said:
                self._caller.announcer.say_at_once(self.in_hand.said)
        return self.in_hand != before

    def _name_a_sure_winner(self) -> bool:
        """Once nothing more has happened for a while. Undo takes it back, as it would a tap."""
        is_due = self.stage == Stage.CHECKING and self.time_s > self._moved_s + LAST_LOOK_S
        # Players who have ended the game, or taken back a winner, name the winner themselves.
        if not is_due or self._has_had(Stop) or self._has_had(Agreed):
            return False
        if self.awaits_a_count or impossible(self.ledger.state):
            return False
        self.ledger.observe(Agreed(is_unspoken=True))
        self._commit_seen(is_a_tap=True)
        return True

    def _film(self, frame: Frame, calls: Mapping[int, Sequence[Call]]) -> None:
        """This comes after the announcing, and skips the pictures in which nothing moves."""
        tracker, close_up = self.referee.tracker, self.presenter.replayed
        disputed = [at for at, made in calls.items() if any(c.type in _REPLAYED for c in made)]
        if tracker and close_up:
            is_moving = tracker.watcher.activity.moving is not None
            if disputed or (is_moving and self.replays.is_due(frame.time_s)):
                self.replays.take(
                    frame.time_s,
                    self.referee.framing.picture(frame.picture()),
                    tracker.watcher.to_frame,
                    close_up,
                )
            for at in disputed:
                self.replays.save(at, self.presenter.marks(at))

    def _say_who_has_begun(self, calls: Mapping[int, Sequence[Call]]) -> None:
        """Open seats all follow from the first card, so a wrong guess must not pass unheard."""
        moves = [call for made in calls.values() for call in made if call.type in _MOVES]
        if not moves or any(self.game.settings.seats or ()):
            return
        first = next(c for made in self.ledger.calls.values() for c in made if c.type in _MOVES)
        if first is moves[0]:
            said = phrase("{player} has begun. If not, change that call.", player=first.player)
            self._caller.reminder(said)

    def _remind(self) -> None:
        """Once, when nobody has moved for a while in which the camera could see."""
        if self.warning or not self.referee.tracker:
            self._moved_s = self.time_s
        is_due = self.time_s - self._moved_s > self._narrator.hesitation_s
        if is_due and self._reminded_s < self._moved_s and self.stage == Stage.PLAYING:
            self._reminded_s = self.time_s
            self._caller.reminder(self._narrator.reminder(for_learners=self._caller.is_teaching))

    def finish(self, *, is_a_tap: bool = False) -> None:
        """Call what was waiting for a better view."""
        self.referee.finish()
        if self._commit_seen(is_a_tap=is_a_tap) and is_a_tap:
            self._last_look_s = 0

    def look_away(self) -> None:
        """What is done to the table meanwhile is not judged, so it will be read afresh."""
        self._has_looked_away = True

    def look_afresh(self) -> None:
        self._has_looked_away = False
        self._commit_seen()
        self.referee.look_afresh()

    def amend(self, entries: Sequence[Entry[Any]]) -> None:
        """Take one tap's entries. Raises ValueError, changing nothing, if they cannot be."""
        first, changes = len(self.log.lines), self.referee.amend(entries)
        self._last_look_s = 0
        self._caller.announcer.withdraw(None if self._verdict else changes)
        is_only_an_answer = all(isinstance(entry, Answer) for entry in entries)
        if not (changes or is_only_an_answer or self._verdict != self._verdict_now()):
            changes = {first: [Call(CallType.CORRECTED, Said.NO_EFFECT)]}
        calls = [call for made in changes.values() for call in made]
        lines = [
            self.log.add(self.time_s, entry, () if index else calls, by_players=True, tap=first)
            for index, entry in enumerate(entries)
        ]
        self._commit(lines, changes)

    def pause(self) -> None:
        self.is_paused = True
        self.look_away()
        self._caller.announcer.withdraw()

    def carry_on(self) -> None:
        self.is_paused = self.is_put_aside = False
        self._commit((), {})

    def put_aside(self) -> None:
        """It stays under Past games, from where it can be taken up again."""
        if not self.is_over:
            self.is_put_aside = True
            self.pause()
            self._commit((), {})
            self._caller.result(self.time_s, self.result())
