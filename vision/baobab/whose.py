"""Says who made a move, from where the arms and the card came."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from treeferee.game.baobab.observations import Reach
from treeferee.models.crops import Array
from treeferee.vision.baobab.carried import Way
from treeferee.vision.baobab.draw_piles import DrawPiles
from treeferee.vision.baobab.judges import CHARGED, Judges, Question, Subject, one_of
from treeferee.vision.baobab.news import News, SeenCard, Visit
from treeferee.vision.baobab.start import Start
from treeferee.vision.detection import Detection
from treeferee.vision.motion.reach import Point, usual
from treeferee.vision.seats import Seats, bearing_of

BEYOND_EDGE = 0.35  # how much further than its arm shows, a player sits
MEMORY_S = 8.0
GAP_S = 1.0  # between two frames, in which somebody else may have been at the tree
CANDIDATE = 0.05  # the probability from which a player may have made a move
FEW_FRAMES = 3


@dataclass(frozen=True, eq=False)
class Signs:
    """What speaks for each player, of one move."""

    subject: Subject
    began_s: float  # when it reached the tree
    origins: Sequence[Point]
    at_the_time: Sequence[Array]  # each has a number for each player
    afterwards: Sequence[Array]
    is_a_play: bool
    has_a_gap: bool  # in the pictures


class Whose:
    def __init__(self, seats: Seats, start: Start, draw_piles: DrawPiles, judges: Judges) -> None:
        self._seats, self._draw_piles, self._judges = seats, draw_piles, judges
        self._setting, self._size_wh = start.setting, start.size_wh
        self._visits: list[Visit] = []
        self._nearby: list[Visit] = []
        self._gap_s = -math.inf  # when the last gap in the pictures ended

    @property
    def _tin(self) -> Array:
        return np.asarray(self._setting.lid.centre / self._size_wh)

    def note(self, news: News) -> None:
        self._gap_s = news.time_s if news.gap_s > GAP_S else self._gap_s
        for kept, visit in ((self._visits, news.visit), (self._nearby, news.nearby)):
            if visit:
                kept[:] = [*(one for one in kept if news.time_s - one.time_s < MEMORY_S), visit]

    def visits(self, since_s: float) -> list[Visit]:
        return [one for one in self._visits if one.time_s > since_s]

    def _bearing(self, origin: Point) -> float:
        """An arm that reaches across to the tin enters the picture nearer it than its seat is."""
        x, y = np.add(origin, BEYOND_EDGE * (origin - self._tin)).tolist()
        return bearing_of((x, y))

    def _votes(self, origins: Sequence[Point], weights: Sequence[float] | None = None) -> Array:
        """For each player, from -1 to 1, how some signs speak for them."""
        if not origins:
            return np.zeros(len(self._seats.players))
        leads = [self._seats.leads(self._bearing(origin)) for origin in origins]
        return np.asarray(np.average(leads, 0, weights))

    def nearest(self, seen: SeenCard) -> str:
        """The player by whom a card lies, going by its place and the arm that laid it."""
        signs = [tuple(seen.card.centre / self._size_wh), *filter(None, [seen.origin])]
        return self._seats.players[int(self._votes(signs).argmax())]

    def lead_of(self, player: str, origin: Point | None) -> float:
        """From -1 to 1, how an arm speaks for a player."""
        return float(self._votes([origin] if origin else [])[self._seats.players.index(player)])

    def _along(self, way: Way) -> Array:
        """The votes of the line on which a card came in. A thrown one has no arm to go by."""
        if way.first_at is None:
            return self._votes([])
        outward = way.first_at / self._size_wh - self._tin
        at_the_edge = self._tin + outward * 0.5 / max(np.abs(outward).max(), 1e-6)
        return self._votes([tuple(at_the_edge)]) * min(max(way.first - 1, 0), 1)

    def chance_of_turn(self, player: str) -> float:
        return float(self._seats.odds_by_turn()[self._seats.players.index(player)])

    def signs(
        self,
        subject: Subject,
        way: Way,
        *,
        is_a_play: bool,
        pile: Detection | None = None,
    ) -> Signs:
        """The `way` is that of the card itself, if it was seen. It may have gone straight to a
        `pile` whose owner is not known."""
        seats, visits, brought = self._seats, self.visits(subject.since_s), way.origins
        arms, weights = [one.origin for one in visits], [one.share + 0.02 for one in visits]
        was_an_arm = np.average([one.is_an_arm for one in visits], 0, weights) if visits else 0
        by_arms = self._votes(arms, weights)
        began_s = way.arrived_s or next((one.time_s for one in visits), subject.time_s)
        undrawn = self._draw_piles.undrawn(began_s)
        columns = [
            by_arms * was_an_arm,
            by_arms * (1 - was_an_arm),
            self._votes(arms[:3]),
            self._votes(arms[-3:]),
            self._votes(brought),
            self._votes(brought[:2]),
            self._along(way) * way.held,
            self._along(way) * (1 - way.held),
            self._votes([tuple(pile.centre / self._size_wh)] if pile else []),
            seats.odds_by_turn() * is_a_play - (not is_a_play),
            seats.odds_of_last() * (not is_a_play),
            self._draw_piles.leads(began_s) * is_a_play,
            (undrawn.min() - undrawn) * is_a_play,
        ]
        has_a_gap = self._gap_s > min(
            (one.time_s for one in visits), default=min(subject.since_s, subject.time_s)
        )
        afterwards = [self._votes([])] * 2
        origins = [*arms[-8:], *brought]
        return Signs(subject, began_s, origins, columns, afterwards, is_a_play, has_a_gap)

    def with_gatherer(
        self, signs: Signs, since_s: float, owner: str | None, until_s: float = math.inf
    ) -> Signs:
        """With the arms that have come to the fallen cards, and the pile that they went to."""
        visits = (one for one in self._nearby if since_s < one.time_s < until_s)
        arms = [one.origin for one in visits if one.is_an_arm]
        owners = np.array(
            [0 if owner is None else 2 * (n == owner) - 1 for n in self._seats.players]
        )
        afterwards = [self._votes(arms) * len(arms) / (len(arms) + FEW_FRAMES), owners]
        return replace(signs, origins=[*signs.origins, *arms[-8:]], afterwards=afterwards)

    def _shares(self, signs: Signs) -> Array:
        columns = [*signs.at_the_time, *signs.afterwards]
        rows = np.transpose([*columns, np.sum(columns, 0)]).tolist()
        asked = replace(signs.subject, options=self._seats.players)
        return one_of(self._judges.probabilities(Question.WHOSE, rows, asked))

    def of(self, signs: Signs, *, is_a_fall: bool = False) -> Reach:
        players, last = self._seats.players, np.flatnonzero(self._seats.odds_of_last())
        if not signs.origins:
            # A fall with no arm near is the last player's, unless one may have gone unseen.
            is_theirs = last.size and not (signs.is_a_play or signs.has_a_gap)
            return Reach((players[last[0]],)) if is_theirs else Reach(is_unsure=True)
        shares = self._shares(signs)
        order = np.argsort(-shares).tolist()
        is_sure = bool(shares.max() > CHARGED)
        is_a_fall |= not signs.is_a_play
        if is_a_fall and last.size and (order[0] - last[0]) % len(players) > 1:
            # Only the last player and the next have anything to do there, unless a card was
            # given to the wrong one. So another pays only on gathering the cards.
            is_sure &= bool(np.sum(signs.afterwards, 0)[order[0]] > 0)
        is_sure &= not signs.has_a_gap
        by = (
            order[:1] if is_sure else [*order[:2], *(n for n in order[2:] if shares[n] > CANDIDATE)]
        )
        own = (at for at in signs.origins if self._seats.leads(self._bearing(at))[order[0]] > 0)
        bearing = round(self._bearing(usual([*own] or signs.origins)), 3)
        return Reach(tuple(players[index] for index in by), bearing, is_sure, not is_sure)
