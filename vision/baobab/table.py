"""The players' piles."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from treeferee.game.baobab.observations import Pile
from treeferee.vision.baobab.debts import LONG_S, SOON_S
from treeferee.vision.baobab.faces import Fit
from treeferee.vision.baobab.tin import Setting
from treeferee.vision.baobab.turning import SAME_PILE, pile_at
from treeferee.vision.detection import Detection

NEAREST_PILE = 2.8  # cards from the tin
REMEMBERED = 100


@dataclass
class PenaltyPile:
    label: str  # of its top card
    fit: Fit | None = None  # how that lies, if it was seen to be laid
    laid_s: float = -math.inf
    seen_s: float = math.inf
    payers: Counter[str] = field(default_factory=Counter)  # how often each has paid onto it

    @property
    def owner(self) -> str | None:
        """Who has paid onto it most often. A single mistake does not give it to another."""
        return max(self.payers, key=self.payers.__getitem__, default=None)


class Table:
    def __init__(
        self, setting: Setting, backs: Sequence[Detection], faces: Mapping[Detection, PenaltyPile]
    ) -> None:
        """The piles lie face down, or face up with a card that has been read on top."""
        self._setting, self.draw_piles = setting, list(backs)
        self.penalty_piles = dict(faces)
        self._strays: dict[Detection, PenaltyPile] = {}  # cards that were not taken for a pile
        self._left: list[Detection] = []  # where cards have lain, and gone again
        self.lying: Sequence[Detection] = [*backs, *faces]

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

    def top_at(self, card: Detection) -> PenaltyPile | None:
        """What was last seen face up where a card lies."""
        stray = self.pile_under(card, [*self._strays])
        return self.penalty_pile_at(card) or (self._strays[stray] if stray else None)

    def pile_up(self, card: Detection, top: PenaltyPile, payer: str | None) -> None:
        place = self.pile_under(card, [*self.penalty_piles]) or card
        top.payers = self.penalty_piles.get(place, top).payers + Counter(filter(None, [payer]))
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

    def _has_a_pile(self, player: str) -> bool:
        piles = self.penalty_piles.items()
        return any(top.owner == player and self.pile_under(at, self.lying) for at, top in piles)

    def measurements(
        self, card: Detection, label: str | None, player: str, now: float
    ) -> list[float]:
        """Of a card's place, for whether it has been put on a penalty pile, or has begun one."""
        place, pile = self.pile_under(card, [*self.penalty_piles]), self.penalty_pile_at(card)
        usual_px = self._setting.card_px_at(card.centre)
        seats = [self._setting.distance(one) for one in self.draw_piles] or [NEAREST_PILE]
        of_a_new_place = [
            1,
            self._has_a_pile(player),
            len(self.penalty_piles) >= len(self.draw_piles),
            max(1 - self._setting.distance(card) / min(seats), 0),
            self.pile_under(card, self._left) is not None,
        ]
        return [
            *(value * (pile is None) for value in of_a_new_place),
            card.size_px / (place.size_px if place else usual_px),
            pile is not None and pile.label == label,
            math.exp((pile.laid_s - now) / SOON_S) if pile else 0,
        ]
