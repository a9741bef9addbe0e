"""Which player sits where an arm came from."""

import math
from collections.abc import Mapping, Sequence

from treeferee.game.words import SIDES
from treeferee.vision.motion.reach import Point

AMBIGUOUS = math.radians(12)  # seats this nearly as close as the closest are offered too
NEW_SEAT = math.radians(32)  # from every seat known, while seats are being learned
SHARED_SIDE = math.radians(50)  # between two players on one side


def bearing_of(point: Point) -> float:
    """Clockwise from the top, with the picture's corners at 45 degrees whatever its shape."""
    return math.atan2(point[0] - 0.5, 0.5 - point[1])


def _apart(first: float, second: float) -> float:
    return abs(math.remainder(first - second, math.tau))


class Seats:
    def __init__(self, players: Sequence[str], sides: Sequence[str] | None = None) -> None:
        """Each new direction goes to the next player who has no side, starting with the first."""
        self._players, self._bearings = players, dict[str, float]()
        self._given = {name for name, side in zip(players, sides or (), strict=False) if side}
        for index, side in enumerate(sides or ()):
            if not side:
                continue
            # Play goes clockwise, so of two on one side, the one who plays first sits first.
            sharing = [i for i, other in enumerate(sides or ()) if other == side]
            if sharing == [0, len(players) - 1] and len(players) > 2:
                sharing.reverse()
            place = sharing.index(index) - (len(sharing) - 1) / 2
            self._bearings[players[index]] = SIDES.index(side) * math.tau / 8 + place * SHARED_SIDE

    def learn(self, bearings: Mapping[str, float]) -> None:
        """Take seats from the game's own record, but for those that the players gave."""
        self._bearings |= {name: at for name, at in bearings.items() if name not in self._given}

    def gap(self, player: str, point: Point) -> float:
        """The angle between a player's seat, if it is known, and a point of the picture."""
        return _apart(bearing_of(point), self._bearings[player]) if player in self._bearings else 0

    @property
    def are_known(self) -> bool:
        return len(self._bearings) == len(self._players)

    def beside(self, player: str) -> list[str]:
        """Those who sit so near a player that their arms may be taken for each other."""
        own = self._bearings[player]
        near = (name for name, at in self._bearings.items() if _apart(own, at) < 1.3 * SHARED_SIDE)
        return [name for name in near if name != player]

    def players_at(self, origin: Point | None, *, learn: bool = True) -> tuple[str, ...]:
        """Who may have reached in from there, the likeliest first."""
        if origin is None:
            return ()
        bearing = bearing_of(origin)
        gaps = {name: _apart(bearing, seat) for name, seat in self._bearings.items()}
        if len(gaps) < len(self._players) and min(gaps.values(), default=math.inf) > NEW_SEAT:
            if not learn:
                return ()
            newcomer = next(name for name in self._players if name not in gaps)
            self._bearings[newcomer] = bearing
            return (newcomer,)
        ranked = sorted(gaps, key=gaps.__getitem__)
        return tuple(name for name in ranked if gaps[name] < gaps[ranked[0]] + AMBIGUOUS)
