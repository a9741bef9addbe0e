"""The players' piles, and the cards that are paid for and on their way to one."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from treeferee.game.baobab.observations import Pile
from treeferee.vision import geometry
from treeferee.vision.detection import Detection
from treeferee.vision.tree.news import SeenCard
from treeferee.vision.tree.tin import Setting
from treeferee.vision.tree.turning import SAME_PILE, pile_at

NEAREST_PILE = 2.8  # cards from the tin
LONG_S = 15.0  # for this long, a card that is paid for is expected on a pile
LATE_S = 0.5  # it may reach the pile this long before it is charged
SOON_S = 3.0
PLAIN = 8  # as a vote: more says no more


@dataclass
class PenaltyPile:
    card: Detection  # the top one
    label: str
    vote: float = PLAIN  # how sure that is
    laid_s: float = -math.inf
    owner: str | None = None  # who last paid onto it


class Table:
    def __init__(
        self, setting: Setting, backs: Sequence[Detection], faces: Mapping[Detection, str]
    ) -> None:
        """The piles lie face down, or face up with a label on top."""
        self._setting, self.draw_piles = setting, list(backs)
        self.penalty_piles = {card: PenaltyPile(card, label) for card, label in faces.items()}
        self._strays: dict[Detection, PenaltyPile] = {}  # cards that were not taken for a pile
        self.lying: Sequence[Detection] = [*backs, *faces]
        self.expected: list[str | None] = []  # None for a card whose face is not known
        self.payer: str | None = None  # of those, if that is known
        self._owed_s = -math.inf

    def pile_under(self, card: Detection, piles: Sequence[Detection]) -> Detection | None:
        reach_px = SAME_PILE * self._setting.card_px
        return next((one for one in piles if math.dist(card.centre, one.centre) < reach_px), None)

    def penalty_pile_at(self, card: Detection) -> PenaltyPile | None:
        place = self.pile_under(card, [*self.penalty_piles])
        return self.penalty_piles[place] if place else None

    def is_on_a_penalty_pile(self, card: Detection) -> bool:
        return self.penalty_pile_at(card) is not None

    def is_at_a_seat(self, card: Detection) -> bool:
        """Whether it lies too far from the tree to have fallen there."""
        return self._setting.distance(card) > NEAREST_PILE

    def piles(self) -> tuple[Pile, ...]:
        lid, card_px = self._setting.lid, self._setting.card_px
        return tuple(
            pile_at(pile, lid, card_px, is_face_up=pile in self.penalty_piles)
            for pile in (*self.draw_piles, *self.penalty_piles)
        )

    def expect(self, labels: Sequence[str | None], now: float) -> None:
        """These cards are paid for."""
        earlier = self.expected if now - self._owed_s < LONG_S else []
        self.expected, self._owed_s = [*earlier, *labels], now

    def expects(self, time_s: float) -> bool:
        """Whether a card that was laid at a time may be one that is paid for."""
        return bool(self.expected) and -LATE_S < time_s - self._owed_s < LONG_S

    def awaits(self, card: Detection, label: str, time_s: float) -> bool:
        """Whether this one is. Nobody pays onto another player's pile."""
        owner = pile.owner if (pile := self.penalty_pile_at(card)) else None
        is_anothers = None not in (owner, self.payer) and owner != self.payer
        is_likely = label in self.expected or time_s - self._owed_s < SOON_S
        return self.expects(time_s) and (is_likely or not is_anothers)

    def pile_up(self, top: PenaltyPile) -> None:
        place = self.pile_under(top.card, [*self.penalty_piles]) or top.card
        top.owner = top.owner or self.penalty_piles.get(place, top).owner
        self.penalty_piles[place] = top

    def pass_over(self, top: PenaltyPile) -> None:
        """It is no new card, but may be a better look at an old one."""
        if (pile := self.penalty_pile_at(top.card)) is None:
            self._strays[self.pile_under(top.card, [*self._strays]) or top.card] = top
        elif top.vote > min(pile.vote, PLAIN / 2):
            pile.card, pile.label, pile.vote = top.card, top.label, top.vote

    def see(self, lying: Sequence[Detection]) -> None:
        """These are all the cards that lie away from the tree."""
        self.lying = lying
        self._strays = {at: s for at, s in self._strays.items() if self.pile_under(at, self.lying)}

    def _has_a_pile_beside(self, card: Detection) -> bool:
        """Whether the nearest draw pile's player has a penalty pile already."""

        def seat_of(one: Detection) -> Detection | None:
            return min(self.draw_piles, key=lambda p: math.dist(p.centre, one.centre), default=None)

        lying = (pile for pile in self.penalty_piles if self.pile_under(pile, self.lying))
        return seat_of(card) in map(seat_of, lying)

    def measurements(self, seen: SeenCard, votes: Mapping[str, float], face: float) -> list[float]:
        """For whether a card has been put on a penalty pile, or has begun one. `votes` are the
        log-odds of each face, and `face` those that it lies face up."""
        now, card, best = seen.time_s, seen.card, max(votes.values())
        pile, stray = self.penalty_pile_at(card), self.pile_under(card, [*self._strays])
        old = pile or (self._strays[stray] if stray else None)
        is_another = best - votes[old.label] if old else PLAIN
        seats = [self._setting.distance(one) for one in self.draw_piles] or [NEAREST_PILE]
        return [
            *(math.tanh(2 * vote / PLAIN) for vote in (face, best, is_another)),
            math.tanh(2 * old.vote / PLAIN) if old else 1,
            min(geometry.travel(old.card, card), 0.5) if old and not is_another else 0.5,
            min(seen.change, 0.6),
            *(card.held, card.confidence, seen.under_arm, seen.is_handled),
            pile is None,
            pile is None and self._has_a_pile_beside(card),
            0 if pile else max(1 - self._setting.distance(card) / min(seats), 0),
            self.expects(now),
            math.exp((pile.laid_s - now) / SOON_S) if pile else 0,
        ]
