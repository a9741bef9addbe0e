"""What is particular to one game on the page: its standings, its questions and its corrections."""

from typing import Any, Protocol

from treeferee.errors import InputError
from treeferee.game.calls import Call
from treeferee.game.ledger import Entry, Insertion, Ledger
from treeferee.live.fields import Fields

Json = dict[str, Any]


class Desk(Protocol):
    @property
    def stage(self) -> str:
        """playing, checking (Baobab's counts), revealing (Arboretum's hands) or scored."""

    def view(self) -> Json: ...

    def details(self, position: int) -> Json | None:
        """What the page needs to offer changes to a call, if it can be changed."""

    def answers(self, position: int, question: Call) -> list[Json]: ...

    def entries_for(self, edit: Fields) -> list[Entry[Any]]:
        """What a correction from the page adds to the ledger."""


def answer(label: str, edit: Json | None = None) -> Json:
    """One button under a question. With no edit, it confirms the call that was made."""
    return {"label": label, "edit": edit}


def observed(ledger: Ledger[Any, Any], edit: Fields) -> tuple[int, Any]:
    """The position that an edit is about, and what stands there."""
    position = edit.number("position")
    if ledger.standing.get(position) is None:
        raise InputError("that call is no longer there")
    return position, ledger.standing[position]


def added(edit: Fields, observation: Any) -> Entry[Any]:
    """A missed move, as the newest or before the call that the edit names."""
    return Insertion(edit.number("before"), observation) if "before" in edit else observation


def new_key(ledger: Ledger[Any, Any]) -> int:
    """Cards that the players add count downwards, so they never meet the tracker's keys."""
    return -2 - len(ledger.entries)
