"""A game as an append-only list of observations and corrections.

The state and the calls are derived from that list and nothing else, so that overruling a call,
resuming and replaying are all the same operation.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeAlias, TypeVar

from treeferee.game.calls import Call, CallType

Seen = TypeVar("Seen")
Seen_contra = TypeVar("Seen_contra", contravariant=True)


class Rules(Protocol[Seen_contra]):
    """A game in progress."""

    def apply(self, observation: Seen_contra) -> list[Call]:
        """Advance the game. Raises ValueError, changing nothing, if that cannot be."""


State = TypeVar("State", bound=Rules)  # type: ignore[type-arg]


@dataclass(frozen=True)
class Correction(Generic[Seen]):
    """Replaces the observation at an earlier position, or with None withdraws it."""

    position: int
    instead: Seen | None


@dataclass(frozen=True)
class Insertion(Generic[Seen]):
    """Adds what was missed, before the observation at an earlier position."""

    position: int
    missed: Seen


Entry: TypeAlias = Seen | Correction[Seen] | Insertion[Seen]


def standing(entries: Sequence[Entry[Seen]]) -> dict[int, Seen | None]:
    """The observations as corrected, by position, in the order in which they happened."""
    order: list[int] = []
    current: dict[int, Seen | None] = {}
    for position, entry in enumerate(entries):
        if isinstance(entry, Correction | Insertion) and entry.position not in current:
            raise ValueError(f"entry {entry.position} is not an earlier observation")
        if isinstance(entry, Correction):
            current[entry.position] = entry.instead
        elif isinstance(entry, Insertion):
            current[position] = entry.missed
            order.insert(order.index(entry.position), position)
        else:
            current[position] = entry
            order.append(position)
    return {position: current[position] for position in order}


def _decisions(calls: Iterable[Call]) -> list[Call]:
    return [call for call in calls if call.type != CallType.QUESTION]


def _change(old: list[Call], new: list[Call]) -> Call | None:
    if [call.substance for call in old] == [call.substance for call in new]:
        return None
    was, now = (" ".join(call.text for call in calls) for calls in (old, new))
    text = f"Correction: {now}" if now else f"Withdrawn: {was}"
    return Call(CallType.CORRECTED, text, was=was if now and was else None)


class Ledger(Generic[Seen, State]):
    def __init__(self, start: Callable[[], State], entries: Iterable[Entry[Seen]] = ()) -> None:
        self._start = start
        self._derive(list(entries))

    def _derive(self, entries: list[Entry[Seen]]) -> None:
        observations, state = standing(entries), self._start()
        calls = {at: [] if seen is None else state.apply(seen) for at, seen in observations.items()}
        self.entries, self.standing, self.state, self.calls = entries, observations, state, calls

    def observe(self, observation: Seen) -> list[Call]:
        calls, position = self.state.apply(observation), len(self.entries)
        self.calls[position], self.standing[position] = calls, observation
        self.entries.append(observation)
        return calls

    def correct(self, correction: Correction[Seen] | Insertion[Seen]) -> list[Call]:
        """Recompute everything, and return one call for each move now judged otherwise."""
        before = self.calls
        self._derive([*self.entries, correction])
        changes = (
            _change(_decisions(before.get(position, ())), _decisions(calls))
            for position, calls in self.calls.items()
        )
        return [change for change in changes if change]
