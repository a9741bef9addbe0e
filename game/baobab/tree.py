"""The cards on the tree, and which of its bees are active."""

from collections.abc import Mapping, Set
from dataclasses import replace

from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Landing, Pose
from treeferee.game.baobab.snapshot import OnTree

# The camera looks for bees only on cards that it took for bees. Of a card that the players named,
# the share that shows is reckoned from the cards laid on it.
BEES_SHOW, BEES_ARE_PLAIN = 0.4, 0.75
UNSEEN_COVER = 0.25  # what each new card is taken to hide of one whose place is not known


class Tree:
    def __init__(self) -> None:
        self.stack: list[OnTree] = []  # from the bottom up
        self.tin: Pose | None = None
        self.next_key = 0  # higher than any card's so far
        self.was_joined = False  # so it may hold cards that are not in the stack
        self._bees_seen: frozenset[int] = frozenset()
        self._named_bees: dict[int, float] = {}  # the share of each that shows

    @property
    def legal(self) -> list[OnTree]:
        return [card for card in self.stack if not card.illegal]

    def card(self, key: int) -> OnTree | None:
        return next((card for card in self.stack if card.key == key), None)

    @property
    def active_bees(self) -> set[int]:
        named = {key for key, share in self._named_bees.items() if share > BEES_SHOW}
        bee_cards = {card.key for card in self.legal if card.card == CardType.BEES}
        return bee_cards & (self._bees_seen | named)

    @property
    def faint_bees(self) -> set[int]:
        return {key for key, share in self._named_bees.items() if share < BEES_ARE_PLAIN}

    @property
    def unseen_bees(self) -> set[int]:
        """The active ones that the players added, and the camera has never seen."""
        unseen = {card.key for card in self.stack if card.pose is None}
        return unseen & self._named_bees.keys() & self.active_bees

    def see_bees(self, keys: frozenset[int]) -> None:
        self._bees_seen = keys
        self._named_bees = {k: share for k, share in self._named_bees.items() if k not in keys}

    def name_bees(self, key: int) -> None:
        if key not in self._bees_seen:
            self._named_bees[key] = 1

    def add(self, card: OnTree, under: int | None = None) -> None:
        self.next_key = max(self.next_key, card.key + 1)
        keys = [other.key for other in self.stack]
        self.stack.insert(keys.index(under) if under in keys else len(keys), card)

    def cover(self, landing: Landing) -> None:
        """Note what a card that is laid on top hides."""
        hidden = dict(landing.touching) | dict.fromkeys(self.unseen_bees, UNSEEN_COVER)
        for key in self._named_bees:
            self._named_bees[key] -= hidden.get(key, 0)

    def move(self, poses: Mapping[int, Pose | None]) -> None:
        self.stack = [replace(card, pose=poses.get(card.key, card.pose)) for card in self.stack]

    def drop(self, count: int, recognised: Set[int]) -> None:
        """Cards that fell unrecognised are taken to be the oldest, which no longer show."""
        fallen = sorted(self.legal, key=lambda card: card.key not in recognised)[:count]
        fallen += [card for card in self.stack if card.illegal and card.key in recognised]
        self.stack = [card for card in self.stack if card not in fallen]
