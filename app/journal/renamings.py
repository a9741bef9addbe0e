"""Players' new names, as the journal keeps them. A renaming covers the games played until then."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

NAME = "renamings"  # of the preference
UNDATED = "people"  # the preference in which the first release of version 2 kept them


@dataclass(frozen=True)
class Renaming:
    key: str  # it outlasts a renaming, for other programs to know the player by
    name: str  # whoever plays under it is this player
    earlier: dict[str, list[int]]  # each other name, case-folded, and their games under it


Seatings = Mapping[int, Sequence[str]]
"""The names in each game, by its number."""


def from_undated(told: Mapping[str, Sequence[str]], games: Seatings) -> list[Renaming]:
    """`told` gives each case-folded name a key and a new name, and says nothing of games.

    An old name is taken to hold until it first plays against another name of the same player.
    """
    found = {key: Renaming(key, name, {}) for key, name in told.values()}
    given_up = set[str]()
    for number in sorted(games):
        taken = set[str]()
        names = [name for name in map(str.casefold, games[number]) if name in told]
        for name in sorted(names, key=lambda name: name != told[name][1].casefold()):
            one = found[told[name][0]]
            if one.key in taken:
                given_up.add(name)
            if name not in given_up:
                taken.add(one.key)
                if name != one.name.casefold():
                    one.earlier.setdefault(name, []).append(number)
    return list(found.values())


def within(renamings: Iterable[Renaming], games: Seatings) -> list[Renaming]:
    """Without any name, or any player, that is in none of these games."""
    in_use = {name.casefold() for names in games.values() for name in names}
    kept = []
    for one in renamings:
        left = {name: [n for n in own if n in games] for name, own in one.earlier.items()}
        earlier = {name: own for name, own in left.items() if own}
        if earlier or one.name.casefold() in in_use:
            kept.append(replace(one, earlier=earlier))
    return kept
