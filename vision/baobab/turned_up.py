"""Names a card as it is turned up, for players who want its rule. No call depends on it."""

import math
from dataclasses import dataclass

import numpy as np

from treeferee.models import crops
from treeferee.vision import masks
from treeferee.vision.baobab.account import Account
from treeferee.vision.baobab.news import SeenCard
from treeferee.vision.baobab.watcher import COARSER, EDGE, HELD_SIZES, MOVED, TreeWatcher
from treeferee.vision.decks.deck import BACK
from treeferee.vision.detect.sightings import pass_round

PLAIN, LEAD = 2.5, 2.0  # the embedder's vote for a card on the move, and over any other label's


@dataclass(frozen=True)
class InHand:
    label: str
    origin: tuple[float, float] | None  # of the arm that holds it


class TurnedUp:
    """Cards that are being gathered show their faces too, so one counts only after a draw."""

    def __init__(self, watcher: TreeWatcher, account: Account) -> None:
        self._watcher, self._account = watcher, account
        self._labels = np.array([one.label for one in account.tree.catalogue.references])
        self._has_drawn = False
        self.card: InHand | None = None

    def _on_the_move(self) -> list[SeenCard]:
        watcher, setting = self._watcher, self._watcher.setting
        activity, seen = watcher.activity, []
        changed = activity.busy & masks.closed(activity.foreground, 5)
        for patch in masks.patches(masks.opened(changed, watcher.gate.card_px / 2)):
            corners = crops.mapped(np.argwhere(patch)[:, ::-1], np.linalg.inv(watcher.to_small))
            for box in pass_round(watcher.picture, corners, COARSER * setting.card_px, 0.3).cards:
                has_moved = masks.share(changed, watcher.small_mask([box])) > MOVED
                if has_moved and HELD_SIZES[0] < box.size_px / setting.card_px < HELD_SIZES[1]:
                    seen.append(watcher.seen(box, -math.inf))
        return seen

    def _label_of(self, seen: SeenCard) -> str | None:
        label = str(self._labels[seen.votes.argmax()])
        best, second = seen.votes.max(), seen.votes[self._labels != label].max()
        return label if label != BACK and best > max(PLAIN, second + LEAD) else None

    def _is_in_hand(self, seen: SeenCard, label: str) -> bool:
        """A card of the tree looks held too, when a hand passes over it."""
        tree, is_held = self._account.tree, seen.card.held > 0.5
        if self._watcher.setting.distance(seen.card) < EDGE:
            return is_held and label not in map(tree.label_of, tree.cards)
        is_owed = label in self._account.debts.expected(seen.time_s)
        return not is_owed and (is_held or not self._account.table.is_on_a_penalty_pile(seen.card))

    def follow(self) -> None:
        watcher, table = self._watcher, self._account.table
        reached = (watcher.setting.piles[index] for index in watcher.news.reached)
        self._has_drawn |= any(pile in table.draw_piles for pile in reached)
        if not self._has_drawn or watcher.activity.moving is None:
            return
        for seen in self._on_the_move():
            label, known = self._label_of(seen), self.card and self.card.label
            if label and label != known and self._is_in_hand(seen, label):
                self.card, self._has_drawn = InHand(label, seen.origin), False
                return
