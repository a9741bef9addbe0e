"""What lies round the tin: cards that have fallen, and the players' piles."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from treeferee.game.baobab.observations import Pile, Reach
from treeferee.vision import geometry, masks
from treeferee.vision.baobab.change import GLIMPSED, JOLT, Arrival, Change
from treeferee.vision.baobab.crown import type_of
from treeferee.vision.baobab.debts import Debts
from treeferee.vision.baobab.hands import Hands
from treeferee.vision.baobab.lying import FURTHEST_FALL, Lying
from treeferee.vision.baobab.story import Story
from treeferee.vision.baobab.trails import HELD
from treeferee.vision.baobab.tree import Tree
from treeferee.vision.decks.deck import BACK
from treeferee.vision.detection import Detection
from treeferee.vision.scene.tracks import Kind, Report, Track
from treeferee.vision.scene.watcher import Watcher
from treeferee.vision.tree.turning import SAME_PILE, pile_at

NEAREST_PILE = 1.9  # cards from the tin's middle, as a rule
AFTERMATH_S = 2.0  # after a fallen card was last moved, another may still come to light
FAR_CREDITS = (2.5, 4.5)  # log-odds that a back, or a face, by which an arm has been, fell there
POISED_S = 1.5  # a card that is on no pile may be held ready for this long
FINGERS = 0.08  # of a card


def is_on_a_pile(track: Track, piled: Iterable[Track]) -> bool:
    card = track.card
    others = (other.card for other in piled if other.id != track.id)
    return any(math.dist(other.centre, card.centre) < SAME_PILE * card.size_px for other in others)


class Unpaid(NamedTuple):
    """A card at a player's place that no penalty accounts for."""

    track: Track
    reach: Reach  # that brought it
    after_a_reach: bool  # that arm has just been at the tree, and no call came of that
    due_s: float  # when it has lain long enough not to be one that is held ready
    was_lying: bool  # it has been moved from elsewhere on the table, so it is from no draw pile


class Table:
    def __init__(self, watcher: Watcher, tree: Tree, hands: Hands, lying: Lying) -> None:
        self._watcher, self._tree, self._hands = watcher, tree, hands
        self._debts, self._fall_s = Debts(), -math.inf
        self.last_fall = 0  # how many cards came off the tree with the last penalty
        self._loose = set(lying.loose)  # the ids of cards that fell or missed, and still lie there
        self._unpaid: Unpaid | None = None  # until it is let go
        self._face_up = (
            lying.face_up
        )  # they lay there at the start, so the scene has not named them
        self._debts.expect(lying.paid_for, (), watcher.activity.time_s)
        self.remember()

    def remember(self) -> None:
        """Take the scene as it is now as what the rules know."""
        self.before = {track.id: track for track in self._watcher.scene.tracks}
        self._laid: list[Track] = []

    def _lying(self) -> list[Track]:
        return [t for t in self.before.values() if not (t.fixed or t.card in self._tree.keys)]

    def piled(self) -> list[Track]:
        return [track for track in self._lying() if track.id not in self._loose]

    def loose(self) -> list[Track]:
        return [track for track in self._lying() if track.id in self._loose]

    def _is_face_up(self, track: Track) -> bool:
        return track.id in self._face_up or type_of(track, self._tree.catalogue) is not None

    def piles(self) -> tuple[Pile, ...]:
        crown, tops = self._tree.crown, list[Track]()
        for track in reversed(self.piled()):
            is_put_down = crown.distance(track.card) > NEAREST_PILE and track.card.held < HELD
            tops += [track] * (is_put_down and not is_on_a_pile(track, tops))
        return tuple(
            pile_at(top.card, crown.lid.card, crown.card_px, is_face_up=self._is_face_up(top))
            for top in tops
        )

    def paid_for(self) -> tuple[str | None, ...]:
        return self._debts.outstanding(self._watcher.activity.time_s)

    def draw_piles(self) -> list[Detection]:
        backs = (track.card for track in self.piled() if not self._is_face_up(track))
        return [card for card in backs if self._is_far(card) and card.held < HELD]

    def gathered(self) -> list[Track]:
        """The cards that have come and gone again since the scene was remembered."""
        cards = {track.card for track in self._watcher.scene.tracks}
        return [track for track in self._laid if track.card not in cards]

    def is_aftermath(self, now: float) -> bool:
        return now - self._fall_s < AFTERMATH_S

    def note(self, report: Report, now: float) -> None:
        if self._loose:
            self._debts.postpone(now)
        for one in report.changes:
            if one.track.id in self._loose:
                self._fall_s = now
            elif one.kind != Kind.REMOVED and not one.audited and one.track.card.held < HELD:
                self._laid += [one.track] * (not self._is_put_away(one.track))

    def repair(self, track: Track, *, is_gone: bool) -> None:
        """The scene has put one of its own mistakes right."""
        if is_gone:
            self.before.pop(track.id, None)
            self._loose.discard(track.id)
        else:
            self.before[track.id] = track

    def _is_far(self, card: Detection) -> bool:
        return self._tree.crown.distance(card) > FURTHEST_FALL

    def _is_put_away(self, track: Track) -> bool:
        crown = self._tree.crown
        return crown.distance(track.card) > NEAREST_PILE and (
            is_on_a_pile(track, self.piled()) or self._hands.set_down(track.card, crown.lid.card)
        )

    def _has_gone(self, track: Track, cards: float) -> bool:
        """Whether a card is new, or has been moved or turned by this much."""
        old = self.before.get(track.id)
        return old is None or geometry.travel(old.card, track.card) > cards

    def _credit(self, arrival: Arrival) -> float | None:
        """How much a card needs a play or a fall to explain it. None if neither can."""
        track, is_far = arrival.track, self._is_far(arrival.track.card)
        if is_far and (
            track.card.held > HELD
            or is_on_a_pile(track, self.piled())
            or not self._has_gone(track, SAME_PILE)
        ):
            return None
        if track.id in self._loose or self._is_put_away(track):
            return 0
        if is_far and self._hands.has_touched(track.card):
            return min(arrival.credit, FAR_CREDITS[arrival.label != BACK])
        return arrival.credit

    def sorted(self, whole: Change) -> tuple[Change, list[Arrival]]:
        """What may have been played or have fallen, and what may have been put on a pile."""
        credits_ = ((one, self._credit(one)) for one in whole.arrivals)
        near = [replace(one, credit=credit) for one, credit in credits_ if credit is not None]
        piled = [
            one
            for one in whole.arrivals
            if one.label not in (None, BACK)
            and one.track.id != GLIMPSED
            and one.track.card.held < HELD
            and self._has_gone(one.track, JOLT)
            and self._is_put_away(one.track)
        ]
        return replace(whole, arrivals=near), piled

    def settle(
        self,
        story: Story,
        near: Change,
        piled: Sequence[Arrival],
        payers: Collection[str],
        reached_by: Collection[str] | None,
    ) -> None:
        """Note which cards a story leaves lying, and which have reached piles unpaid for.

        `reached_by` is who may just have had a hand at the tree, if anyone did.
        """
        now, down = self._watcher.activity.time_s, {one.track for one in story.on_table()}
        piled = [one for one in piled if one.track not in down]
        strays = (one for one in near.arrivals if one.tree_odds < 0 and one.label)
        down |= {one.track for one in strays if not self._is_far(one.track.card)}
        lying = {track.id for track in self._watcher.scene.tracks}
        self._loose = (self._loose | {t.id for t in down}) & lying - {one.track.id for one in piled}
        self._debts.expect(story.labels_paid_for(), payers, now)
        if story.penalties:
            self._fall_s, self.last_fall = (
                now,
                len(story.fell) + self.last_fall * self.is_aftermath(now),
            )
        while piled:
            top = piled[-1].track
            handful = [one for one in piled if one.track is top or is_on_a_pile(one.track, [top])]
            piled = [one for one in piled if one not in handful]
            labels = [one.label for one in handful]
            reach = self._hands.made(top.card.centre, 0.5)
            if not self._debts.is_paid(
                labels, top.card, reach.by, now, more_to_come=bool(self._loose)
            ):
                due_s = now + POISED_S * (not is_on_a_pile(top, self.piled()))
                old = self.before.get(top.id)
                was_lying = old is not None and old.template is top.template
                after_a_reach = reached_by is not None and (
                    not (reached_by and reach.by) or bool({*reached_by} & {*reach.by})
                )
                self._unpaid = Unpaid(top, reach, after_a_reach, due_s, was_lying)

    def _is_in_a_hand(self, track: Track) -> bool:
        watcher = self._watcher
        card_px, face = watcher.gate.card_px, watcher.small_mask([track.card])
        beside = watcher.activity.reaching & masks.grown(face, card_px / 4) & ~face
        is_handled = (
            beside.sum() > FINGERS * card_px**2 or masks.share(watcher.gate.pending, face) > 0.5
        )
        return is_handled and not is_on_a_pile(track, self.piled())

    def unpaid(self, now: float, *, is_pressing: bool) -> Unpaid | None:
        """Such a card, once, when it lies there let go. It `is_pressing` if play has gone on."""
        unpaid, lying = self._unpaid, (track.card for track in self._watcher.scene.tracks)
        if unpaid is None or unpaid.track.card not in lying:
            unpaid = None
        elif self._is_in_a_hand(unpaid.track) or (now < unpaid.due_s and not is_pressing):
            return None
        self._unpaid = None
        return unpaid
