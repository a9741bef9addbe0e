"""Who the names in the journal stand for. Renaming or merging never rewrites a game."""

import re
from dataclasses import dataclass

from treeferee.errors import InputError
from treeferee.game.phrases import phrase
from treeferee.game.settings import MAX_NAME_LENGTH
from treeferee.journal.store import Game, Journal
from treeferee.typed.text import tidy

_UNNAMED = re.compile(r"Player \d")


@dataclass(frozen=True)
class Person:
    key: str  # it outlasts a renaming, for other programs to know them by
    name: str


class People:
    def __init__(self, journal: Journal, games: list[Game]) -> None:
        """`games` are all of them, the newest first, whose spelling of a name is used."""
        self._journal, self._games = journal, games
        self._told: dict[str, list[str]] = journal.preference("people", {})
        self._spelt = {n.casefold(): n for game in games[::-1] for n in game.settings.players}

    def of(self, name: str) -> Person:
        folded = name.casefold()
        return Person(*self._told.get(folded, (folded, self._spelt.get(folded, name))))

    @staticmethod
    def is_someone(person: Person) -> bool:
        """A Player 2 is somebody else in each game."""
        return not _UNNAMED.fullmatch(person.name)

    def names_of(self, person: Person) -> list[str]:
        """As they stand in games."""
        return sorted(name for name in self._spelt.values() if self.of(name).key == person.key)

    def _known(self, name: str) -> Person | None:
        person = self.of(name)
        return person if self.names_of(person) else None

    def _store(self, told: dict[str, list[str]]) -> None:
        self._journal.prefer("people", told)
        self._told = told

    def is_a_merger(self, old: str, new: str) -> bool:
        other = self._known(tidy(new))
        return other is not None and other.key != self.of(tidy(old)).key

    def rename(self, old: str, new: str) -> None:
        """To another player's name, it merges the two."""
        old, new = tidy(old), tidy(new)
        if (person := self._known(old)) is None:
            raise InputError(phrase("there is no player {name!r}", name=old[:MAX_NAME_LENGTH]))
        if not 0 < len(new) <= MAX_NAME_LENGTH:
            raise InputError(
                phrase("a name is 1 to {most} printable characters", most=MAX_NAME_LENGTH)
            )
        other = self._known(new) or person
        both = {person.key, other.key}
        for game in self._games if len(both) == 2 else ():
            if both <= {self.of(name).key for name in game.settings.players}:
                raise InputError(
                    phrase("those two played each other in game {number}", number=game.number),
                    "they cannot be one player",
                )
        names = {*self._spelt, *self._told}
        theirs = {new.casefold(), *(name for name in names if self.of(name).key in both)}
        self._store(self._told | {name: [other.key, new] for name in theirs})

    def separate(self, name: str) -> None:
        """Take back every renaming and merger of a player."""
        key = self.of(tidy(name)).key
        if not any(told[0] == key for told in self._told.values()):
            raise InputError(phrase("{name!r} has not been renamed", name=name[:MAX_NAME_LENGTH]))
        self._store({one: told for one, told in self._told.items() if told[0] != key})
