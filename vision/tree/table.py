"""The players' piles, and the cards that are paid for and on their way to one."""

import math
from collections.abc import Sequence

from treeferee.game.baobab.observations import Pile
from treeferee.vision.detection import Detection
from treeferee.vision.tree.news import SeenCard
from treeferee.vision.tree.tin import Setting
from treeferee.vision.tree.turning import SAME_PILE, pile_at

NEAREST_PILE = 2.8  # cards from the tin
LONG_S = 15.0  # for this long, a card that is paid for is expected on a pile
LATE_S = 0.5  # it may reach the pile this long before it is charged
SOON_S = 3.0


class Table:
    def __init__(
        self, setting: Setting, backs: Sequence[Detection], faces: dict[Detection, str]
    ) -> None:
        """The piles lie face down, or face up with a label on top."""
        self._setting, self.draw_piles, self.penalty_piles = setting, list(backs), faces
        self.lying: Sequence[Detection] = [*backs, *faces]
        self.expected: list[str | None] = []  # None for a card whose face is not known
        self._owed_s = self._piled_s = -math.inf

    def pile_under(self, card: Detection, piles: Sequence[Detection]) -> Detection | None:
        reach_px = SAME_PILE * self._setting.card_px
        return next((one for one in piles if math.dist(card.centre, one.centre) < reach_px), None)

    def is_on_a_penalty_pile(self, card: Detection) -> bool:
        return self.pile_under(card, [*self.penalty_piles]) is not None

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

    def awaits(self, label: str, time_s: float) -> bool:
        return self.expects(time_s) and (label in self.expected or time_s - self._owed_s < SOON_S)

    def pile_up(self, card: Detection, label: str, time_s: float) -> None:
        """Whatever was expected has come with it."""
        self.penalty_piles[self.pile_under(card, [*self.penalty_piles]) or card] = label
        self.expected, self._piled_s = [] if self.expects(time_s) else self.expected, time_s

    def _has_a_pile_beside(self, card: Detection) -> bool:
        """Whether the nearest draw pile's player has a penalty pile already."""

        def seat_of(one: Detection) -> Detection | None:
            return min(self.draw_piles, key=lambda p: math.dist(p.centre, one.centre), default=None)

        return seat_of(card) in map(seat_of, self.penalty_piles)

    def measurements(self, seen: SeenCard, label: str, face: float) -> list[float]:
        """For whether a card that has been laid away from the tree is not paid for. `face` is the
        log-odds that it lies face up."""
        now, card = seen.time_s, seen.card
        pile = self.pile_under(card, [*self.penalty_piles])
        return [
            min(face, 4),
            card.held,
            pile is None and self._has_a_pile_beside(card),
            pile is not None and self.penalty_piles[pile] == label,
            self.expects(now),
            *(math.exp(-abs(now - time_s) / SOON_S) for time_s in (self._owed_s, self._piled_s)),
        ]
