"""Has the crown network compare each view of the tree with the last clear one.

The result is a `Change`, with maps of the cards that have landed, gone or dropped. A view is clear
if the cards have come to rest and no arm hides the move. Only a clear one is judged.
"""

from dataclasses import replace

import cv2
import numpy as np

from treeferee.models import crops, crown_maps
from treeferee.models.crops import Array
from treeferee.models.crown_maps import CrownMaps
from treeferee.vision import masks
from treeferee.vision.baobab import pushes
from treeferee.vision.baobab.change import (
    CHANGED,
    FURTHEST_CARDS,
    HEAP,
    NARROW_CROWN,
    ONE_PILE,
    OVER_THE_LID,
    TIN,
    Change,
    cards_in,
    in_hand_by,
    near,
)
from treeferee.vision.baobab.news import TreeView
from treeferee.vision.baobab.pushes import Push
from treeferee.vision.baobab.tin import ARENA_PX, holds_a_card_or_lid
from treeferee.vision.detect.sightings import pass_round
from treeferee.vision.masks import CARD_PX
from treeferee.vision.motion import camera

ON_THE_MOVE = 0.2  # of a card: with more of the new ones moving, a view is not clear
WORTH_A_PASS = 0.4  # of a card, in a map that adds up to cards


def _is_settled(maps: CrownMaps, moving: Array, in_hand: Array) -> bool:
    """A card may still be in the air at the edge of a crown whose heart is still. If all of that
    moves, it is the camera that does."""
    falling = moving & near(TIN, FURTHEST_CARDS) & ~in_hand
    cards = cards_in(moving & (maps.new > 0.5))
    cards += float(maps.dropped[falling].sum() * maps.verdict.at_least[0])
    return cards < ON_THE_MOVE or masks.share(moving, near(TIN, OVER_THE_LID)) > 0.5


def _has_vanished(maps: CrownMaps, picture: Array) -> bool:
    is_in_hand = maps.arm[near(TIN, ONE_PILE)].mean() > 0.5
    if is_in_hand or maps.gone.sum() < HEAP * max(maps.dropped.sum(), 1):
        return False
    return not holds_a_card_or_lid(masks.resized(near(TIN, NARROW_CROWN), picture.shape), picture)


def _tree_in(change: Change) -> Array:
    return (change.crown & (change.maps.tree > 0.5)) | near(TIN, ONE_PILE)


class Comparer:
    def __init__(self, first: Change) -> None:
        self._since_s, self._before = first.time_s, first.after
        self._tree = _tree_in(first)  # its cells in that picture

    @staticmethod
    def first_view(time_s: float, picture: Array) -> Change:
        maps = crown_maps.maps_of(picture, picture)
        return Change(time_s, time_s, picture, maps, maps.arm > 0.5)

    def _change(self, time_s: float, before: Array, view: TreeView) -> Change:
        after, maps = view.picture, crown_maps.maps_of(before, view.picture)
        in_hand = in_hand_by(maps)
        hidden = masks.grown(in_hand, 1) | (view.moving & (maps.tree < 0.5))
        has_fallen = max(maps.dropped.sum(), maps.gone.sum()) > WORTH_A_PASS
        boxes = pass_round(after, crops.UNIT * ARENA_PX, CARD_PX, 0).cards if has_fallen else []
        facts = _is_settled(maps, view.moving, in_hand), _has_vanished(maps, after)
        return Change(self._since_s, time_s, after, maps, hidden, tuple(boxes), *facts)

    def _push(self, before: Array, change: Change) -> Push | None:
        """It is looked for only if most of the tree is not as it was."""
        has_shifted = np.linalg.norm(change.maps.flow, axis=-1) > pushes.NOTICED_PX
        stirred = (has_shifted | (change.maps.changed > CHANGED)) & ~change.in_hand
        if not (change.is_covered or masks.share(stirred, self._tree) > 0.5):
            return None
        tree = masks.resized(self._tree, before.shape)
        if push := pushes.by_pattern(before, tree, change.after):
            return push
        return pushes.by_outline(tree, change.after) if change.is_covered else None

    def compare(self, time_s: float, view: TreeView) -> Change:
        """A clear view becomes the one that later ones are compared with. After a push, this and
        all later ones are in an arena that has the tin at its middle again."""
        before = self._before
        if view.has_swayed and (rest := camera.residual_movement(before, view.picture)) is not None:
            before = cv2.warpPerspective(
                before, rest, (ARENA_PX, ARENA_PX), borderMode=cv2.BORDER_REPLICATE
            )
        change = self._change(time_s, before, view)
        if push := self._push(before, change):
            before = push.had_it_stood_there(before, masks.resized(self._tree, before.shape))
            self._before, self._tree = before, pushes.warped_mask(self._tree, push.of_the_tree)
            picture = pushes.warped(view.picture, push.of_the_table)
            view = replace(
                view, picture=picture, moving=pushes.warped_mask(view.moving, push.of_the_table)
            )
            change = replace(self._change(time_s, before, view), push=push)
        if change.is_clear:
            after, beside = change.after, change.hidden & (change.maps.tree < 0.5)
            kept = masks.resized(beside, after.shape).view(np.uint8)
            self._since_s, self._tree = time_s, _tree_in(change)
            self._before = cv2.copyTo(crown_maps.relit(before, after), kept, after.copy())
        return change
