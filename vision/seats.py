"""Which player sits where, learned from the draw piles, the arms and the turn order together.

Every way of seating the players has a probability, which each card played changes. So no single
reach fixes a seat for good. A direction is a bearing: an angle clockwise from the picture's top.
"""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

import numpy as np

from treeferee.game.bearings import Arm, Turned
from treeferee.game.words import SIDES
from treeferee.models.crops import Array
from treeferee.vision.motion.reach import Point

DIRECTIONS = np.arange(16) * math.tau / 16  # in which a seat may lie
AMBIGUOUS = math.radians(12)  # seats this nearly as close as the closest are offered too
SHARED_SIDE = math.radians(50)  # between two players on one side
SAME_SIDE = math.radians(46)  # a seat that is learned this near one that was given confirms it
KNOWN = 0.8  # the probability from which the likeliest seating is gone by without a doubt

# How far each sign of a seat usually lies from it, and how often it lies anywhere else.
ARM = (math.radians(20), 0.1)
DRAW_PILE = (math.radians(30), 0.2)
GIVEN_SIDE = (math.radians(15), 0.1)

# The odds of what players seldom do, against what the rules and the page ask of them.
ANTICLOCKWISE, CRISS_CROSS, SIDE_BY_SIDE = 0.2, 0.02, 0.3
ANOTHER_STARTS, OUT_OF_TURN = 0.1, 0.03
SEATS_CHANGE = 0.001  # between one card and the next
LEFT_UNCORRECTED = 0.7  # a card that was called for the wrong player
CARDS_A_TURN = 3


def bearing_of(point: Point) -> float:
    """With the picture's corners at 45 degrees, whatever its shape."""
    return math.atan2(point[0] - 0.5, 0.5 - point[1])


def angle_between(first: Array | float, second: Array | float) -> Array:
    return np.asarray(np.abs((first - second + math.pi) % math.tau - math.pi))


def _likelihood(bearing: float, sign: tuple[float, float]) -> Array:
    """Of a sign at a bearing, for a seat in each of the directions."""
    spread, astray = sign
    near = np.exp(-0.5 * (angle_between(DIRECTIONS, bearing) / spread) ** 2)
    return np.asarray((1 - astray) * near / near.sum() + astray / len(DIRECTIONS))


@cache
def _seatings(players: int) -> tuple[Array, Array]:
    """Every seating, as each player's index in DIRECTIONS, and how likely each is beforehand."""
    steps = len(DIRECTIONS)
    seatings = np.array(list(itertools.permutations(range(steps), players)))
    in_order = np.sort(seatings, axis=1)
    closest = np.diff(in_order, append=in_order[:, :1] + steps).min(1) * math.tau / steps
    laps = ((np.roll(seatings, -1, axis=1) - seatings) % steps).sum(1) // steps
    odds = np.select([laps == 1, laps == players - 1], [1, ANTICLOCKWISE], CRISS_CROSS)
    odds = odds * np.where(closest < 1.5 * SHARED_SIDE, SIDE_BY_SIDE, 1)
    has_room = closest > SHARED_SIDE / 2
    return seatings[has_room], odds[has_room] / odds[has_room].sum()


@cache
def _next_card(players: int) -> Array:
    """From whose turn it is and how many cards they have played, to the same after one more."""
    odds = np.zeros((players, CARDS_A_TURN, players, CARDS_A_TURN))
    odds[..., 0] = OUT_OF_TURN
    for player in range(players):
        odds[player, :, (player + 1) % players, 0] = 1
        odds[player, :-1, player, 1:] = np.eye(CARDS_A_TURN - 1)
    flat = odds.reshape(players * CARDS_A_TURN, -1)
    return np.asarray(flat / flat.sum(1, keepdims=True))


def given_bearings(
    players: Sequence[str], sides: Sequence[str] | None, turned: Turned
) -> dict[str, float]:
    """Of the players who named their side of the picture, before that was `turned`."""
    bearings = {}
    for index, side in enumerate(sides or ()):
        if not side:
            continue
        # Play goes clockwise, so of two on one side, the one who plays first sits first.
        sharing = [i for i, other in enumerate(sides or ()) if other == side]
        if sharing == [0, len(players) - 1] and len(players) > 2:
            sharing.reverse()
        place = sharing.index(index) - (len(sharing) - 1) / 2
        bearings[players[index]] = SIDES.index(side) * math.tau / 8 + place * SHARED_SIDE
    return {name: turned.bearing(at) for name, at in bearings.items()}


class Seats:
    def __init__(self, players: Sequence[str], given: Mapping[str, float]) -> None:
        """`players` are in turn order, and `given` has the bearings that are known already."""
        self._players, self._given = list(players), given
        self._seatings, self._usual = _seatings(len(players))
        self._at_first = self._usual.copy()
        for name, bearing in given.items():
            seats = self._seatings[:, self._players.index(name)]
            self._at_first *= _likelihood(bearing, GIVEN_SIDE)[seats]
        self._forget_play()

    def see_draw_piles(self, bearings: Iterable[float]) -> None:
        """Somebody sits behind each. To be called before any card is noted."""
        for bearing in bearings:
            self._at_first *= _likelihood(bearing, DRAW_PILE)[self._seatings].max(1)
        self._forget_play()

    def _forget_play(self) -> None:
        starts = np.zeros((len(self._players), CARDS_A_TURN))
        starts[:, 0], starts[0, 0] = ANOTHER_STARTS, 1
        # For each seating, and for whose card the next one is and which of their turn.
        self._belief = np.multiply.outer(self._at_first, starts)
        self._belief /= self._belief.sum()
        self._arms: list[Arm] = []
        self._sum_up()

    def _sum_up(self) -> None:
        """Where each player's arms have come from, starting with where they seem to sit."""
        self._are_known: bool | None = None  # until it is asked
        self.bearings = self._likeliest(self._belief)  # however unsure that seating is
        self._arms_from = np.array([self.bearings[name] for name in self._players])
        for index, name in enumerate(self._players):
            seat = self._arms_from[index]
            own = (arm.bearing for arm in self._arms if arm.player == name)
            turns = (math.remainder(at - seat, math.tau) for at in own if at is not None)
            self._arms_from[index] += np.median([0, *(t for t in turns if abs(t) < SAME_SIDE)])

    def _with_arm_from(self, bearing: float | None) -> Array:
        if bearing is None:
            return self._belief.copy()
        return np.asarray(self._belief * _likelihood(bearing, ARM)[self._seatings][..., None])

    def note(self, arm: Arm) -> None:
        """Learn from one more card played."""
        belief = self._with_arm_from(arm.bearing)
        others = [name != arm.player for name in self._players]
        belief[:, others] *= 0 if arm.is_sure else LEFT_UNCORRECTED
        flat = belief.reshape(len(belief), -1) @ _next_card(len(self._players)) / belief.sum()
        flat += SEATS_CHANGE * np.outer(self._usual, flat.sum(0))
        self._belief = flat.reshape(belief.shape)
        self._arms.append(arm)
        self._sum_up()

    def follow(self, arms: Sequence[Arm]) -> None:
        """Go by the game's record of the cards played, which the players may have corrected."""
        if list(arms[: len(self._arms)]) != self._arms:
            self._forget_play()
        for arm in arms[len(self._arms) :]:
            self.note(arm)

    def _likeliest(self, belief: Array) -> dict[str, float]:
        seating = DIRECTIONS[self._seatings[belief.sum((1, 2)).argmax()]]
        learned = dict(zip(self._players, seating.tolist(), strict=True))
        return learned | {
            name: at
            for name, at in self._given.items()
            if angle_between(at, learned[name]) < SAME_SIDE
        }

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(self._players)

    def leads(self, bearing: float) -> Array:
        """For each player, from -1 to 1, how much nearer their arms come to a bearing than
        anybody else's. Until the seats are known, an arm there is itself a sign of them."""
        seats = self._arms_from
        if not self.are_known:
            seats = np.array([*self._likeliest(self._with_arm_from(bearing)).values()])
        gaps = angle_between(seats, bearing)
        nearest, second = np.sort(gaps)[:2]
        return np.asarray(np.tanh((np.where(gaps == nearest, second, nearest) - gaps) / ARM[0]))

    def odds_by_turn(self) -> Array:
        """For each player, the probability that the next card is theirs."""
        return np.asarray(self._belief.sum((0, 2)))

    def odds_of_last(self) -> Array:
        """For each player, 1 if the last card was theirs."""
        last = [arm.player for arm in self._arms[-1:]]
        return np.array([name in last for name in self._players], float)

    @property
    def are_known(self) -> bool:
        if self._are_known is None:
            likeliest = np.array(list(self.bearings.values()))
            is_alike = (angle_between(DIRECTIONS[self._seatings], likeliest) < SAME_SIDE).all(1)
            self._are_known = bool(self._belief[is_alike].sum() > KNOWN)
        return self._are_known

    def players_at(self, origin: Point | None) -> tuple[str, ...]:
        """Who may have reached in from there, the likeliest first. Asking teaches it nothing."""
        if origin is None:
            return ()
        bearing = bearing_of(origin)
        seats = self._likeliest(self._with_arm_from(bearing))
        gaps = {name: float(angle_between(bearing, seat)) for name, seat in seats.items()}
        nearest, *others = sorted(gaps, key=gaps.__getitem__)
        return (nearest, *(name for name in others if gaps[name] < gaps[nearest] + AMBIGUOUS))
