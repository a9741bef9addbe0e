"""The players' piles, and the cards that are paid for and on their way to one."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from treeferee.game.baobab.observations import Pile
from treeferee.vision.detection import Detection
from treeferee.vision.tree.faces import Fit
from treeferee.vision.tree.tin import Setting
from treeferee.vision.tree.turning import SAME_PILE, pile_at

NEAREST_PILE = 2.8  # cards from the tin
LONG_S = 15.0  # for this long, a card that is paid for is expected on a pile
HIDDEN_S = 30.0  # and for this long on its payer's, if no card has been seen to come there
LATE_S = 0.5  # it may reach the pile this long before it is charged
SOON_S = 3.0
REMEMBERED = 100


@dataclass
class PenaltyPile:
    label: str  # of its top card
    fit: Fit | None = None  # how that lies, if it was seen to be laid
    laid_s: float = -math.inf
    seen_s: float = math.inf
    owner: str | None = None  # who last paid onto it


class Table:
    def __init__(
        self, setting: Setting, backs: Sequence[Detection], faces: Mapping[Detection, str]
    ) -> None:
        """The piles lie face down, or face up with a label on top."""
        self._setting, self.draw_piles = setting, list(backs)
        self.penalty_piles = {card: PenaltyPile(label) for card, label in faces.items()}
        self._strays: dict[Detection, PenaltyPile] = {}  # cards that were not taken for a pile
        self._left: list[Detection] = []  # where cards have lain, and gone again
        self.lying: Sequence[Detection] = [*backs, *faces]
        self.expected: list[str | None] = []  # None for a card whose face is not known
        self.payer: str | None = None  # of those, if that is known
        self._owed_s = -math.inf
        # When each payer, and each named card, was charged and has not shown on a pile since.
        self._unseen_s: dict[str | None, float] = {}
        self._named_s: dict[str, float] = {}

    def pile_under(self, card: Detection, piles: Sequence[Detection]) -> Detection | None:
        reach_px = SAME_PILE * self._setting.card_px
        return next((one for one in piles if math.dist(card.centre, one.centre) < reach_px), None)

    def penalty_pile_at(self, card: Detection) -> PenaltyPile | None:
        place = self.pile_under(card, [*self.penalty_piles])
        return self.penalty_piles[place] if place else None

    def is_on_a_penalty_pile(self, card: Detection) -> bool:
        return self.penalty_pile_at(card) is not None

    def has_on_top(self, card: Detection) -> bool:
        """Whether this very sighting is still the last word on its place."""
        return any(math.dist(card.centre, top.centre) < 1 for top in self.lying)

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
        """These cards are paid for. Which ones have fallen from the tree is only a guess."""
        earlier = self.expected if now - self._owed_s < LONG_S else []
        self.expected, self._owed_s = [*earlier, *labels], now

    def note_payer(self, player: str | None, now: float) -> None:
        self.payer, self._unseen_s[player] = player, now

    def note_named(self, label: str, now: float) -> None:
        """A card that is paid for and whose face is known, which may come after the others."""
        self._named_s[label] = now

    def expects(self, time_s: float) -> bool:
        """Whether a card that was laid at a time may be one that is paid for."""
        return bool(self.expected) and -LATE_S < time_s - self._owed_s < LONG_S

    def _is_another_than_the_one(self, label: str | None, time_s: float) -> bool:
        """Whether just one card is expected, whose face is known and is not this."""
        is_named = len(self.expected) == 1 and self.expected[0] in self._named_s
        return is_named and label not in (None, *self.expected) and time_s - self._owed_s > SOON_S

    def awaits(self, card: Detection, label: str | None, time_s: float) -> bool:
        """Whether this one is, whose label is given if that is plain. Nobody pays onto another
        player's pile, but a hand may hide their own for long."""
        if label and time_s - self._named_s.get(label, -math.inf) < LONG_S:
            return True
        if self._is_another_than_the_one(label, time_s):
            return False
        owner = pile.owner if (pile := self.penalty_pile_at(card)) else None
        is_anothers = None not in (owner, self.payer) and owner != self.payer
        is_likely = label in self.expected or time_s - self._owed_s < SOON_S or not is_anothers
        unseen_s = (at for payer, at in self._unseen_s.items() if owner in (payer, None))
        is_hidden = any(0 < time_s - at_s < HIDDEN_S for at_s in unseen_s)
        return (self.expects(time_s) and is_likely) or is_hidden

    def settle(self, card: Detection, top: PenaltyPile, *, is_all: bool) -> None:
        """A card that was awaited has come onto a pile."""
        owner = pile.owner if (pile := self.penalty_pile_at(card)) else None
        is_late = owner != self.payer and owner in self._unseen_s
        top.owner = self.payer if self.expects(top.laid_s) and not is_late else owner
        self._unseen_s.pop(top.owner or self.payer, None)
        self._named_s.pop(top.label, None)
        self.expected = [] if is_all and not is_late else self.expected

    def top_at(self, card: Detection) -> PenaltyPile | None:
        """What was last seen face up where a card lies."""
        stray = self.pile_under(card, [*self._strays])
        return self.penalty_pile_at(card) or (self._strays[stray] if stray else None)

    def pile_up(self, card: Detection, top: PenaltyPile) -> None:
        place = self.pile_under(card, [*self.penalty_piles]) or card
        top.owner = top.owner or self.penalty_piles.get(place, top).owner
        self.penalty_piles[place] = top
        self._strays.pop(self.pile_under(place, [*self._strays]) or place, None)

    def pass_over(self, card: Detection, top: PenaltyPile, *, is_plainer: bool) -> None:
        """It is not taken for a new card, but may be a plainer look at what lies there."""
        if (old := self.top_at(card)) is None:
            self._strays[card] = top
        elif is_plainer:
            old.label, old.fit = top.label, top.fit

    def see(self, lying: Sequence[Detection], now: float) -> None:
        """These are all the cards that lie away from the tree. A penalty pile never goes, and
        what stays face up by a player for long is one."""
        self._left += [card for card in self.lying if not self.pile_under(card, lying)]
        self.lying, self._left = lying, self._left[-REMEMBERED:]
        for piles in (self.penalty_piles, self._strays):
            for place, top in list(piles.items()):
                top.seen_s = now if self.pile_under(place, lying) else top.seen_s
                if now - top.seen_s > (SOON_S if piles is self.penalty_piles else 0):
                    del piles[place]
        for place in [at for at, top in self._strays.items() if now - top.laid_s > LONG_S]:
            self.penalty_piles[place] = self._strays.pop(place)

    def _has_a_pile_beside(self, card: Detection) -> bool:
        """Whether the nearest draw pile's player has a penalty pile already."""

        def seat_of(one: Detection) -> Detection | None:
            return min(self.draw_piles, key=lambda p: math.dist(p.centre, one.centre), default=None)

        lying = (pile for pile in self.penalty_piles if self.pile_under(pile, self.lying))
        return seat_of(card) in map(seat_of, lying)

    def measurements(self, card: Detection, label: str | None, now: float) -> list[float]:
        """Of a card's place, for whether it has been put on a penalty pile, or has begun one."""
        pile = self.penalty_pile_at(card)
        seats = [self._setting.distance(one) for one in self.draw_piles] or [NEAREST_PILE]
        of_a_new_place = [
            1,
            self._has_a_pile_beside(card),
            len(self.penalty_piles) >= len(self.draw_piles),
            max(1 - self._setting.distance(card) / min(seats), 0),
            self.pile_under(card, self._left) is not None,
        ]
        return [
            *(value * (pile is None) for value in of_a_new_place),
            self.awaits(card, label, now),
            pile is not None and pile.label == label,
            math.exp((pile.laid_s - now) / SOON_S) if pile else 0,
        ]
