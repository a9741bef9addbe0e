"""Follows the last fall from view to view, and charges its cards as they become sure."""

import math
from collections.abc import Iterator, Mapping, Sequence

from treeferee.game.baobab.cards import SLID, CardType
from treeferee.game.baobab.observations import Fell, Played
from treeferee.vision.baobab import charging
from treeferee.vision.baobab.carried import SEEN_COMING, Carried, Way, likeliest_played
from treeferee.vision.baobab.census import Absence
from treeferee.vision.baobab.change import HEAP, UNDER_AN_ARM, Change
from treeferee.vision.baobab.charging import Charge
from treeferee.vision.baobab.draw_piles import DrawPiles
from treeferee.vision.baobab.fall import Fall
from treeferee.vision.baobab.judges import Judges, Subject
from treeferee.vision.baobab.plays import Play
from treeferee.vision.baobab.scenes import Scenes
from treeferee.vision.baobab.start import Start
from treeferee.vision.baobab.whose import Signs, Whose

TUMBLING_S = 1.5  # cards that come down within this are one fall
GATHERING_S = 12.0  # for this long, a heap may be spread to be counted
WAITING_S = 8.0  # for somebody to gather a fall that may be anybody's, or to spread a heap
TEETER_S = 3.0  # a fall with no arm near is the doing of one that left within this


class Falls:
    def __init__(
        self,
        start: Start,
        scenes: Scenes,
        carried: Carried,
        whose: Whose,
        draw_piles: DrawPiles,
        judges: Judges,
    ) -> None:
        self._draw_piles = draw_piles
        self._start, self._carried, self._whose, self._judges = start, carried, whose, judges
        self._tree, self._debts, self._scenes = start.tree, start.debts, scenes
        self._fall: Fall | None = None
        self.charge: Charge | None = None  # for that fall
        self.played_s: float | None = None

    @property
    def due_s(self) -> float:
        """When a fall is to be told as it is, though a hand is still at the tree, or nobody has
        claimed it or spread it."""
        fall, charge = self._fall, self.charge
        if not (fall and charge and (charge.is_held or charge.is_waiting or charge.hidden)):
            return math.inf
        return fall.began_s + (TUMBLING_S if charge.is_held else WAITING_S)

    @property
    def is_in_doubt(self) -> bool:
        """Whether something may have come down, though nothing is sure."""
        return self.charge is not None and self.charge.count.most > self.charge.count.sure == 0

    @property
    def doubt(self) -> float:
        """The probability that something has come down, while nothing is sure."""
        return self.charge.count.any if self.charge and self.is_in_doubt else 0

    @property
    def faces_in_doubt(self) -> set[str]:
        """The labels that have been seen of such a fall."""
        return self._fall.faces if self._fall and self.is_in_doubt else set()

    @property
    def _is_a_heap_lying(self) -> bool:
        is_a_heap = self.charge is not None and self.charge.count.likeliest > HEAP
        return is_a_heap and self._scenes.clear.on_table.has_a_card

    def _goes_on(self, change: Change, gone: float) -> bool:
        """Whether a view is of the last fall. Its cards may show only as they are gathered."""
        if not (self._fall and self.charge):
            return False
        count, age_s = self.charge.count, change.time_s - self._fall.began_s
        is_open = count.most > min(count.sure, 1) and not self._fall.has_reached_a_pile
        is_lying = self._scenes.clear.on_table.has_a_card or self._fall.gone > HEAP
        may_be_hidden = self.is_in_doubt and change.maps.verdict.at_least[0] < 0.5
        is_awaited = (is_open and (is_lying or may_be_hidden)) or self.charge.is_waiting
        # Cards that are spread may come to lie on a pile, or seem to leave the crown's edge.
        goes_on = self._is_a_heap_lying or (is_awaited and gone < 0.5)
        return age_s < TUMBLING_S or (goes_on and age_s < GATHERING_S)

    def _is_undecided(self, fall: Fall, now: float) -> bool:
        """Its first view may have been of a card that was still on its way to the tree."""
        return now - fall.began_s < TUMBLING_S and not (self.charge and self.charge.count.sure)

    def _note_what_came(self, fall: Fall, ways: Mapping[str, Way], now: float) -> None:
        label = likeliest_played(ways)
        fall.was_visited = bool(self._whose.visits(fall.since_s))
        fall.none_drawn = self._draw_piles.none_drawn(now)
        if not fall.has_landed and ways[label].came_in >= fall.way.came_in:
            fall.way, is_seen = ways[label], ways[label].was_seen_coming
            fall.faces = {label} if is_seen else set()
            fall.may_be_paid_for = is_seen and label in self._debts.expected(now)
            fall.may_be_slid = is_seen and label in SLID

    def follow(
        self,
        change: Change,
        gone: float,
        below: float,
        absences: Sequence[Absence],
        ways: Mapping[str, Way],
        possible: Sequence[Play],
        plays: Sequence[Play],
    ) -> Iterator[Played | Fell]:
        """Take in a clear view, in which so many cards seem to be `gone`, or `below` the tree.
        Of the cards that may have landed, the `plays` have."""
        has_landed, others = bool(plays), [one for one in possible if one.probability <= 0.5]
        if has_landed or not self._goes_on(change, gone):
            yield from self.stop_waiting(change.time_s)
            cards = len(self._tree.cards) + len(self._tree.lost) + self._start.unseen_cards
            is_awaited = bool(self._debts.expected(change.time_s))
            facts = (cards, has_landed, is_awaited, bool(self._start.unseen_cards))
            self._fall, self.charge = Fall(self._scenes.clear, change.time_s, *facts), None
        assert self._fall
        if self._is_undecided(self._fall, change.time_s):
            self._note_what_came(self._fall, ways, change.time_s)
        for scene in self._scenes.since:
            self._fall.note_table(scene, self._judges)
        self._fall.note(change, gone, below, absences)
        self._fall.note_strays(others)
        for absence in sorted(absences, key=lambda absence: absence.probability):
            if absence.is_lost:
                self._tree.bury(absence.one)

    def _teetering(self, now: float) -> list[float]:
        """From 0 to 1, how lately a card was played, and the same if the newest is gone."""
        lately = 0 if self.played_s is None else math.exp((self.played_s - now) / TEETER_S)
        newest = max((*self._tree.cards, *self._tree.lost), key=lambda one: one.key, default=None)
        return [lately, lately * (newest in self._tree.lost)]

    def _opened(self, fall: Fall, signs: Signs | None, now: float) -> Charge:
        """`signs` are those of a card which landed with the fall."""
        ways, visits = self._carried.ways(now), self._whose.visits(fall.since_s)
        label = likeliest_played(ways)
        miss = charging.chance_of_a_miss(
            fall, ways, visits, self._teetering(now), self._judges, now
        )
        card = CardType(label) if miss > 0.5 and ways[label].was_seen_coming else None
        signs = signs or self._whose.signs(
            Subject(fall.since_s if visits else now - TEETER_S, now),
            ways[label] if card else Way(),
            is_a_play=miss > 0.5,
        )
        reach = self._whose.of(signs)
        return Charge(signs, reach, miss, card, fall.has_landed, is_waiting=reach.is_unsure)

    def _tell(self, charge: Charge, now: float) -> Iterator[Played | Fell]:
        after_s = None if self.played_s is None else round(now - self.played_s, 1)
        for told in () if charge.is_waiting or charge.is_held else charge.told(after_s):
            if isinstance(told, Played) or told.count:  # a mere doubt does not renew the debt
                self._debts.note(self._fall, now).payer = charge.reach.sure_player
            yield told

    def stop_waiting(self, now: float) -> Iterator[Played | Fell]:
        if charge := self.charge:
            charge.is_waiting = charge.is_held = False
            charge.add_the_hidden()
            yield from self._tell(charge, now)

    def count(self, now: float, signs: Signs | None = None) -> None:
        """Count the fall anew, and take the cards that seem to have fallen off the tree."""
        assert self._fall
        later = self._carried.ways(now, self._fall.began_s)
        self._fall.gathered = max(self._fall.gathered, *(way.went_out for way in later.values()))
        self._fall.faces.update(label for label, way in later.items() if way.went_out > SEEN_COMING)
        count = charging.count_of(self._fall, self._judges, now)
        if count.most and not self.charge:
            self.charge = self._opened(self._fall, signs, now)
        elif self.charge and self._is_undecided(self._fall, now) and not self._fall.has_landed:
            self.charge.think_again(self._opened(self._fall, None, now))
        if charge := self.charge:
            fallen = self._tree.shed(count.likeliest - charge.is_a_miss - len(charge.labels))
            charge.labels += map(self._tree.label_of, fallen)
            if count.sure > charge.count.sure:
                debt, missed = self._debts.note(self._fall, now), [charge.card] * charge.is_a_miss
                debt.labels = [*charge.labels, *missed] or [None]
                debt.named = debt.named if charge.count.sure else charge.card
            charge.raise_to(count, {one.key for one in fallen})
            if self._is_a_heap_lying and now < self._fall.began_s + WAITING_S:
                charge.keep_to(self._fall.shown.surely)

    def _see_who_gathers(self, fall: Fall, charge: Charge, owner: str | None) -> None:
        if charge.is_waiting and charge.count.sure:
            signs = self._whose.with_gatherer(charge.signs, fall.began_s, owner)
            reach = self._whose.of(signs, is_a_fall=not charge.is_a_miss)
            if not reach.is_unsure:
                charge.reach, charge.is_waiting = reach, False

    def tell(self, now: float, owner: str | None = None) -> Iterator[Played | Fell]:
        """What is new of the fall. `owner` is that of a pile which its cards have reached."""
        if (fall := self._fall) and (charge := self.charge):
            if now > fall.began_s:
                self._see_who_gathers(fall, charge, owner)
            charge.is_held = now < fall.began_s + TUMBLING_S and fall.views[-1].arm > UNDER_AN_ARM
            yield from self._tell(charge, now)

    def time_out(self, now: float) -> Iterator[Played | Fell]:
        """A wait may be over, though hands have hidden the tree all the while."""
        fall, charge, viewed_s = self._fall, self.charge, self._scenes.clear.view.time_s
        if charge and charge.is_held and self.due_s <= now:
            charge.is_held = False
            yield from self._tell(charge, viewed_s)
        if fall and charge and self.due_s <= now:
            self._see_who_gathers(fall, charge, None)
            yield from self.stop_waiting(viewed_s)

    def reach_a_pile(
        self, time_s: float, owner: str | None, label: str | None, unpaid: float
    ) -> Iterator[Played | Fell]:
        """A card has been put on a pile. `unpaid` is the chance that nobody was charged for it."""
        fall, now = self._fall, max(time_s, self._scenes.clear.view.time_s)
        if not (fall and self.charge and fall.began_s < time_s) or fall.has_reached_a_pile:
            return
        if self.charge.may_include(owner, unpaid):
            fall.has_reached_a_pile, fall.unpaid = True, unpaid
            fall.faces.update(filter(None, [label]))
            self.count(now)
            yield from self.tell(now, owner)
            yield from () if self._is_a_heap_lying else self.stop_waiting(now)
