"""The true tree as it looks from straight above, and what can be measured on it."""

from collections.abc import Mapping

import cv2
import numpy as np

from treeferee.datasets.art.baobab import Layout
from treeferee.datasets.art.paint import Array
from treeferee.datasets.simulator.baobab.take import axes, placed

TABLE, LID = -2, -1  # among the cards' numbers, in a map of what is on top
_PX, _SIDE = 40, 240  # pixels to a card, and across the map
_Y, _X = (np.mgrid[:_SIDE, :_SIDE] - _SIDE / 2) / _PX


class Survey:
    def __init__(
        self, layout: Layout, tin: Array, tin_size: tuple[float, float], poses: Mapping[int, Array]
    ) -> None:
        self.layout, self.tin, self.poses = layout, tin, dict(poses)
        on_lid = np.hypot(_X - tin[0], _Y - tin[1]) < tin_size[0] / 2
        self.top, self.heights = np.where(on_lid, LID, TABLE), on_lid * tin_size[1]
        self._faces = {card: self.face(pose) for card, pose in poses.items()}
        for card, pose in poses.items():
            heights = self.plane(pose)
            shows = self._faces[card] & (heights > self.heights)
            self.top[shows], self.heights[shows] = card, heights[shows]
        self._card_area = cv2.contourArea(layout.outline.astype(np.float32)) * _PX**2

    def face(self, pose: Array, part: Array | None = None) -> Array:
        """The mask of a card, or of a part of it."""
        points = placed(self.layout.outline if part is None else part, pose)[:, :2]
        pixels = (16 * (points * _PX + _SIDE / 2)).round().astype(np.int32)
        mask = cv2.fillPoly(np.zeros((_SIDE, _SIDE), np.uint8), [pixels], (1,), shift=4)
        return mask.view(bool) if part is None else mask.view(bool) & self.face(pose)

    @staticmethod
    def plane(pose: Array) -> Array:
        """The height of a card's plane, all over the map."""
        x, y, z = axes(pose)[2]
        return np.asarray(pose[2] - (x * (_X - pose[0]) + y * (_Y - pose[1])) / (z or 1e-6))

    def area(self, mask: Array) -> float:
        """In cards."""
        return int(np.count_nonzero(mask)) / self._card_area

    def ground_on_tree(self, pose: Array) -> float:
        """The share of a card's ground part that would lie over this tree."""
        ground = self.top[self.face(pose, self.layout.ground)]
        return int(np.count_nonzero(ground != TABLE)) / max(len(ground), 1)

    def neighbours(self, pose: Array) -> tuple[Array, Array]:
        """For each pixel of a further card, the card next below it and the card next above it."""
        face = self.face(pose)
        own, nearest = self.plane(pose)[face], np.full((2, np.count_nonzero(face)), TABLE)
        gaps = np.full(nearest.shape, np.inf)
        for card, other in self.poses.items():
            if (shared := self._faces[card][face]).any():
                rise = self.plane(other)[face] - own
                for side, gap in enumerate((-rise, rise)):
                    closer = shared & (gap > 0) & (gap < gaps[side])
                    nearest[side, closer], gaps[side, closer] = card, gap[closer]
        return nearest[0], nearest[1]

    def bee_showing(self, card: int) -> float:
        """The uncovered share of the bee that shows most on a bee card."""
        pose = self.poses[card]
        if axes(pose)[2, 2] < 0:
            return 0
        bees = (self.top[self.face(pose, bee)] for bee in self.layout.bees)
        return max(int(np.count_nonzero(bee == card)) / max(len(bee), 1) for bee in bees)

    def resting_plane(self, pose: Array) -> tuple[float, Array] | None:
        """The height at its middle and the slope with which a card would lie on top, if the tree
        is under its middle. That is the lowest plane that clears all beneath it."""
        under = self.face(pose) & (self.top != TABLE)
        points = np.c_[_X[under] - pose[0], _Y[under] - pose[1]]
        if len(points) < 9 or cv2.pointPolygonTest(_hull(points), (0, 0), False) <= 0:
            return None
        clearances = self.heights[under] - _SLOPES @ points.T
        best = int(clearances.max(1).argmin())
        return float(clearances[best].max()), _SLOPES[best]


_SLOPES = np.mgrid[-0.45:0.45:19j, -0.45:0.45:19j].reshape(2, -1).T


def _hull(points: Array) -> Array:
    return cv2.convexHull(points.astype(np.float32))
