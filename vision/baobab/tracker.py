"""Follows a game of Baobab, and reports each move to the rules."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from treeferee.game.baobab.observations import BeesSeen, Fell, Observation, Played, TableSeen
from treeferee.game.baobab.snapshot import Snapshot
from treeferee.game.bearings import UNTURNED, Turned
from treeferee.hardware.frame import Frame
from treeferee.vision.baobab import bees, turning
from treeferee.vision.baobab.account import Account
from treeferee.vision.baobab.change import Change
from treeferee.vision.baobab.comparer import Comparer
from treeferee.vision.baobab.judges import Judges
from treeferee.vision.baobab.laid_out import LaidOut
from treeferee.vision.baobab.news import News
from treeferee.vision.baobab.plays import outlines_in
from treeferee.vision.baobab.start import Start
from treeferee.vision.baobab.turned_up import TurnedUp
from treeferee.vision.baobab.watcher import TreeWatcher
from treeferee.vision.decks.deck import BACK
from treeferee.vision.detection import Detection
from treeferee.vision.seats import Seats
from treeferee.vision.steps import Steps
from treeferee.vision.viewing.framing import FirstLook

# Cards go unseen, and a sure call is now and then wrong. As standard deviations of a score, for
# each card that is played, and as a share of those that fall.
UNNOTICED = 0.12


class Reporter:
    """Turns the news of each frame into steps. It needs no video, so stored news will do."""

    def __init__(self, start: Start, seats: Seats, judges: Judges) -> None:
        self._seats = seats
        bees.look_at(start.tree, start.view)
        self.account, self._now_s = Account(start, seats, judges), start.view.time_s
        self._draw_piles = self.account.draw_piles
        self.laid_out = LaidOut(seats, start.table, start.size_wh)
        self._bees: frozenset[int] | None = None
        self.played = 0  # cards so far
        self.steps = Steps[Snapshot, Observation](
            start.as_found, lambda game: [self._table_seen(game, start.turned)], self.take_stock
        )

    def _table_seen(self, game: Snapshot, turned: Turned) -> TableSeen:
        piles, paid_for = self.account.table.piles(), self.account.debts.expected(self._now_s)
        is_mirrored = game.surroundings.is_mirrored != turned.is_mirrored
        return TableSeen(piles, tuple(paid_for), is_mirrored, turned)

    def take_stock(self, game: Snapshot) -> Iterator[Observation]:
        """Take the game's word on the cards, and tell it which bees show and what lies about."""
        self._seats.follow(game.surroundings.arms)
        self._draw_piles.note_counts(game.draw, self._now_s)
        self.account.tree.agree_with(game)
        self.laid_out.follow(game)
        if (active := bees.active_on(self.account.tree)) != self._bees:
            self._bees = active
            yield BeesSeen(active)
        table, before = self._table_seen(game, UNTURNED), game.surroundings
        if table.paid_for != before.paid_for or not turning.are_alike(before.piles, table.piles):
            yield table

    def _tell(self, judge: Callable[[Snapshot], Iterable[Observation]]) -> None:
        """Queue a judgement. The referee's loop runs it, and gives what it yields to the rules."""

        def step(game: Snapshot) -> Iterator[Observation]:
            for observation in judge(game):
                if isinstance(observation, Played):
                    yield from self._draw_piles.remaining_ones()
                    if game.watches_technique:
                        yield from self.account.taken_cards.left_before(observation, self._now_s)
                    self.played += 1
                    yield replace(observation, risk=UNNOTICED**2)
                elif isinstance(observation, Fell):
                    yield replace(observation, risk=(UNNOTICED * observation.count) ** 2)
                else:
                    yield observation

        self.steps.add(step)
        self.steps.add(self.take_stock)

    def feed(self, news: News, change: Change | None) -> None:
        account, self._now_s = self.account, news.time_s
        account.note(news)
        self.laid_out.note(news.laid)
        if news.laid_out:
            self._tell(partial(self.laid_out.counts, news.laid_out))
        if change:
            self._tell(partial(account.judge, change))
        if account.is_due(news.time_s):
            self._tell(lambda _: account.receive(news.time_s))
        if self._draw_piles.is_idle(news.time_s) and any(self._draw_piles.empty_ones()):
            self._tell(lambda _: self._draw_piles.empty_ones())

    def finish(self) -> None:
        self._tell(lambda _: self.account.receive(math.inf))
        self._tell(lambda _: self._draw_piles.empty_ones())


class TreeTracker:
    def __init__(self, look: FirstLook, start: Start, seats: Seats) -> None:
        self.tree, self.judges = start.tree, Judges()
        self.watcher = TreeWatcher(look.frame, start.setting, start.tree.catalogue)
        self._comparer, self._reporter = Comparer(start.view), Reporter(start, seats, self.judges)
        self._is_round = start.is_round
        self._turned_up = TurnedUp(self.watcher, self._reporter.account)
        self._seats, self._played = seats, 0
        piles = start.table.draw_piles
        is_bare = not (start.tree.cards or start.table.penalty_piles or start.on_table.number > 0.5)
        self.face_down_piles = len(piles) if is_bare else 0
        self.change = start.view  # the latest, clear or not
        self.steps, self.is_stale = self._reporter.steps, False

    def feed(self, frame: Frame) -> None:
        news = self.watcher.news  # of this frame, which the watcher has just been given
        change = self._comparer.compare(news.time_s, news.view) if news.view else None
        self._reporter.feed(news, change)
        if change and change.push:
            self.watcher.follow_the_tin(change.push.middle)
        if change and change.is_clear:  # so that its face may tell whether the camera mirrors
            landed = (card for card in outlines_in(change.maps) if card.confidence > 0.5)
            self.watcher.laid += [card.carried(self.watcher.setting.from_arena) for card in landed]
        self.change = change or self.change
        self.watcher.is_covered = self.change.is_covered
        self.watcher.is_counting = self._reporter.laid_out.is_wanted
        self.is_stale = self._reporter.account.is_rearranged and not self.steps

    def card_in_hand(self) -> tuple[str, tuple[str, ...]] | None:
        if self._played != self._reporter.played:
            self._played, self._turned_up.card = self._reporter.played, None
        self._turned_up.follow()
        card = self._turned_up.card
        return (card.label, self._seats.players_at(card.origin)) if card else None

    def known_cards(self, game: Snapshot) -> tuple[list[tuple[Detection, str]], Detection]:
        names, setting = {one.key: str(one.card) for one in game.stack}, self.watcher.setting
        cards = [
            (
                replace(one.card.carried(setting.from_arena), visible=share, round=self._is_round),
                name,
            )
            for one, share in self.tree.showing().items()
            if (name := names.get(one.key)) and self.tree.label_of(one) != BACK
        ]
        return cards, setting.lid

    def adopt(self, game: Snapshot) -> None:
        """Go by what the players have corrected."""
        self.steps.add(self._reporter.take_stock)

    def finish(self) -> None:
        self._reporter.finish()
