"""The one account of the cards. Each is in a draw pile, on the tree, on the table or paid for.

A card reaches the tree only by being played, and the table only from the tree or from a hand. What
has come down is expected on a penalty pile, so only a card beyond that was declined.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

from treeferee.game.baobab import observations as seen
from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Astray, Landing, Observation, Played, Reach
from treeferee.game.baobab.snapshot import Snapshot
from treeferee.vision import geometry
from treeferee.vision.seats import Seats
from treeferee.vision.tree import charging, landing
from treeferee.vision.tree.carried import Carried, Way, likeliest_played, rival_of
from treeferee.vision.tree.change import Change, cards_in
from treeferee.vision.tree.charging import Charge
from treeferee.vision.tree.declining import ON_A_PILE_S, THINKING_S, Declining, LaidCard
from treeferee.vision.tree.fall import HEAP, Fall, OnTable
from treeferee.vision.tree.judges import POSSIBLE, SURE, Judges, Question, Subject
from treeferee.vision.tree.last_card import LastCard
from treeferee.vision.tree.news import News
from treeferee.vision.tree.plays import Play, Plays
from treeferee.vision.tree.start import Start
from treeferee.vision.tree.tree import TreeCard
from treeferee.vision.tree.whose import Whose

TUMBLING_S = 1.5  # cards that come down within this are one fall
GATHERING_S = 12.0  # for this long, a heap may be spread to be counted
TEETER_S = 3.0  # a fall with no arm near is the doing of one that left within this
PUSHED = 0.03  # cards: a wrong card that has moved this far is measured again
REARRANGED = 0.3  # of a card's area, at the tree before the game


class Account:
    def __init__(self, start: Start, seats: Seats, judges: Judges) -> None:
        self._start, self._setting, self._judges = start, start.setting, judges
        self.tree, self.table = start.tree, start.table
        self._labels = [reference.label for reference in self.tree.catalogue.references]
        self.declining = Declining(start.table, self._labels)
        self._carried = Carried(start.setting, self._labels)
        self._plays = Plays(start.setting, self.tree, judges)
        self._whose = Whose(seats, start.setting.lid.centre / start.size_wh, judges)
        self._change, self._on_table = start.view, start.on_table  # of the last clear view
        self._glimpsed: list[OnTable] = []  # in the views since, which arms have spoiled
        self._last: LastCard | None = None
        self._fall: Fall | None = None
        self._charge: Charge | None = None  # for that fall
        self._played_s: float | None = None
        self.is_rearranged = False  # before the game, so that the table is to be read again

    def note(self, news: News) -> None:
        """Take in what moves in a frame."""
        self._carried.note(news.time_s, news.moving)
        self._whose.note(news)
        if news.lying is not None:
            self.table.lying = news.lying
        for laid in filter(None, map(self.declining.note, news.laid)):
            is_a_back = laid.face < 0 and laid.seen.card.confidence > SURE
            self.is_rearranged |= is_a_back and self._played_s is None and not self._start.has_begun

    def _subject(self, change: Change, one: TreeCard) -> Subject:
        return Subject(change.since_s, change.time_s, one.card.carried(self._setting.from_arena))

    def _measured(self, last: LastCard) -> Landing:
        measured = landing.measure(last.one, self.tree, last.bed)
        return replace(measured, pose=self._start.pose_of(last.one))

    def _is_conceded(self, taken: float, plays: list[Play]) -> bool:
        """A card that was called legal is given up only by a hand that came for nothing else."""
        return (
            taken > SURE
            and not any(p.way.was_seen_coming for p in plays)
            and self._glimpsed[-1].dropped < 0.5
        )

    def _second_thoughts(
        self, last: LastCard, change: Change, plays: list[Play]
    ) -> Iterator[Observation]:
        """The last card may have been put right, or taken back. If it seems to have landed anew,
        that is taken out of the `plays`."""
        one, label, lay = last.one, self.tree.label_of(last.one), last.bed.card
        visits = self._whose.visits(change.since_s)
        ways = self._carried.ways(change.time_s)
        signs = last.signs_of_taking(
            self.tree, change, self._glimpsed, visits, rival_of(label, ways)
        )
        taken = signs and self._judges.probability(
            Question.TAKEN, signs, self._subject(change, one)
        )
        again = [play for play in plays if play.card == label and not play.way.was_seen_coming]
        if one.is_wrong and again:
            plays.remove(play := again[0])
            one.card, last.bed = play.fit.card, replace(play.bed, footprint=last.bed.footprint)
            yield seen.Adjusted(self._measured(last))
        elif (taken or 0) > 0.5 and (one.is_wrong or self._is_conceded(taken or 0, plays)):
            plays[:] = [play for play in plays if play.way.was_seen_coming]  # others are uncovered
            self.tree.cards.remove(one)
            self.table.expect([label], change.time_s)
            self._last = None
            yield seen.TakenBack(one.key, conceded=not one.is_wrong)
        elif one.is_wrong and not plays and geometry.apart(lay, one.card) > PUSHED:
            last.bed = replace(last.bed, card=one.card)
            yield seen.Adjusted(self._measured(last))

    def _play(self, played: Played, now: float) -> Iterator[Observation]:
        yield from self.declining.taken_up(played.card)
        self._played_s = now
        yield played

    def _land(self, play: Play, change: Change, game: Snapshot) -> Played:
        key = max([game.next_key, *(one.key + 1 for one in self.tree.cards)])
        one = TreeCard(key, play.fit.reference, play.fit.card, play.fit.pattern)
        self.tree.cards.append(one)
        self._last = LastCard(one, play.bed)
        measured, is_unsure = self._measured(self._last), play.probability < SURE
        self.tree.slide_under(one, measured.under)
        is_shaky = is_unsure or play.rival is not None or not play.fit.is_lined_up
        outcome = replace(measured, is_shaky=is_shaky, was_laid=play.way.was_laid)
        reach = self._whose.of(self._subject(change, one), play.way.origins, is_a_play=True)
        return Played(reach, play.card, outcome, play.rival, is_unsure=is_unsure)

    def _goes_on(self, gone: float, now: float) -> bool:
        """Whether a view is of the last fall. Its cards may show only as they are gathered."""
        if not (self._fall and self._charge):
            return False
        count, lying, age_s = self._charge.count, self._on_table, now - self._fall.began_s
        is_open = count.most > min(count.sure, 1) and not self._fall.has_reached_a_pile
        is_lying = lying.number + lying.touched > 0.5 or self._fall.gone > HEAP
        return age_s < TUMBLING_S or (is_open and is_lying and gone < 0.5 and age_s < GATHERING_S)

    def _open_charge(
        self, fall: Fall, count: charging.Count, reach: Reach | None, now: float, game: Snapshot
    ) -> Charge | None:
        """`reach` is that of a card which landed with the fall."""
        ways, visits = self._carried.ways(now), self._whose.visits(fall.since_s)
        was_thrown, label = not all(one.is_an_arm for one in visits), likeliest_played(ways)
        miss = charging.chance_of_a_miss(fall, ways, was_thrown, self._judges, now)
        card = CardType(label) if miss > 0.5 and ways[label].was_seen_coming else None
        if not (game.has_begun or reach or card):
            self.is_rearranged = True
            return None
        reach = reach or self._whose.of(
            Subject(fall.since_s if visits else now - TEETER_S, now),
            ways[label].origins if card else [],
            is_a_play=miss > 0.5,
            is_a_heap=count.sure >= HEAP,
        )
        return Charge(reach, miss, card, fall.has_landed)

    def _count_fall(
        self, fall: Fall, now: float, game: Snapshot, reach: Reach | None = None
    ) -> Iterator[Observation]:
        count = charging.count_of(fall, self._judges, now)
        if count.most and not self._charge:
            self._charge = self._open_charge(fall, count, reach, now, game)
        if (charge := self._charge) is None:
            return
        fallen = self.tree.shed(count.likeliest - charge.is_a_miss - charge.shed, self._change)
        charge.shed += len(fallen)
        charge.gone |= {one.key for one in fallen}
        if fallen or count.sure > charge.count.sure:
            missed = [charge.card] * charge.is_a_miss
            self.table.expect([*map(self.tree.label_of, fallen), *missed] or [None], now)
        if charge.is_a_miss or (self._last and self._last.one in fallen):
            self._last = None
        if (
            count.sure > charge.count.sure
            or max(count.most, charge.count.sure) != charge.count.most
        ):
            after_s = None if self._played_s is None else round(now - self._played_s, 1)
            for told in charge.raised_to(count, after_s):
                yield from self._play(told, now) if isinstance(told, Played) else [told]

    def _follow_fall(
        self, change: Change, gone: float, ways: Mapping[str, Way], *, has_landed: bool
    ) -> Fall:
        if has_landed or not self._goes_on(gone, change.time_s):
            cards = len(self.tree.cards) + self._start.unseen_cards
            came_in = 0 if has_landed else ways[likeliest_played(ways)].came_in
            was_visited = bool(self._whose.visits(change.since_s))
            is_awaited = self.table.expects(change.time_s)
            facts = (cards, self._on_table, has_landed, came_in, was_visited, is_awaited)
            self._fall, self._charge = Fall(change.since_s, change.time_s, *facts), None
        assert self._fall
        self._fall.views += self._glimpsed
        self._fall.note(change, gone, self.tree.missing_in(change))
        self._change, self._on_table, self._glimpsed = change, self._glimpsed[-1], []
        return self._fall

    def judge(self, change: Change, game: Snapshot) -> Iterator[Observation]:
        """What has been done at the tree since its last clear view."""
        piles = (*self.table.draw_piles, *self.table.penalty_piles)
        in_arena = [pile.carried(self._setting.to_arena) for pile in piles]
        self._glimpsed.append(OnTable.in_view(change, in_arena))
        if not change.is_clear:
            return
        now, last, visits = change.time_s, self._last, self._whose.visits(change.since_s)
        ways, gone, reach = self._carried.ways(now), float(change.maps.gone.sum()), None
        yield from self.receive(now + THINKING_S - ON_A_PILE_S if visits else now, game)
        self.tree.follow(change)
        possible = self._plays.in_view(change, ways, last.one if last else None)
        plays = sorted((p for p in possible if p.probability > 0.5), key=lambda p: -p.way.age_s)
        if last:
            yield from self._second_thoughts(last, change, plays)
            gone -= 0 if self._last else last.gone_in(change)
        fall = self._follow_fall(change, gone, ways, has_landed=bool(plays))
        for play in plays:
            reach = (played := self._land(play, change, game)).reach
            yield from self._play(played, now)
        yield from self._count_fall(fall, now, game, reach)
        self.tree.see_bees(change)
        doubtful = [play for play in possible if POSSIBLE < play.probability <= 0.5]
        if doubtful and game.has_begun and not plays:
            subject, origins = Subject(change.since_s, now), doubtful[0].way.origins
            yield seen.Unexplained(by=self._whose.of(subject, origins, is_a_play=True).by)
        if not (game.has_begun or plays or self._charge):
            self.is_rearranged |= cards_in(change.vacated | change.grown) > REARRANGED
        if visits and (plays or self._charge or self._last is not last):
            self._carried.forget(visits[-1].time_s)

    def _is_unpaid(self, laid: LaidCard, way: Way) -> bool:
        now, charge, tree = laid.seen.time_s, self._charge, self.tree
        awaited = (
            one
            for one in tree.cards
            if one.is_wrong or (self._last and way.has_reached_the_tree and one is self._last.one)
        )
        if laid.label in map(tree.label_of, awaited) or self.table.awaits(laid.label, now):
            return False
        is_in_doubt = charge is not None and charge.count.most > charge.count.sure
        row = self.table.measurements(laid.seen, laid.label, laid.face)
        row += [min(self._on_table.number, 2), is_in_doubt, way.has_reached_the_tree]
        return (
            self._judges.probability(
                Question.UNPAID, row, Subject(now, now, laid.seen.card, [laid.label])
            )
            > SURE
        )

    def _unpaid(self, laid: LaidCard, way: Way) -> Played:
        """It was declined only if it was never at the tree."""
        seen, was_played = laid.seen, way.has_reached_the_tree
        origins = way.origins if was_played else [seen.origin] if seen.origin else []
        subject = Subject(math.inf, seen.time_s, seen.card)
        self.declining.declined = None if was_played else laid
        outcome = Astray.MISSED if was_played else Astray.DECLINED
        return Played(
            self._whose.of(subject, origins, is_a_play=True), CardType(laid.label), outcome
        )

    def receive(self, now: float, game: Snapshot) -> Iterator[Observation]:
        """The cards that players have put down by their places, and that have lain until a time."""
        table, fall = self.table, self._fall
        for laid in self.declining.put_down(now):
            card, laid_s = laid.seen.card, laid.seen.time_s
            if self._is_unpaid(laid, way := self._carried.way_of(laid.label, laid_s)):
                table.pile_up(card, laid.label, laid_s)
                self._last = None
                yield self._unpaid(laid, way)
            elif table.is_on_a_penalty_pile(card) or (
                table.expects(laid_s) and self._on_table.number < 1.5
            ):
                if fall and self._charge and fall.began_s < laid_s and not fall.has_reached_a_pile:
                    fall.has_reached_a_pile = True
                    yield from self._count_fall(fall, max(laid_s, self._change.time_s), game)
                table.pile_up(card, laid.label, laid_s)
