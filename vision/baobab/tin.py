"""Finds the tin, and how large a card is beside it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from treeferee.models import crops, runtime
from treeferee.models.crops import Pyramid
from treeferee.vision.detection import Detection
from treeferee.vision.geometry import scaling

LID_CARDS = (1.3, 2.8)  # the lid's width in cards, as the camera sees it
USUAL_LID_CARDS = 1.7  # assumed when no draw pile is in the picture
MIN_SCORE = 0.3
OVAL = 1.08  # the ratio of a box's sides from which the camera's slant is the cause
_SIDES_PX = (384, 544, 768)


@dataclass(frozen=True, eq=False)
class Setting:
    """The table before play, in the picture's own pixels."""

    lid: Detection
    card_px: float
    piles: list[Detection]


def _on_rim(pyramid: Pyramid, rough: Detection) -> Detection:
    """Move a rough outline onto the outermost strong edge near it. At a slant it is an ellipse."""
    crop = pyramid.crop(rough.corners, (150, 150), (-0.25, -0.25, 1.25, 1.25))
    colours = cv2.GaussianBlur(crop.astype(np.float32), (0, 0), 0.8)
    radii, angles = np.arange(42, 59, 0.5), np.arange(64) * math.tau / 64
    rays = np.stack([np.cos(angles), np.sin(angles)], 1)[:, None] * radii[:, None]
    best = (0.0, np.zeros(2), 50.0)
    for shift in np.mgrid[-6:7, -6:7].reshape(2, -1).T:
        rings = cv2.remap(colours, (rays + shift + 74.5).astype(np.float32), None, cv2.INTER_LINEAR)
        edge = np.minimum(np.linalg.norm(np.gradient(rings, axis=1), axis=2), 25).mean(0)
        if edge.max() > best[0]:
            best = (edge.max(), shift, radii[np.flatnonzero(edge > 0.7 * edge.max())[-1]] - 0.5)
    frame = 0.5 + best[1] / 100 + (crops.UNIT - 0.5) * best[2] / 50
    return Detection(crops.mapped(frame, crops.card_to_picture(rough.corners)), round=True)


def _rough_outline(box: runtime.Box, scale: float) -> Detection:
    """A box that is nearly square is of a circle, and its own proportions are noise."""
    width, height = crops.sides(box.corners)
    corners = box.corners
    if height < OVAL * width:
        corners = corners.mean(0) + (crops.UNIT - 0.5) * np.float32((width + height) / 2)
    return Detection(corners, round=True).carried(scaling(1 / scale))


def find_setting(pyramid: Pyramid, cards: Sequence[Detection]) -> Setting | None:
    """`cards` are all that the finder sees in the picture, which may include the lid."""
    ranked, size_wh = [], np.array(pyramid.picture.shape[1::-1])
    for scale in np.divide(_SIDES_PX, size_wh.max()).tolist():
        for box in runtime.networks().boxes(pyramid.scaled(scale), 0.15):
            lid = _rough_outline(box, scale)
            piles = [card for card in cards if math.dist(card.centre, lid.centre) > lid.size_px / 2]
            sizes = [card.size_px for card in piles] or [lid.size_px / USUAL_LID_CARDS]
            card_px = float(np.median(sizes))
            # A lid of unknown design may pass for a round card, and then only its size tells.
            trust = {runtime.TIN: 1, runtime.ROUND_CARD: 0.7 * bool(piles)}.get(box.kind, 0)
            if LID_CARDS[0] < lid.size_px / card_px < LID_CARDS[1]:
                central = 1.1 - np.abs(2 * lid.centre / size_wh - 1).max()
                ranked.append((box.score * trust * central, Setting(lid, card_px, piles)))
    score, setting = max(ranked, key=lambda entry: entry[0], default=(0, None))
    if setting is None or score < MIN_SCORE:
        return None
    return replace(setting, lid=_on_rim(pyramid, setting.lid))
