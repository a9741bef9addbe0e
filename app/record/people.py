"""Who the names in the journal stand for. Renaming or merging never rewrites a game."""

import itertools
from collections import defaultdict
from dataclasses import dataclass

from treeferee.errors import InputError
from treeferee.game.phrases import phrase
from treeferee.game.settings import MAX_NAME_LENGTH
from treeferee.journal.renamings import Renaming
from treeferee.journal.store import Game, Journal
from treeferee.typed.text import tidy
from treeferee.wording.languages import is_a_stand_in


@dataclass(frozen=True)
class Person:
    key: str  # it outlasts a renaming, for other programs to know them by
    name: str

    @property
    def is_someone(self) -> bool:
        """A Player 2 is somebody else in each game."""
        return not is_a_stand_in(self.name)


class People:
    def __init__(self, journal: Journal) -> None:
        self._journal, self.games = journal, journal.games()[::-1]  # the oldest first
        self._spelt = {n.casefold(): n for game in self.games for n in game.settings.players}
        self._adopt(journal.renamed_players())

    def _adopt(self, renamings: list[Renaming]) -> None:
        self._renamed = {
            person: one for one in renamings if (person := Person(one.key, one.name)).is_someone
        }
        self._by_name = {person.name.casefold(): person for person in self._renamed}
        self._by_seat = {
            (name, number): person
            for person, one in self._renamed.items()
            for name, numbers in one.earlier.items()
            for number in numbers
        }
        self._seats = defaultdict[Person, list[tuple[str, int]]](list)  # case-folded name, game
        for game in self.games:
            for name, person in self.in_game(game).items():
                self._seats[person].append((name.casefold(), game.number))

    def _called(self, name: str) -> Person:
        """Whoever would play under a name today. One that was given up is free for a newcomer."""
        if (folded := name.casefold()) in self._by_name:
            return self._by_name[folded]
        taken = {person.key for person in self._renamed}
        keys = itertools.chain([folded], (f"{folded} No. {n}" for n in itertools.count(2)))
        return Person(next(key for key in keys if key not in taken), self._spelt.get(folded, name))

    def in_game(self, game: Game) -> dict[str, Person]:
        """By their names in that game, in turn order. No two are ever the same person."""
        players = {name: self._called(name) for name in game.settings.players}
        seats = {name: self._by_seat.get((name.casefold(), game.number)) for name in players}
        renamed = {name: seats[name] or players[name] for name in players}
        # The names in a game from photos can be changed after a renaming.
        return renamed if len(set(renamed.values())) == len(players) else players

    def names_today(self, game: Game) -> tuple[str, ...]:
        """For a new game between the same people."""
        return tuple(
            person.name if person in self._renamed else name
            for name, person in self.in_game(game).items()
        )

    def names_of(self, person: Person) -> list[str]:
        """As they stand in games."""
        return sorted({self._spelt[name] for name, _ in self._seats[person]})

    def _known(self, name: str) -> Person | None:
        return person if self._seats[person := self._called(name)] else None

    def _once_called(self, name: str) -> Person | None:
        folded = name.casefold()
        return next((p for p, one in self._renamed.items() if folded in one.earlier), None)

    def _store(self, without: set[Person], *added: Renaming) -> None:
        kept = [one for person, one in self._renamed.items() if person not in without]
        self._journal.keep_renamings([*kept, *added])
        self._adopt([*kept, *added])

    def _checked(self, old: str, new: str) -> tuple[Person, Person]:
        """The player, and whom they become: themselves, or another who has the new name."""
        if (person := self._known(old) or self._once_called(old)) is None:
            raise InputError(phrase("there is no player {name!r}", name=old[:MAX_NAME_LENGTH]))
        if not 0 < len(new) <= MAX_NAME_LENGTH:
            raise InputError(
                phrase("a name is 1 to {most} printable characters", most=MAX_NAME_LENGTH)
            )
        if is_a_stand_in(new):
            raise InputError(
                phrase("{name!r} stands for a player with no name", name=new), "choose another name"
            )
        other = self._known(new) or person
        for game in self.games if other != person else ():
            if {person, other} <= set(self.in_game(game).values()):
                raise InputError(
                    phrase("those two played each other in game {number}", number=game.number),
                    "they cannot be one player",
                )
        return person, other

    def is_a_merger(self, old: str, new: str) -> bool:
        person, other = self._checked(tidy(old), tidy(new))
        return person != other

    def rename(self, old: str, new: str) -> None:
        """To another player's name, it merges the two."""
        person, other = self._checked(tidy(old), new := tidy(new))
        earlier: dict[str, list[int]] = {}
        for name, number in sorted({*self._seats[person], *self._seats[other]}):
            if name != new.casefold():
                earlier.setdefault(name, []).append(number)
        self._store({person, other, self._called(new)}, Renaming(other.key, new, earlier))

    def separate(self, name: str) -> None:
        """Take back every renaming and merger of a player."""
        name = tidy(name)
        if (person := self._by_name.get(name.casefold()) or self._once_called(name)) is None:
            raise InputError(phrase("{name!r} has not been renamed", name=name[:MAX_NAME_LENGTH]))
        self._store({person})
