"""A game's lines in the journal, and which of the players' taps can be undone or redone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from treeferee.game.calls import Call
from treeferee.game.entries import Entry, Undo, seen_beside
from treeferee.journal.store import Line
from treeferee.referee.report import call_json


@dataclass(frozen=True)
class Step:
    """What Undo or Redo would do."""

    entry: Undo
    text: str  # what was announced for the tap, if anything was


class GameLog:
    def __init__(self, lines: Iterable[Line]) -> None:
        self.lines = list(lines)

    @property
    def last_s(self) -> float:
        return self.lines[-1].time_s if self.lines else 0.0

    def time_of(self, entries: Sequence[Entry[Any]], position: int) -> float:
        """A move that the players inserted has the time of the one beside it, not of the tap."""
        return self.lines[seen_beside(entries, position)].time_s

    def add(
        self,
        time_s: float,
        entry: Entry[Any],
        calls: Iterable[Call],
        *,
        by_players: bool,
        tap: int | None,
    ) -> Line:
        made = tuple(call_json(time_s, call) for call in calls)
        self.lines.append(Line(len(self.lines), time_s, entry, by_players, tap, made))
        return self.lines[-1]

    def taps(self) -> list[list[Line]]:
        """The lines of each, the oldest first."""
        tapped = (line for line in self.lines if line.tap is not None)
        return [list(lines) for _, lines in groupby(tapped, lambda line: line.tap)]

    def steps(self) -> tuple[Step | None, Step | None]:
        """Undo and Redo, as an editor has them."""
        done, undone = list[Step](), list[tuple[Step, Step]]()
        for lines in self.taps():
            entry, taken_back = lines[0].entry, Undo(tuple(line.position for line in lines))
            if not isinstance(entry, Undo):
                said = (call for line in lines for call in line.calls if call["type"] != "scoring")
                texts = [call["text"] for call in said if call["type"] != "question"]
                done.append(Step(taken_back, texts[0] if texts else ""))
                undone.clear()
            elif done and entry == done[-1].entry:
                undone.append((Step(taken_back, done[-1].text), done.pop()))
            elif undone:
                done.append(undone.pop()[1])
        return done[-1] if done else None, undone[-1][0] if undone else None
