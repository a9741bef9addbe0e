"""The draw piles. A card is played only by leaving one, so a hand there tells that a card is on
its way, and whose. Near the end they check the count, so that one slip does not decide a game."""

import math
from collections import deque
from collections.abc import Iterator, Mapping, Sequence

import lap
import numpy as np

from treeferee.game.baobab.observations import DrawPileSeen
from treeferee.models.crops import Array
from treeferee.vision.baobab.judges import leads_of
from treeferee.vision.baobab.news import News
from treeferee.vision.baobab.start import Start
from treeferee.vision.detection import Detection
from treeferee.vision.seats import Seats, angle_between, bearing_of

FEW = 5  # cards: a count that is further from nothing is not overruled
IDLE_S = 10.0  # with no card drawn or played, before an empty place ends the game
PLAYS, REACHES = 20, 500  # that are remembered


class DrawPiles:
    """Some players rest their hands on their piles, and some take three cards at once. So a hand
    counts for as much as it has told at this table."""

    def __init__(self, seats: Seats, start: Start) -> None:
        self._seats, self._size_wh = seats, start.size_wh
        self._places, self._all_piles = start.table.draw_piles, start.setting.piles
        self._draw: Mapping[str, int] = {}
        self._is_there: dict[str, bool] = {}  # as each was last plainly seen
        self._played_s = self._changed_s = -math.inf
        self._reaches: deque[tuple[float, Detection]] = deque(maxlen=REACHES)
        # For each of the last cards: whether its player was the last at a pile, and at theirs
        # since the card before. At first it is anybody's guess.
        self._habits = deque([(False, False), (True, True)] * 2, PLAYS)
        seats.see_draw_piles(self._bearing(pile, start.setting.lid.centre) for pile in self._places)

    def _bearing(self, pile: Detection, middle: Array) -> float:
        x, y = 0.5 + (pile.centre - middle) / self._size_wh
        return bearing_of((x, y))

    def _owners(self) -> dict[str, Detection]:
        """Each player has a pile of their own, so they are shared out together."""
        if not self._places:
            return {}
        seats = self._seats.bearings
        piles = [self._bearing(pile, self._size_wh / 2) for pile in self._places]
        gaps = angle_between(np.array([*seats.values()])[:, None], np.array(piles))
        chosen = lap.lapjv(gaps**2, extend_cost=True)[1]
        return {name: self._places[at] for name, at in zip(seats, chosen, strict=True) if at >= 0}

    def note(self, news: News) -> None:
        self._reaches += [(news.time_s, self._all_piles[index]) for index in news.reached]
        if news.lying is not None and min(self._draw.values(), default=math.inf) <= FEW:
            self._note_places(news.lying, news.time_s)

    def note_counts(self, draw: Mapping[str, int], now: float) -> None:
        if draw != self._draw:
            self._draw, self._played_s, self._changed_s = draw, now, now

    def _reached_s(self, until_s: float) -> Array:
        """For each player, when a hand was last at their pile."""
        latest = {pile: time_s for time_s, pile in self._reaches if time_s <= until_s}
        times = {name: latest.get(pile, -IDLE_S) for name, pile in self._owners().items()}
        return np.array([times.get(name, -IDLE_S) for name in self._seats.players])

    def leads(self, until_s: float) -> Array:
        """For each player, from -1 to 1, how the piles speak for a card's being theirs."""
        trust = max(2 * np.mean(self._habits, 0)[0] - 1, 0) ** 2
        return np.asarray(trust * np.tanh(leads_of(self._reached_s(until_s).tolist())))

    def undrawn(self, until_s: float) -> Array:
        """For each player, from 0 to 1, how surely they have drawn no card since the last play."""
        is_idle = self._reached_s(until_s) < self._played_s
        return np.asarray(is_idle * np.mean(self._habits, 0)[1] ** 4)

    def none_drawn(self, until_s: float, player: str | None = None) -> float:
        """From 0 to 1, how surely no card has been drawn since the last was played."""
        undrawn = self.undrawn(until_s)
        return float(undrawn[self._seats.players.index(player)] if player else undrawn.min())

    def learn(self, player: str, until_s: float) -> None:
        """From a card that was surely theirs."""
        times, own = self._reached_s(until_s), self._seats.players.index(player)
        self._habits.append((bool(times.argmax() == own), bool(times[own] >= self._played_s)))

    def _note_places(self, lying: Sequence[Detection], now: float) -> None:
        for name, place in self._owners().items():
            is_there = any(math.dist(place.centre, card.centre) < card.size_px for card in lying)
            if self._draw[name] <= FEW and is_there != self._is_there.get(name):
                self._is_there[name], self._changed_s = is_there, now

    def is_idle(self, now: float) -> bool:
        return now - self._changed_s > IDLE_S

    def empty_ones(self) -> Iterator[DrawPileSeen]:
        emptied = [name for name, is_there in self._is_there.items() if not is_there]
        if emptied and all(self._draw.values()):
            yield DrawPileSeen(min(emptied, key=self._draw.__getitem__), is_empty=True)

    def remaining_ones(self) -> Iterator[DrawPileSeen]:
        """For when play goes on, which outweighs the count unless the pile was seen to be gone.

        A pile alone proves nothing, as it may hold cards that were not dealt.
        """
        for name, left in self._draw.items():
            if not left and self._is_there.get(name, True):
                yield DrawPileSeen(name, is_empty=False)
