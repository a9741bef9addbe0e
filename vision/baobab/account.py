"""The one account of the cards. Each is in a draw pile, on the tree, on the table or paid for.

A card reaches the tree only by being played, and the table only from the tree or from a hand. What
has come down is expected on a penalty pile, so only a card beyond that was declined.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from treeferee.game.baobab import observations as seen
from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.limits import CHANCE
from treeferee.game.baobab.observations import Landing, Observation, Played
from treeferee.game.baobab.snapshot import Snapshot
from treeferee.vision import geometry
from treeferee.vision.baobab import flights, new_designs
from treeferee.vision.baobab.carried import Carried, likeliest_played, rival_of
from treeferee.vision.baobab.census import Census
from treeferee.vision.baobab.change import Change, cards_in
from treeferee.vision.baobab.draw_piles import DrawPiles
from treeferee.vision.baobab.falls import Falls
from treeferee.vision.baobab.judges import CHARGED, POSSIBLE, SURE, Judges, Question, Subject
from treeferee.vision.baobab.landing import Measurer
from treeferee.vision.baobab.last_card import LastCard
from treeferee.vision.baobab.news import News
from treeferee.vision.baobab.payments import Payments, Piled
from treeferee.vision.baobab.plays import Play, Plays
from treeferee.vision.baobab.pushes import Push, warped
from treeferee.vision.baobab.put_down import ON_A_PILE_S, THINKING_S
from treeferee.vision.baobab.scenes import Scenes
from treeferee.vision.baobab.start import Start
from treeferee.vision.baobab.taken_cards import TakenCards
from treeferee.vision.baobab.tree import SHAPE, TreeCard
from treeferee.vision.baobab.whose import Signs, Whose
from treeferee.vision.seats import Seats

PUSHED = 0.03  # cards: a wrong card that has moved this far is measured again
REARRANGED = 0.3  # of a card's area, at the tree before the game


class Account:
    def __init__(self, start: Start, seats: Seats, judges: Judges) -> None:
        self._start, self._setting, self._judges = start, start.setting, judges
        self.tree, self.table, self.debts = start.tree, start.table, start.debts
        labels = [reference.label for reference in self.tree.catalogue.references]
        self._carried = Carried(start.setting, labels)
        self.draw_piles = DrawPiles(seats, start)
        self._plays = Plays(start, self.draw_piles, judges)
        self._whose = Whose(seats, start, self.draw_piles, judges)
        self._scenes = Scenes(start)
        self._falls = Falls(
            start, self._scenes, self._carried, self._whose, self.draw_piles, judges
        )
        self._payments = Payments(
            start, self._scenes, self._carried, self._whose, self.draw_piles, self._falls, judges
        )
        self._put_down = self._payments.put_down
        self.taken_cards = TakenCards(seats, self.table, self.debts, self._put_down.face_of)
        self._before = start.view.after  # the last clear view's picture
        self._last: LastCard | None = None
        self._taken: LastCard | None = None  # back off the tree, since its last clear view
        self._was_unsure = False  # what the last card was, or whether it stood
        self._lacks_a_pile = len(start.table.draw_piles) < len(seats.players)
        self.is_rearranged = False  # before the game, so that the table is to be read again

    def note(self, news: News) -> None:
        """Take in what moves in a frame."""
        self._carried.note(news.time_s, news.moving)
        self._whose.note(news)
        self.draw_piles.note(news)
        if self.tree.cards and (top := self.tree.cards[-1]).is_wrong:
            self.debts.note(top, news.time_s).named = self.tree.label_of(top)
        if news.lying is not None:
            self.table.see(news.lying, news.time_s)
        self.taken_cards.note(news)
        has_begun = self._start.has_begun or self._falls.played_s is not None
        for laid in news.laid:
            self._put_down.note(laid, self._falls.faces_in_doubt)
            is_dealt = self._lacks_a_pile or (self._put_down.face_of(laid) or 0) < 0
            self.is_rearranged |= is_dealt and laid.card.confidence > 0.5 and not has_begun

    def is_due(self, now: float) -> bool:
        """Whether there is something to `receive`."""
        return self._put_down.is_due(now) or self._falls.due_s <= now

    def _last_on_the_tree(self) -> LastCard | None:
        """One that cannot be found may have been taken back, which its pile will show."""
        last = self._last
        is_open = last and last.may_be_taken and self._falls.is_in_doubt
        if last and not is_open and last.one not in (*self.tree.cards, *self.tree.lost):
            self._last = None
        return self._last

    def _subject(self, change: Change, one: TreeCard) -> Subject:
        return Subject(change.since_s, change.time_s, one.card.carried(self._setting.from_arena))

    def _measured(self, last: LastCard, change: Change, *, is_shaky: bool = False) -> Landing:
        measurer = Measurer(last.one, self.tree, last.bed, self._judges)
        measured = measurer.landing(
            self._subject(change, last.one), self._setting, is_shaky=is_shaky
        )
        if measured.chances:
            last.suspect(self.tree.label_of(last.one), measured.chances)
        return replace(measured, pose=self._start.pose_of(last.one))

    def _is_conceded(self, taken: float, plays: list[Play]) -> bool:
        """A card that was called legal is given up only by a hand that came for nothing else."""
        return (
            taken > CHARGED
            and not any(p.way.was_seen_coming for p in plays)
            and self._scenes.since[-1].on_table.dropped < 0.5
        )

    def _take_back(self, last: LastCard, now: float) -> seen.TakenBack:
        self.tree.remove([last.one])
        debt, label = self.debts.note(last.one, now), self.tree.label_of(last.one)
        debt.payer, debt.labels, debt.named = last.player, [label], label
        self._last, self._taken = None, last
        return seen.TakenBack(last.one.key, conceded=not last.one.is_wrong)

    def _second_thoughts(
        self, last: LastCard, change: Change, plays: list[Play]
    ) -> Iterator[Observation]:
        """The last card may have been put right, or taken back. If it seems to have landed anew,
        that is taken out of the `plays`."""
        one, label, lay = last.one, self.tree.label_of(last.one), last.bed.card
        visits = self._whose.visits(change.since_s)
        ways = self._carried.ways(change.time_s)
        views = [scene.on_table for scene in self._scenes.since]
        signs = last.signs_of_taking(self.tree, change, views, visits, rival_of(label, ways))
        taken = signs and self._judges.probability(
            Question.TAKEN, signs, self._subject(change, one)
        )
        last.may_be_taken |= (taken or 0) > POSSIBLE
        again = [play for play in plays if play.card == label and not play.way.was_seen_coming]
        may_be_put_right = last.is_doubted and any(visit.is_an_arm for visit in visits)
        is_pushed = geometry.apart(lay, one.card) > PUSHED
        if may_be_put_right and again:
            plays.remove(play := again[0])
            one.card, last.bed = play.fit.card, replace(play.bed, footprint=last.bed.footprint)
            yield seen.Adjusted(self._measured(last, change))
        elif (taken or 0) > 0.5 and (one.is_wrong or self._is_conceded(taken or 0, plays)):
            plays[:] = [play for play in plays if play.way.was_seen_coming]  # others are uncovered
            yield self._take_back(last, change.time_s)
        elif may_be_put_right and not plays and is_pushed and last.still_shows(self.tree, change):
            last.bed = replace(last.bed, card=one.card, after=change.after)
            yield seen.Adjusted(self._measured(last, change))

    def _told(self, moves: Iterable[Observation], now: float) -> Iterator[Observation]:
        """Any card that is played ends the one before."""
        for move in moves:
            if isinstance(move, Played):
                self._put_down.note_play(move.card)
                yield from self._put_down.taken_up()
                self._falls.played_s = now
                self._last = self._last if isinstance(move.outcome, Landing) else None
            yield move

    def _is_the_rule_in_doubt(self) -> bool:
        """The one that a chameleon would copy from the card before it."""
        return self._was_unsure or bool(self._last and self._last.one in self.tree.lost)

    def _land(self, play: Play, change: Change, game: Snapshot) -> tuple[Played, Signs]:
        key = max([game.next_key, *(one.key + 1 for one in (*self.tree.cards, *self.tree.lost))])
        one = TreeCard(key, play.fit.reference, play.fit.card, play.fit.pattern)
        if play.new_design:
            new_designs.take_its_picture(one, play.new_design, self.tree.catalogue, change.after)
        is_untaught = one.reference >= self.tree.catalogue.taught
        self.tree.cards.append(one)
        one.landing = self._subject(change, one)
        copies_a_doubt = play.card == CardType.CHAMELEON and self._is_the_rule_in_doubt()
        signs = self._whose.signs(one.landing, play.way, is_a_play=True)
        reach = self._whose.of(signs)
        if reach.player:
            self.draw_piles.learn(reach.player, signs.began_s)
        self._last = LastCard(one, play.bed, reach.player)
        is_unsure = play.probability < SURE
        is_shaky = is_unsure or is_untaught or play.rival is not None or not play.fit.is_lined_up
        measured = self._measured(self._last, change, is_shaky=is_shaky or copies_a_doubt)
        self._was_unsure = measured.is_shaky or POSSIBLE < self._last.suspicion < CHANCE.high
        self.tree.slide_under(one, measured.under)
        outcome = replace(
            measured,
            was_laid=play.way.was_laid,
            thrown_from_cm=flights.thrown_from_cm(play.way.inward, self._setting),
            dropped_from_cm=flights.dropped_from_cm(
                play.way.inward, self._setting, max(self._start.size_wh)
            ),
        )
        played = Played(reach, play.card, outcome, play.rival, is_unsure=is_unsure)
        is_new = play.new_design is not None
        return replace(played, is_untaught=is_untaught, is_a_new_design=is_new), signs

    def _moves(self, change: Change, game: Snapshot) -> Iterator[Observation]:
        now, last, falls, signs = change.time_s, self._last_on_the_tree(), self._falls, None
        ways, gone = self._carried.ways(now), float(change.maps.gone.sum())
        self.tree.follow(change)
        doubted = last.one if last and last.is_doubted else None
        possible = self._plays.in_view(change, self._before, ways, doubted)
        plays = sorted((p for p in possible if p.probability > 0.5), key=lambda p: -p.way.age_s)
        if last and last.one in self.tree.cards:
            yield from self._second_thoughts(last, change, plays)
        taken, self._taken = self._taken, None
        gone -= taken.gone_in(change) if taken else 0
        gone = max(gone - sum(play.taken_for_gone for play in plays), 0)
        # A new card is either on the tree, or under its edge on the table.
        below = sum(play.new * max(1 - 2 * play.probability, 0) for play in possible)
        below -= sum(play.taken_for_dropped for play in plays)
        if taken and not ways[likeliest_played(ways)].was_seen_coming:  # it may have been dropped
            below -= float(np.clip(self._scenes.since[-1].on_table.dropped + below - gone, 0, 1))
        covers = np.any([np.zeros(SHAPE), *(play.covers(self.tree) for play in plays)], axis=0)
        absences = Census(self.tree, change, self._before, covers, self._judges).absences()
        yield from falls.follow(change, gone, below, absences, ways, possible, plays)
        self._scenes.move_on()
        for play in plays:
            played, signs = self._land(play, change, game)
            yield played
        falls.count(now, signs)
        if not (game.has_begun or plays or (falls.charge and falls.charge.card)):
            has_changed = cards_in(change.vacated | change.grown) > REARRANGED
            self.is_rearranged |= bool(has_changed or change.push or falls.charge)
            falls.charge = None
        yield from falls.tell(now)
        is_explained = plays or (falls.charge and falls.charge.count.sure) or self._last is not last
        doubtful = [one for one in possible if one.probability > POSSIBLE or one.is_a_stranger]
        if doubtful and game.has_begun and not is_explained:
            signs = self._whose.signs(Subject(change.since_s, now), doubtful[0].way, is_a_play=True)
            self._was_unsure = True
            yield seen.Unexplained(by=self._whose.of(signs).by)
        if visits := self._whose.visits(change.since_s):
            self._payments.note_visit(visits[-1].time_s, is_explained=bool(is_explained))

    def _follow(self, push: Push) -> seen.TreeSeen:
        self._setting.follow_the_tin(push.middle)
        self._before = warped(self._before, push.of_the_tree)
        for one in (*self.tree.cards, *self.tree.lost):
            one.card = one.card.carried(push.of_the_tree)
        if self._last:
            self._last.bed = self._last.bed.carried(push.of_the_tree)
        return self._start.places_of(self.tree.cards)

    def judge(self, change: Change, game: Snapshot) -> Iterator[Observation]:
        """What has been done at the tree since its last clear view."""
        now = change.time_s
        if change.push:
            yield self._follow(change.push)
        self._scenes.add(change)
        if not change.is_clear:
            self.is_rearranged |= bool(change.is_covered or change.push) and not game.has_begun
            return
        has_gone_on = bool(self._whose.visits(change.since_s))
        yield from self._put_on_piles(now + (THINKING_S - ON_A_PILE_S) * has_gone_on)
        yield from self._told(self._moves(change, game), now)
        self.tree.see_bees(change)
        self._before = change.after

    def _is_the_last_card(self, last: LastCard, piled: Piled) -> bool:
        """Whether a card on a pile has been taken back off the tree, though that was not seen."""
        laid, visits = piled.laid, self._whose.visits(self._payments.explained_s)
        was_fetched = any(one.is_an_arm and one.time_s < laid.since_s for one in visits)
        is_theirs = last.player in (piled.player, None)
        if not (was_fetched and is_theirs) or laid.label != self.tree.label_of(last.one):
            return False
        if last.may_be_taken or last.one in self.tree.lost:
            return True
        is_outdated = any(scene.view.push for scene in self._scenes.since)  # the last clear view
        return not (is_outdated or last.still_shows(self.tree, self._scenes.clear.view))

    def _put_on_piles(self, now: float) -> Iterator[Observation]:
        """The cards that players have put down by their places, and that have lain until a time."""
        yield from self._put_down.taken_up()
        for piled in self._payments.piled(now):
            laid, time_s = piled.laid, piled.laid.seen.time_s
            if (last := self._last_on_the_tree()) and self._is_the_last_card(last, piled):
                yield self._take_back(last, time_s)
            unpaid = self._payments.chance_unpaid(piled)
            told = self._falls.reach_a_pile(laid.since_s, piled.owner, laid.plain_label, unpaid)
            yield from self._told(told, time_s)
            if played := self._payments.settle(piled):
                yield from self._falls.stop_waiting(time_s)
                yield played
                self._falls.played_s, self._last = time_s, None

    def receive(self, now: float) -> Iterator[Observation]:
        """Whatever has been waiting for this time."""
        yield from self._put_on_piles(now)
        yield from self._told(self._falls.time_out(now), self._scenes.clear.view.time_s)
