"""A game as an append-only list of observations and corrections.

The state and the calls are derived from that list and nothing else, so that overruling a call,
resuming and replaying are all the same operation.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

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
    """Replaces the observation at an earlier position. Several may, or none."""

    position: int
    instead: tuple[Seen, ...]


def _decisions(calls: list[Call]) -> list[Call]:
    return [call for call in calls if call.type != CallType.QUESTION]


class Ledger(Generic[Seen, State]):
    def __init__(
        self, start: Callable[[], State], entries: Iterable[Seen | Correction[Seen]] = ()
    ) -> None:
        self._start = start
        self.entries = tuple(entries)
        self.state, self.calls = self._derive(self.entries)

    def _derive(
        self, entries: tuple[Seen | Correction[Seen], ...]
    ) -> tuple[State, dict[int, list[Call]]]:
        standing: dict[int, tuple[Seen, ...]] = {}
        for position, entry in enumerate(entries):
            if not isinstance(entry, Correction):
                standing[position] = (entry,)
            elif entry.position in standing:
                standing[entry.position] = entry.instead
            else:
                raise ValueError(f"entry {entry.position} is not an earlier observation")
        state = self._start()
        return state, {
            at: [call for one in seen for call in state.apply(one)] for at, seen in standing.items()
        }

    def observe(self, observation: Seen) -> list[Call]:
        calls = self.state.apply(observation)
        self.calls[len(self.entries)] = calls
        self.entries += (observation,)
        return calls

    def correct(self, correction: Correction[Seen]) -> list[Call]:
        """Recompute everything, and return one call for each earlier move now judged otherwise."""
        before = self.calls
        self.state, self.calls = self._derive((*self.entries, correction))
        self.entries += (correction,)
        changes = []
        for position, calls in self.calls.items():
            old, new = _decisions(before[position]), _decisions(calls)
            if [call.substance for call in old] != [call.substance for call in new]:
                was, now = (
                    " ".join(call.text for call in part) or "No call." for part in (old, new)
                )
                changes.append(
                    Call(CallType.CORRECTED, f"Correction. It was: {was} It is now: {now}")
                )
        return changes
