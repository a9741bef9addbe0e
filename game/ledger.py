"""A game as an append-only list of observations and amendments.

The state and the calls are derived from that list and nothing else, so that overruling a call,
undoing that, resuming and replaying are all the same operation.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from enum import StrEnum
from typing import Any, Generic, Protocol, TypeVar

from treeferee.game.calls import Call, CallType, Said
from treeferee.game.entries import Answer, Entry, Seen, record_of

Seen_contra = TypeVar("Seen_contra", contravariant=True)
_NO_DECISIONS = (CallType.QUESTION, CallType.SCORING)
# It is no change if one of these only comes sooner or later than it did.
_MADE_ONCE = (CallType.PLANTED, CallType.DISCARDED, CallType.LAST_TURN)


class Stage(StrEnum):
    PLAYING = "playing"
    CHECKING = "checking"  # play is over, and the players have still to agree the counts
    REVEALING = "revealing"  # play is over, and hidden cards have still to be shown
    SCORED = "scored"


class Rules(Protocol[Seen_contra]):
    """A game in progress."""

    @property
    def stage(self) -> Stage: ...

    def apply(self, observation: Seen_contra) -> list[Call]:
        """Advance the game. Raises ValueError, changing nothing, if that cannot be."""

    def pass_over(self, struck: Seen_contra) -> None:
        """It may be restored, so its card's key stays taken. Nobody is blamed for the gap."""

    def has_settled(self, question: Call) -> bool:
        """Whether what has happened since answers a question."""


State = TypeVar("State", bound=Rules[Any])


class Ledger(Generic[Seen, State]):
    def __init__(self, start: Callable[[], State], entries: Iterable[Entry[Seen]] = ()) -> None:
        self._start, self.entries, self.state = start, list(entries), start()
        self.record = record_of(self.entries)
        self.calls: dict[int, list[Call]] = {}  # by position, in the order of events
        self.struck_calls: dict[int, list[Call]] = {}  # what restoring them would bring back
        for at, observation in self.record.observations.items():
            if at in self.record.struck:
                self.calls[at], self.struck_calls[at] = [], deepcopy(self.state).apply(observation)
                self.state.pass_over(observation)
                continue
            calls = self.calls[at] = self.state.apply(observation)
            if at in self.record.excused:
                self.calls[at] = [call for call in calls if call.type != CallType.FOUL]
                self.struck_calls[at] = [call for call in calls if call.type == CallType.FOUL]

    @property
    def standing(self) -> dict[int, Seen]:
        """The observations that count, by position, in the order in which they happened."""
        record = self.record
        return {at: seen for at, seen in record.observations.items() if at not in record.struck}

    def states(self) -> Iterator[tuple[int, State]]:
        """The game after each observation that counts. It is one object, which goes on changing."""
        state = self._start()
        for at, observation in self.record.observations.items():
            if at in self.record.struck:
                state.pass_over(observation)
            else:
                state.apply(observation)
                yield at, state

    def observe(self, observation: Seen) -> list[Call]:
        calls, position = self.state.apply(observation), len(self.entries)
        self.calls[position], self.record.observations[position] = calls, observation
        self.entries.append(observation)
        return calls

    def is_open(self, position: int, question: Call) -> bool:
        assert question.topic
        answers = {Answer(position, question.topic, card) for card in (question.card, None)}
        return not (answers & self.record.answers or self.state.has_settled(question))

    def with_entries(self, entries: Sequence[Entry[Seen]]) -> "Ledger[Seen, State]":
        """The game as it would be with more entries. Raises ValueError if it cannot be so."""
        return Ledger(self._start, [*self.entries, *entries])

    def up_to(self, count: int) -> "Ledger[Seen, State]":
        """The game as it was when it had only so many entries."""
        return self if count >= len(self.entries) else Ledger(self._start, self.entries[:count])

    def _made_once(self) -> set[object]:
        calls = (call for calls in self.calls.values() for call in calls)
        return {(call.substance, call.key) for call in calls if call.type in _MADE_ONCE}

    def changes_to(self, later: "Ledger[Seen, State]") -> dict[int, list[Call]]:
        """What is to be announced, by position: calls that are new or changed, and questions."""
        changes, kept = {}, self._made_once() & later._made_once()
        for at in {**later.calls, **self.calls}:
            old, new = self.calls.get(at, []), later.calls.get(at, [])
            asked = {(call.said, call.card) for call in old}
            questions = [
                call
                for call in new
                if call.topic and (call.said, call.card) not in asked and later.is_open(at, call)
            ]
            is_newest = at >= len(self.entries) and at not in later.record.corrected
            if calls := new if is_newest else [*_change(old, new, kept), *questions]:
                changes[at] = calls
        return changes

    def amend(self, entries: Sequence[Entry[Seen]]) -> dict[int, list[Call]]:
        """Add all of the entries or none, judge everything again, and return the changes."""
        later = self.with_entries(entries)
        changes = self.changes_to(later)
        vars(self).update(vars(later))
        return changes


def _change(old: Iterable[Call], new: Iterable[Call], kept: set[object]) -> list[Call]:
    was, now = (
        [c for c in calls if c.type not in _NO_DECISIONS and (c.substance, c.key) not in kept]
        for calls in (old, new)
    )
    gone = [call for call in was if call.substance not in [other.substance for other in now]]
    come = [call for call in now if call.substance not in [other.substance for other in was]]
    if not (gone or come):
        return []
    said = Said.CHANGED if come else Said.WITHDRAWN
    return [Call(CallType.CORRECTED, said, facts={"was": gone, "now": come})]
