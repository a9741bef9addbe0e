"""What players may do to a game's record, and which observations stand once they have."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeAlias, TypeVar

from treeferee.game.calls import Topic

Seen = TypeVar("Seen")


@dataclass(frozen=True)
class Correction(Generic[Seen]):
    """Replaces the observation at an earlier position."""

    position: int
    instead: Seen


@dataclass(frozen=True)
class Insertion(Generic[Seen]):
    """Adds what was missed, just before or after the observation at an earlier position."""

    position: int
    missed: Seen
    after: bool = False


@dataclass(frozen=True)
class Strike:
    """An observation did not happen, or it did after all."""

    position: int
    struck: bool = True


@dataclass(frozen=True)
class Excuse:
    """An observation stands and its foul does not, or it does after all."""

    position: int
    excused: bool = True


@dataclass(frozen=True)
class Answer:
    """The players have seen a question, and it is not put to them again."""

    position: int
    topic: Topic
    card: str | None = None  # tells apart the questions of one topic; None is for all of them


@dataclass(frozen=True)
class Undo:
    """These earlier entries count as never made. An Undo may itself be undone."""

    positions: tuple[int, ...]


Amendment: TypeAlias = Correction[Seen] | Insertion[Seen] | Strike | Excuse | Answer
Entry: TypeAlias = Seen | Amendment[Seen] | Undo
AMENDMENTS = (Correction, Insertion, Strike, Excuse, Answer)


@dataclass
class Record(Generic[Seen]):
    """A game's entries with every amendment carried out."""

    observations: dict[int, Seen] = field(default_factory=dict)  # by position, as they happened
    struck: set[int] = field(default_factory=set)
    excused: set[int] = field(default_factory=set)
    answers: set[Answer] = field(default_factory=set)
    corrected: set[int] = field(default_factory=set)  # changed, or inserted


def undone(entries: Sequence[Entry[Seen]]) -> set[int]:
    positions: set[int] = set()
    for position, entry in reversed(list(enumerate(entries))):
        if isinstance(entry, Undo) and position not in positions:
            if not all(0 <= earlier < position for earlier in entry.positions):
                raise ValueError("only earlier entries can be undone")
            positions.update(entry.positions)
    return positions


def _amend(record: Record[Seen], entry: Correction[Seen] | Strike | Excuse | Answer) -> None:
    at = entry.position
    match entry:
        case Correction():
            record.observations[at] = entry.instead
            record.corrected.add(at)
        case Strike(_, struck):
            record.struck = record.struck | {at} if struck else record.struck - {at}
        case Excuse(_, excused):
            record.excused = record.excused | {at} if excused else record.excused - {at}
        case Answer():
            record.answers.add(entry)


def record_of(entries: Sequence[Entry[Seen]]) -> Record[Seen]:
    record, order, void = Record[Seen](), list[int](), undone(entries)
    for position, entry in enumerate(entries):
        if isinstance(entry, AMENDMENTS) and entry.position not in record.observations:
            raise ValueError(f"entry {entry.position} is not an earlier observation")
        if isinstance(entry, Insertion):
            record.observations[position] = entry.missed
            record.corrected.add(position)
            order.insert(order.index(entry.position) + entry.after, position)
        elif isinstance(entry, Correction | Strike | Excuse | Answer):
            if position not in void:
                _amend(record, entry)
        elif not isinstance(entry, Undo):
            record.observations[position] = entry
            order.append(position)
    record.observations = {at: record.observations[at] for at in order if at not in void}
    return record


def seen_beside(entries: Sequence[Entry[Seen]], position: int) -> int:
    """The entry whose time and pictures stand for one: itself, unless it was inserted."""
    while isinstance(entry := entries[position], Insertion):
        position = entry.position
    return position
