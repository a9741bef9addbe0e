"""Follows a game of Baobab in the scene, and reports each move to the rules."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from treeferee.game.baobab.observations import Observation, TableSeen, Unexplained
from treeferee.game.baobab.snapshot import Snapshot
from treeferee.game.bearings import UNTURNED, Turned
from treeferee.hardware.frame import Frame
from treeferee.models.crops import Array
from treeferee.vision.baobab.change import GLIMPSED, SUPPORT, Arrival, Change, Comparer
from treeferee.vision.baobab.clues import Clues
from treeferee.vision.baobab.crown import type_of
from treeferee.vision.baobab.draw_piles import SpottedDrawPiles
from treeferee.vision.baobab.follower import Follower
from treeferee.vision.baobab.hands import Hands
from treeferee.vision.baobab.heights import Heights
from treeferee.vision.baobab.moves import Moves
from treeferee.vision.baobab.names import Names
from treeferee.vision.baobab.pause import Pause
from treeferee.vision.baobab.start import Start
from treeferee.vision.baobab.story import Context, Fate, Story
from treeferee.vision.baobab.table import Table, is_on_a_pile
from treeferee.vision.baobab.teller import Teller
from treeferee.vision.baobab.trails import HELD
from treeferee.vision.decks.deck import BACK, Deck
from treeferee.vision.detection import Detection
from treeferee.vision.geometry import scaling
from treeferee.vision.scene.proposals import WHOLE
from treeferee.vision.scene.tracks import Kind, Report, Track
from treeferee.vision.seats import Seats, bearing_of
from treeferee.vision.steps import Steps
from treeferee.vision.tree import turning

HEAP = 3  # fallen cards: from this many, more may come to light as they are gathered
SET_UP_S = 0.6  # of stillness at the tin, before the table is read again


class BaobabTracker:
    def __init__(self, start: Start, deck: Deck, seats: Seats) -> None:
        watcher, tree, self._is_mirrored = start.watcher, start.tree, start.is_mirrored
        self.watcher, self._scene, self._tree, self._seats = watcher, watcher.scene, tree, seats
        self._hands, self._names = Hands(watcher, seats), Names(watcher, deck)
        self._table, self._pause = Table(watcher, tree, self._hands, start.lying), Pause(watcher)
        for track in start.in_hand:  # it is news to the rules
            self._table.repair(track, is_gone=True)
        self._is_being_played = bool(start.in_hand)
        seats.see_draw_piles(self._draw_pile_bearings())
        self._clues = Clues(self._hands, self._pause)
        self._first_piles = self._table.piled()
        piles = [track.card for track in self._first_piles]
        self._heights = Heights(tree.crown.lid.card.centre, watcher.card_px, piles)
        self._comparer = Comparer(tree, self._heights)
        self._follower = Follower(watcher, self._heights)
        self._draw_piles = SpottedDrawPiles(watcher, seats)
        self.steps = Steps[Snapshot, Observation](
            tree.as_found, lambda _: [self._table_seen(start.lying.turned)], self._take_stock
        )
        self._moves = Moves(tree, self._hands, self._names, self.steps)
        self._is_obscured = self._has_asked = False
        self._has_begun = self._is_rearranged = self.is_stale = False

    def _draw_pile_bearings(self) -> Iterator[float]:
        """As seen from the tin."""
        for pile in self._table.draw_piles():
            x, y = 0.5 + (pile.centre - self._tree.crown.lid.card.centre) / self.watcher.size_wh
            yield bearing_of((x, y))

    def _table_seen(self, turned: Turned) -> TableSeen:
        return TableSeen(self._table.piles(), self._table.paid_for(), self._is_mirrored, turned)

    def _take_stock(self, game: Snapshot) -> Iterator[Observation]:
        self._seats.follow(game.surroundings.arms)
        crown, self._has_begun = self._tree.crown, game.has_begun
        self.watcher.focus_on(track.card for track in (crown.lid, *crown.cards))
        self._draw_piles.note(self._table.draw_piles(), game.draw)
        yield from self._tree.agree_with(game)
        table, before = self._table_seen(UNTURNED), game.surroundings
        if table.paid_for != before.paid_for or not turning.are_alike(before.piles, table.piles):
            yield table

    def _say(self, *observations: Observation) -> None:
        self.steps.add(lambda _: observations)

    def adopt(self, game: Snapshot) -> None:
        """Go by what the players have corrected."""
        self.steps.add(self._take_stock)

    def feed(self, frame: Frame) -> None:
        now, tree, report = frame.time_s, self._tree, self.watcher.report
        self._report_unpaid(now, is_pressing=False)
        wrong = [track for track in tree.crown.cards if track.card in tree.illegal]
        self._follower.watch(frame, tree.crown, [*self._table.loose(), *wrong])
        self._hands.watch(tree.crown.lid.card)
        self._take_in(report, frame)
        has_hint = self._is_obscured or self._follower.has_lost_a_card(now)
        if self._is_being_played and self._pause.stirred_s > self.watcher.started_s:
            self._is_being_played, has_hint = False, True  # the hand has begun to let go
        if self._pause.is_due(now, has_news=bool(report.changes), has_hint=has_hint):
            self._consider(now)
        is_idle = not (self.steps or self._follower.offers(tree.crown))
        if is_idle and (piles := list(self._draw_piles.watch(frame))):
            self._say(*piles)
            self.steps.add(self._take_stock)
        if not self._has_begun:
            self._watch_set_up(report, now)

    def still_view(self) -> tuple[Array, list[Detection], Detection | None]:
        scene, background = self._scene, self.watcher.background
        things = {
            track: replace(track.card, visible=scene.showing(track)).carried(
                scaling(background.scale)
            )
            for track in scene.tracks
        }
        tin = next((card for track, card in things.items() if track.fixed), None)
        return background.settled, [card for card in things.values() if card is not tin], tin

    def _report_unpaid(self, now: float, *, is_pressing: bool) -> None:
        unpaid = self._table.unpaid(now, is_pressing=is_pressing)
        if unpaid and self._has_begun:
            self._say(*self._draw_piles.remaining_ones())
            self._moves.report_unpaid(unpaid, self._follower.claim(unpaid.track, self._tree.crown))
            self._clues.use_up(now)
            self.steps.add(self._take_stock)

    def finish(self) -> None:
        if self._pause.began_s is not None:
            self._consider(self.watcher.activity.time_s, is_last=True)
        self._report_unpaid(self.watcher.activity.time_s, is_pressing=True)
        self.steps.add(lambda _: self._draw_piles.empty_ones())

    def _take_in(self, report: Report, frame: Frame) -> None:
        self._table.note(report, frame.time_s)
        self._clues.note(report, self._tree.crown, frame.time_s)
        self._is_obscured |= any(t.fixed or t.card in self._tree.keys for t in report.obscured)
        for one in report.changes:
            is_old_news = one.kind == Kind.FOUND or (one.audited and self._pause.began_s is None)
            if is_old_news and not self._follower.has_brought(one.track, self._tree.crown):
                self._repair(one.track, one.kind)
            elif one.rival:
                self._names.choose(one.track, one.rival, frame)

    def _repair(self, track: Track, kind: Kind) -> None:
        """What nobody was seen to do is put right in the belief, and costs nobody anything."""
        tree = self._tree
        self._table.repair(track, is_gone=kind == Kind.REMOVED)
        tree.repair(track, is_gone=kind == Kind.REMOVED)
        if not type_of(track, tree.catalogue) or tree.crown.support(track.card) < 0.5:
            return
        if kind == Kind.FOUND or (kind == Kind.LAID and track.card.visible > WHOLE):
            is_known = tree.unbury(track)
            if not is_known:
                self.steps.add(lambda game: [tree.found([track], game)])
            self.steps.add(self._take_stock)
            may_be_new = track.card.visible > WHOLE and not tree.was_joined
            if not is_known and (kind == Kind.LAID or may_be_new):
                self._ask_once()

    def _ask_once(self) -> None:
        if self._has_begun and not self._has_asked:
            self._has_asked = True
            self._say(Unexplained())

    def _watch_set_up(self, report: Report, now: float) -> None:
        """Until a card is played, whatever happens is setting up, and the table is read again."""
        self._is_rearranged |= report.is_strange or any(
            one.kind != Kind.REMOVED
            and one.track.card.held < HELD
            and not type_of(one.track, self._tree.catalogue)
            and not is_on_a_pile(one.track, self._first_piles)
            for one in report.changes
        )
        is_calm = now - self._pause.stirred_s > SET_UP_S
        is_awaited = bool(self.steps or self._follower.offers(self._tree.crown))
        self.is_stale = self._is_rearranged and is_calm and not is_awaited

    def _follow_tin(self) -> None:
        """If the tin has moved, suppose that the whole crown went with it."""
        tree = self._tree
        lid = self._scene.track(tree.crown.lid.id)
        if lid and lid.card is not tree.crown.lid.card:
            tree.carry(lid, self._scene.tracks)
            self._table.before |= {track.id: track for track in (lid, *tree.crown.cards)}
            self.steps.add(tree.as_seen)

    def _context(self, change: Change, now: float) -> Context:
        is_covered = (
            old.exposed > 0.5 and old.vacated < SUPPORT and not old.is_illegal
            for old in change.olds
        )
        return Context(
            is_disturbed=self._is_obscured or any(is_covered),
            has_patch=self._clues.has_patch(now),
            was_reached=self._clues.was_reached(now),
            is_aftermath=self._table.is_aftermath(now),
            follows_a_fall=self._table.is_aftermath(now) and self._table.last_fall > 0,
            holds_strangers=self._tree.was_joined,
        )

    def _consider(self, now: float, *, is_last: bool = False) -> None:
        self._follow_tin()
        table, follower = self._table, self._follower
        whole = self._comparer.compare(
            table.before, self._scene.tracks, follower.trails, table.gathered()
        )
        near, piled = table.sorted(whole)
        teller = Teller(near, follower.offers(self._tree.crown), self._context(near, now))
        story = next(one for one in teller.stories() if self._has_begun or one.may_open_a_game)
        is_tumbling = follower.is_tumbling(story, self._tree.crown, now)
        if not (is_last or (self._pause.is_over(story, near, now) and not is_tumbling)):
            return
        if self._has_begun or story.plays:
            self._conclude(story, near, piled, now)
        elif story.fell or story.shifted or story.uncovered or any(o.is_missed for o in near.olds):
            self._is_rearranged = True
        else:
            self.steps.add(self._wind_up)
        self._pause.began_s, self._is_obscured = None, False

    def _conclude(self, story: Story, near: Change, piled: Sequence[Arrival], now: float) -> None:
        crown = self._tree.crown
        began_s = self._follower.fell_at(crown, self._pause.began_s or now)
        if story.plays:
            self._report_unpaid(now, is_pressing=True)
        if story.is_news:
            self._clues.use_up(now)
        payers = self._hands.made_at(crown.lid.card, began_s).by if story.is_news else ()
        was_handled = self._clues.was_handled(now)
        reached_by = self._hands.made_at(crown.lid.card, now).by if was_handled else None
        after_a_collapse = self._table.is_aftermath(now) and self._table.last_fall >= HEAP
        self._table.settle(story, near, piled, payers, reached_by)
        self._learn_heights(story)
        if story.plays:
            self._has_asked = False
            self._say(*self._draw_piles.remaining_ones())
        elif self._is_obscured and not (story.fell or story.shifted or story.taken_back):
            self._ask_once()
        self._moves.report(story, self._scene.tracks, began_s, after_a_collapse=after_a_collapse)
        self._tree.mislay([old.track for old in story.mislaid], now)
        self._follower.settle(story, crown, now)
        self.steps.add(self._wind_up)

    def _learn_heights(self, story: Story) -> None:
        landed = [play.arrival for play in story.plays if play.arrival and play.fate == Fate.LANDED]
        for one in (*landed, *story.on_table()):
            if one.label and one.track.id != GLIMPSED:
                self._heights.learn(
                    one.track.card, on_tree=one in landed, is_back=one.label == BACK
                )

    def _wind_up(self, game: Snapshot) -> Iterator[Observation]:
        self._tree.tidy(self._scene, self.watcher.activity.time_s)
        self._table.remember()
        self._hands.forget()
        yield from self._take_stock(game)
