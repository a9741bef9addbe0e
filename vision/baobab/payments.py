"""Decides whether a card has been put on a penalty pile, and whether it was paid for already."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Astray, Played, Reach
from treeferee.vision.baobab.carried import Carried, Way, rival_of
from treeferee.vision.baobab.crown import PLAINLY
from treeferee.vision.baobab.draw_piles import DrawPiles
from treeferee.vision.baobab.falls import Falls
from treeferee.vision.baobab.judges import CHARGED, POSSIBLE, Judges, Question, Subject
from treeferee.vision.baobab.put_down import LaidCard, PutDown
from treeferee.vision.baobab.scenes import Scenes
from treeferee.vision.baobab.start import Start
from treeferee.vision.baobab.table import PenaltyPile
from treeferee.vision.baobab.whose import Whose


@dataclass(frozen=True, eq=False)
class Piled:
    """A card that is taken to have been put on a penalty pile, or to have begun one."""

    laid: LaidCard
    probability: float
    owner: str | None  # of the pile, if that is known and no other player's arm laid the card
    player: str  # the owner, or else who sits nearest
    old: PenaltyPile | None  # what was last seen face up there

    @property
    def subject(self) -> Subject:
        seen = self.laid.seen
        return Subject(seen.time_s, seen.time_s, seen.card, [self.laid.label])


class Payments:
    def __init__(
        self,
        start: Start,
        scenes: Scenes,
        carried: Carried,
        whose: Whose,
        draw_piles: DrawPiles,
        falls: Falls,
        judges: Judges,
    ) -> None:
        self._carried, self._whose, self._falls, self._judges = carried, whose, falls, judges
        self._table, self._debts, self._draw_piles = start.table, start.debts, draw_piles
        self._scenes = scenes
        self.put_down = PutDown(start.table, start.tree.catalogue)
        self.explained_s = start.view.time_s  # all arms at the tree until then have a reason
        self._idle_visits = 0  # since then

    def note_visit(self, time_s: float, *, is_explained: bool) -> None:
        """An arm has been at the tree, perhaps to do something that was not seen."""
        self._idle_visits = 0 if is_explained else self._idle_visits + 1
        if is_explained:
            self.explained_s = time_s
            self._carried.forget(time_s)

    def _afterwards(self, laid: LaidCard, old: PenaltyPile | None, now: float) -> list[float]:
        """A card that was only held over a pile uncovers its top again, and goes to the tree."""
        is_uncovered = old is not None and old.label == laid.next_label
        later = self._carried.ways(now, laid.since_s)
        return [
            self._table.has_on_top(laid.seen.card),
            is_uncovered,
            laid.next_label is not None and not is_uncovered,
            *(later[laid.label].came_in, rival_of(laid.label, later)),
            laid.seen.time_s - laid.since_s,
        ]

    def piled(self, now: float) -> Iterator[Piled]:
        """Of the cards that players have put down by their places, and that have lain till now."""
        table = self._table
        for laid in self.put_down.until(now):
            card, time_s = laid.seen.card, laid.seen.time_s
            owner = pile.owner if (pile := table.penalty_pile_at(card)) else None
            player = owner or self._whose.nearest(laid.seen)
            old, lead = table.top_at(card), self._whose.lead_of(player, laid.seen.origin)
            still_lies = self.put_down.old_top_shows(laid)
            row = [
                *laid.measurements(still_lies),
                *self._afterwards(laid, old, now),
                *(lead, self._draw_piles.none_drawn(laid.since_s, player)),
                self._whose.chance_of_turn(player),
                *table.measurements(laid.fit.card, laid.plain_label, player, time_s),
                *self._debts.measurements(laid.plain_label, player, time_s),
            ]
            subject = Subject(time_s, time_s, card, [laid.label], old.label if old else None)
            if (probability := self._judges.probability(Question.PILED, row, subject)) > 0.5:
                # Nobody pays onto another player's pile, though a heap may be spread up to it.
                yield Piled(laid, probability, owner if lead >= 0 else None, player, old)
            else:
                is_plainer = probability < POSSIBLE and laid.fit.pattern > max(still_lies, PLAINLY)
                table.pass_over(card, laid.as_top(), is_plainer=is_plainer)

    def chance_unpaid(self, piled: Piled) -> float:
        """That it is a new card on the pile, and that nobody has been charged for it."""
        laid, old = piled.laid, piled.old
        way = self._carried.way_of(laid.label, laid.since_s)
        # What was paid for long ago may be read rightly only now.
        is_reread = (
            [old.label != laid.label, 1 - (old.fit.pattern if old.fit else 0)] if old else [0, 0]
        )
        row = [
            *self._debts.measurements(laid.plain_label, piled.player, laid.since_s),
            *(piled.probability, piled.owner is None, self._idle_visits),
            *(self._falls.doubt, self._scenes.clear.on_table.number),
            *(way.came_in, way.nearest, way.went_out),
            self._whose.chance_of_turn(piled.player),
            self._draw_piles.none_drawn(laid.since_s, piled.player),
            *(laid.fit.pattern, laid.change, *is_reread),
        ]
        return self._judges.probability(Question.UNPAID, row, piled.subject)

    def _played(self, piled: Piled, way: Way) -> Played:
        """A card may be offered to the tree and declined. One that was fetched back from there,
        on a second visit, had fallen out of sight."""
        laid, owner, card = piled.laid, piled.owner, piled.laid.seen.card
        is_astray = self._idle_visits > 1
        origins = way.origins * way.has_reached_the_tree + [*filter(None, [laid.seen.origin])]
        subject, pile = Subject(math.inf, laid.seen.time_s, card), None if owner else card
        signs = self._whose.signs(subject, Way(origins=origins), is_a_play=True, pile=pile)
        signs = self._whose.with_gatherer(signs, self.explained_s, owner, laid.since_s)
        reach = self._whose.of(signs)
        if reach.sure_player and self._whose.lead_of(reach.sure_player, laid.seen.origin) < 0:
            reach = Reach(is_unsure=True)  # the arm that laid it speaks for another
        return Played(
            reach,
            CardType(laid.label),
            Astray.MISSED if is_astray else Astray.DECLINED,
            is_unsure=is_astray and not way.has_reached_the_tree,
        )

    def settle(self, piled: Piled) -> Played | None:
        """Every penalty ends on a pile, so a card there that none accounts for is a new one."""
        laid, played, payer = piled.laid, None, None
        debt = self._debts.likeliest(laid.plain_label, piled.player, laid.since_s)
        if (unpaid := self.chance_unpaid(piled)) > CHARGED:
            played = self._played(piled, self._carried.way_of(laid.label, laid.since_s))
            payer = played.reach.sure_player
            self.explained_s, self._idle_visits = laid.seen.time_s, 0
            self.put_down.decline(laid if played.outcome == Astray.DECLINED else None)
        elif debt and unpaid < 0.5:
            payer = None if debt.is_settled else debt.payer
            debt.pay(laid.label, is_all=self._scenes.clear.on_table.number <= 0.5)
        self._table.pile_up(laid.seen.card, laid.as_top(), payer)
        return played
