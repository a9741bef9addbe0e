"""Compares a referee's calls with a game's truth."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

Event = Mapping[str, Any]
"""A call, as `replay --json` prints it."""

EARLY_S, LATE_S = 3.5, 3.0  # how far a call may be from the moment that the arm has left
_FAULTS = ("penalty", "foul")
MOVES = {
    "placed": ("card",),
    "planted": ("card",),
    "discarded": ("card",),
    "drew": ("from", "card"),
    "penalty": ("reason", "count"),
    "foul": ("reason", "card"),
}


@dataclass(frozen=True)
class Comparison:
    events: int
    missed: list[Event]
    wrong: list[Event]
    unjust: list[Event]  # the wrong calls that blame a player who was not at fault


def in_time(truth: Event, call: Event) -> bool:
    """An event whose time is known only roughly came after its `since`."""
    earliest_s = min(truth["t"] - EARLY_S, truth.get("since", truth["t"]))
    return bool(earliest_s <= call["t"] <= truth["t"] + LATE_S)


def same(truth: Event, call: Event) -> bool:
    fields = ("type", "player", *MOVES.get(truth["type"], ["count"]))
    return in_time(truth, call) and all(truth.get(key) == call.get(key) for key in fields)


def compare(truth: Iterable[Event], calls: Iterable[Event]) -> Comparison:
    """Questions and results are left out on both sides. So are draws, if the truth lists none."""
    events = [event for event in truth if event["type"] in MOVES]
    judged = MOVES.keys() - ({"drew"} - {event["type"] for event in events})
    missed, spare = [], [call for call in calls if call["type"] in judged]
    for event in events:
        if match := next((call for call in spare if same(event, call)), None):
            spare.remove(match)
        else:
            missed.append(event)
    faults = [event for event in events if event["type"] in _FAULTS]
    unjust = [
        call
        for call in spare
        if call["type"] in _FAULTS
        and not any(in_time(fault, call) and fault["player"] == call["player"] for fault in faults)
    ]
    return Comparison(len(events), missed, spare, unjust)
