"""Finds the tree again after it has been pushed or turned, so that the arena can follow it."""

from dataclasses import dataclass

import cv2
import numpy as np

from treeferee.models import crops, crown_maps
from treeferee.models.crops import Array
from treeferee.vision import geometry, masks
from treeferee.vision.baobab.tin import ARENA_PX, SMALLEST_TREE, holds_a_card_or_lid
from treeferee.vision.motion import camera

NOTICED_PX = 9  # the crown network allows for a smaller movement by itself
AGREEMENT_PX = 2  # between a spot of the tree's pattern and the movement of all
FURTHEST_PX = 1.5 * masks.CARD_PX  # from its old place, that its pattern is looked for
MARGIN_PX = masks.CARD_PX / 4
LEFT_BEHIND = 0.1  # of the tree may look unmoved by chance


def warped(picture: Array, movement: Array) -> Array:
    """Of the arena, at any scale."""
    to_picture = geometry.scaling(len(picture) / ARENA_PX)
    matrix = to_picture @ movement @ np.linalg.inv(to_picture)
    return cv2.warpAffine(
        picture, matrix[:2], picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE
    )


def warped_mask(mask: Array, movement: Array) -> Array:
    return warped(mask.astype(np.float32), movement) > 0.5


@dataclass(frozen=True, eq=False)
class Push:
    movement: Array  # of the tree, as a homography of the arena as it was
    middle: Array  # where the tin is now, in that arena

    @property
    def of_the_table(self) -> Array:
        """The homography to the new arena, for what has stayed where it was."""
        return geometry.scaling(1, self.middle - ARENA_PX / 2)

    @property
    def of_the_tree(self) -> Array:
        return np.asarray(self.of_the_table @ self.movement)

    def had_it_stood_there(self, before: Array, tree: Array) -> Array:
        """An earlier picture in the new arena. The table round the tree goes along with it, and
        so fills the place that it has left. `tree` is its mask in that picture."""
        places = warped_mask(tree, self.of_the_tree) | warped_mask(tree, self.of_the_table)
        own = masks.grown(places, MARGIN_PX).view(np.uint8)
        return cv2.copyTo(warped(before, self.of_the_tree), own, warped(before, self.of_the_table))


def _spots(picture: Array, where: Array) -> tuple[Array, Array]:
    """Their places and their descriptions."""
    window = masks.window_round(where, 0)
    spots, looks = cv2.SIFT.create(contrastThreshold=0.01).detectAndCompute(
        picture[window], where[window].view(np.uint8)
    )
    return np.reshape(cv2.KeyPoint.convert(spots), (-1, 2)) + masks.corner_of(window), looks


def _movement(before: Array, tree: Array, after: Array) -> Array | None:
    """The one on which most spots of the tree agree, if that is worth noticing."""
    old, old_looks = _spots(before, tree)
    new, new_looks = _spots(after, masks.grown(tree, FURTHEST_PX))
    matcher = cv2.BFMatcher.create(crossCheck=True)
    pairs = matcher.match(old_looks, new_looks) if len(old) and len(new) else ()
    source, target = old[[one.queryIdx for one in pairs]], new[[one.trainIdx for one in pairs]]
    if (found := camera.rigid_movement(source, target, AGREEMENT_PX)) is None:
        return None
    travel_px = np.linalg.norm(crops.mapped(old, found[0]) - old, axis=1).mean()
    return found[0] if travel_px > NOTICED_PX else None


def by_pattern(before: Array, tree: Array, after: Array) -> Push | None:
    """For a crown that has kept together. A new card may be the twin of an old one, so most of
    the tree must have moved, and next to nothing of it have stayed."""
    if (movement := _movement(before, tree, after)) is None:
        return None
    moved, stayed = (
        masks.resized(crown_maps.is_alike(before, picture), tree.shape)
        for picture in (warped(after, np.linalg.inv(movement)), after)
    )
    if masks.share(moved, tree) < 0.5 or masks.share(stayed & ~moved, tree) > LEFT_BEHIND:
        return None
    return Push(movement, crops.mapped([(ARENA_PX / 2,) * 2], movement)[0])


def by_outline(tree: Array, after: Array) -> Push | None:
    """For a tree that is not at the middle any more, and may have lost its crown on the way."""
    maps = crown_maps.maps_of(after, after)
    stands, arms = (masks.resized(shares > 0.5, tree.shape) for shares in (maps.tree, maps.arm))
    now = max(masks.patches(stands), key=masks.cards_of, default=stands)
    if masks.cards_of(now) < SMALLEST_TREE or (masks.grown(now, MARGIN_PX) & arms).any():
        return None
    old, middle = (np.argwhere(mask).mean(0)[::-1] for mask in (tree, now))
    if np.linalg.norm(middle - ARENA_PX / 2) < NOTICED_PX or not holds_a_card_or_lid(now, after):
        return None
    return Push(geometry.scaling(1, old - middle), middle)
