"""The one account of the cards. Each is in a draw pile, on the tree, on the table or paid for.

A card reaches the tree only by being played, and the table only from the tree or from a hand. What
has come down is expected on a penalty pile, so only a card beyond that was declined.
"""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from treeferee.game.baobab import observations as seen
from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import PLAIN_FAULT, Landing, Observation, Played
from treeferee.game.baobab.snapshot import Snapshot
from treeferee.vision.baobab import bees, flights, new_designs
from treeferee.vision.baobab.carried import Carried, Way, likeliest_played
from treeferee.vision.baobab.census import Census
from treeferee.vision.baobab.change import Change, cards_in
from treeferee.vision.baobab.draw_piles import DrawPiles
from treeferee.vision.baobab.falls import Falls
from treeferee.vision.baobab.judges import POSSIBLE, SURE, Judges, Subject
from treeferee.vision.baobab.landing import Measurer
from treeferee.vision.baobab.last_card import LastCard
from treeferee.vision.baobab.news import News
from treeferee.vision.baobab.payments import Payments
from treeferee.vision.baobab.plays import Play, Plays
from treeferee.vision.baobab.pushes import Push, warped
from treeferee.vision.baobab.put_down import ON_A_PILE_S, THINKING_S
from treeferee.vision.baobab.scenes import Scenes
from treeferee.vision.baobab.second_thoughts import SecondThoughts
from treeferee.vision.baobab.start import Start
from treeferee.vision.baobab.taken_cards import TakenCards
from treeferee.vision.baobab.tree import SHAPE, TreeCard
from treeferee.vision.baobab.whose import Signs, Whose
from treeferee.vision.seats import Seats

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
        self._thoughts = SecondThoughts(start, self._scenes, self._carried, self._whose, judges)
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
        return self._thoughts.on_the_tree(may_have_fallen=self._falls.is_in_doubt)

    def _told(self, moves: Iterable[Observation], now: float) -> Iterator[Observation]:
        """Any card that is played ends the one before."""
        for move in moves:
            if isinstance(move, Played):
                self._put_down.note_play(move.card)
                yield from self._put_down.taken_up()
                self._falls.played_s = now
                if not isinstance(move.outcome, Landing):
                    self._thoughts.last = None
            yield move

    def _is_shaky(self, play: Play) -> bool:
        """Whether it is not surely known what the card is, where it lies, or which rule it has."""
        last = self._thoughts.last
        is_rule_in_doubt = self._was_unsure or bool(last and last.one in self.tree.lost)
        return (
            play.probability < SURE
            or play.fit.reference >= self.tree.catalogue.taught
            or play.new_design is not None
            or play.rival is not None
            or not play.fit.is_lined_up
            or (play.card == CardType.CHAMELEON and is_rule_in_doubt)
        )

    def _played(self, play: Play, change: Change, game: Snapshot) -> tuple[Played, Signs]:
        """Put a card that has landed on the tree, and say whose it is and how it lies."""
        tree, is_shaky = self.tree, self._is_shaky(play)
        key = max([game.next_key, *(one.key + 1 for one in (*tree.cards, *tree.lost))])
        one = TreeCard(key, play.fit.reference, play.fit.card, play.fit.pattern)
        if play.new_design:
            new_designs.take_its_picture(one, play.new_design, tree.catalogue, change.after)
        tree.cards.append(one)
        one.landing = change.about(one.card, self._setting)
        signs = self._whose.signs(one.landing, play.way, is_a_play=True)
        reach = self._whose.of(signs)
        if reach.sure_player:
            self.draw_piles.learn(reach.sure_player, signs.began_s)
        measurer = Measurer(one, play.bed, self._start, self._judges)
        landing = measurer.landing(change, is_shaky=is_shaky)
        last = self._thoughts.last = LastCard(one, play.bed, reach.sure_player)
        last.suspect(tree.label_of(one), landing)
        self._was_unsure = is_shaky or POSSIBLE < last.suspicion < PLAIN_FAULT
        tree.slide_under(one, landing.under)
        played = Played(
            reach,
            play.card,
            flights.with_flight(landing, play.way, self._setting, max(self._start.size_wh)),
            play.rival,
            is_unsure=play.probability < SURE,
            is_untaught=one.reference >= tree.catalogue.taught,
            is_a_new_design=play.new_design is not None,
        )
        return played, signs

    def _what_came_down(
        self, change: Change, ways: Mapping[str, Way], possible: list[Play], plays: list[Play]
    ) -> Iterator[Observation]:
        """What has left the tree or lies below it, but for the cards played and taken back."""
        taken, self._thoughts.taken = self._thoughts.taken, None
        gone = float(change.maps.gone.sum()) - (taken.gone_in(change) if taken else 0)
        gone = max(gone - sum(play.taken_for_gone for play in plays), 0)
        # A new card is either on the tree, or under its edge on the table.
        below = sum(play.new * max(1 - 2 * play.probability, 0) for play in possible)
        below -= sum(play.taken_for_dropped for play in plays)
        if taken and not ways[likeliest_played(ways)].was_seen_coming:  # it may have been dropped
            below -= float(np.clip(self._scenes.since[-1].on_table.dropped + below - gone, 0, 1))
        covers = np.any([np.zeros(SHAPE), *(play.covers(self.tree) for play in plays)], axis=0)
        absences = Census(self.tree, change, self._before, covers, self._judges).absences()
        yield from self._falls.follow(change, gone, below, absences, ways, possible, plays)

    def _moves(self, change: Change, game: Snapshot) -> Iterator[Observation]:
        """In a clear view: what became of the last card, what has fallen, and what has landed."""
        now, last, signs = change.time_s, self._last_on_the_tree(), None
        ways = self._carried.ways(now)  # for each label, how such a card was seen to move
        self.tree.follow(change)
        doubted = last.one if last and last.is_doubted else None
        possible = self._plays.in_view(change, self._before, ways, doubted)
        plays = [play for play in possible if play.probability > 0.5]  # these have landed
        plays.sort(key=lambda play: -play.way.age_s)
        if last and last.one in self.tree.cards:
            yield from self._thoughts.in_view(last, change, plays)
        yield from self._what_came_down(change, ways, possible, plays)
        self._scenes.move_on()
        for play in plays:
            played, signs = self._played(play, change, game)
            yield played
        self._falls.count(now, signs)
        if not (game.has_begun or plays):
            self._note_setting_up(change)
        yield from self._falls.tell(now)
        has_fallen = self._falls.charge and self._falls.charge.count.sure
        is_explained = bool(plays or has_fallen or self._thoughts.last is not last)
        if game.has_begun and not is_explained:
            yield from self._unexplained(change, possible)
        if visits := self._whose.visits(change.since_s):
            self._payments.note_visit(visits[-1].time_s, is_explained=is_explained)

    def _note_setting_up(self, change: Change) -> None:
        """Nothing falls before the first card, unless that has missed."""
        charge = self._falls.charge
        if not (charge and charge.card):
            has_changed = cards_in(change.vacated | change.grown) > REARRANGED
            self.is_rearranged |= bool(has_changed or change.push or charge)
            self._falls.charge = None

    def _unexplained(self, change: Change, possible: list[Play]) -> Iterator[seen.Unexplained]:
        """A question, if a card may have landed all the same."""
        if doubtful := [one for one in possible if one.probability > POSSIBLE or one.is_a_stranger]:
            subject = Subject(change.since_s, change.time_s)
            signs = self._whose.signs(subject, doubtful[0].way, is_a_play=True)
            self._was_unsure = True
            yield seen.Unexplained(by=self._whose.of(signs).by)

    def _follow(self, push: Push) -> seen.TreeSeen:
        self._setting.follow_the_tin(push.middle)
        self._before = warped(self._before, push.of_the_tree)
        for one in (*self.tree.cards, *self.tree.lost):
            one.card = one.card.carried(push.of_the_tree)
        if last := self._thoughts.last:
            last.bed = last.bed.carried(push.of_the_tree)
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
        bees.look_at(self.tree, change)  # only now, as a card may cover the bees that it touches
        self._before = change.after

    def _put_on_piles(self, now: float) -> Iterator[Observation]:
        """The cards that players have put down by their places, and that have lain until a time."""
        yield from self._put_down.taken_up()
        for piled in self._payments.piled(now):
            laid, time_s = piled.laid, piled.laid.seen.time_s
            last = self._last_on_the_tree()
            if last and self._thoughts.has_reached(last, piled, self._payments.explained_s):
                yield self._thoughts.take_back(last, time_s)
            unpaid = self._payments.chance_unpaid(piled)
            told = self._falls.reach_a_pile(laid.since_s, piled.owner, laid.plain_label, unpaid)
            yield from self._told(told, time_s)
            if played := self._payments.settle(piled):
                yield from self._falls.stop_waiting(time_s)
                yield played
                self._falls.played_s, self._thoughts.last = time_s, None

    def receive(self, now: float) -> Iterator[Observation]:
        """Whatever has been waiting for this time."""
        yield from self._put_on_piles(now)
        yield from self._told(self._falls.time_out(now), self._scenes.clear.view.time_s)
