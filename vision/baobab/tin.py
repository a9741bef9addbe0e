"""Finds the tin, and how large a card is beside it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from treeferee.models import crops, runtime
from treeferee.models.crops import Array, Pyramid
from treeferee.vision.detection import Detection
from treeferee.vision.geometry import scaling

LID_CARDS = (1.3, 2.8)  # the lid's width in cards, as the camera sees it
USUAL_LID_CARDS = 1.7  # assumed when no draw pile is in the picture
USUAL_RAISE = 1.12  # how much larger a card on the tree looks, if none lies on the table
CROWN_CARDS = 1.9  # from the tin's middle to that of the furthest card on it
HIDDEN_LID_CARDS = 1.4  # too small, so that no ground is taken to be over it that is not
MIN_SCORE = 0.3
OVAL = 1.08  # the ratio of a box's sides from which the camera's slant is the cause
_SIDES_PX = (384, 544, 768)


@dataclass(frozen=True, eq=False)
class Setting:
    """The table, in the picture's own pixels."""

    lid: Detection
    card_px: float
    piles: list[Detection]
    crown: list[Detection]  # the cards that the finder sees on the lid, or near it
    is_lid_seen: bool = True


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


def _parted(
    cards: Sequence[Detection], middle: Array, reach_px: float
) -> tuple[list[Detection], list[Detection]]:
    """The cards further than this from a point, and those nearer."""
    far = [card for card in cards if math.dist(card.centre, middle) > reach_px]
    return far, [card for card in cards if card not in far]


def _by_lid(pyramid: Pyramid, cards: Sequence[Detection]) -> Setting | None:
    """`cards` are all that the finder sees in the picture, which may include the lid."""
    ranked, size_wh = [], np.array(pyramid.picture.shape[1::-1])
    for scale in np.divide(_SIDES_PX, size_wh.max()).tolist():
        for box in runtime.networks().boxes(pyramid.scaled(scale), 0.15):
            lid = _rough_outline(box, scale)
            piles, crown = _parted(cards, lid.centre, lid.size_px)
            crown = [card for card in crown if card.size_px < 0.9 * lid.size_px]
            sizes = [card.size_px for card in piles] or [lid.size_px / USUAL_LID_CARDS]
            card_px = float(np.median(sizes))
            # A lid of unknown design may pass for a round card, and then only its size tells.
            trust = {runtime.TIN: 1, runtime.ROUND_CARD: 0.7 * bool(piles)}.get(box.kind, 0)
            if LID_CARDS[0] < lid.size_px / card_px < LID_CARDS[1]:
                central = 1.1 - np.abs(2 * lid.centre / size_wh - 1).max()
                ranked.append((box.score * trust * central, Setting(lid, card_px, piles, crown)))
    score, setting = max(ranked, key=lambda entry: entry[0], default=(0, None))
    if setting is None or score < MIN_SCORE:
        return None
    return replace(setting, lid=_on_rim(pyramid, setting.lid))


def lid_under(crown: Sequence[Detection], card_px: float) -> Detection:
    """A lid that is hidden. What holds a crown up is under its middle."""
    middle = np.mean([card.centre for card in crown], axis=0)
    corners = middle + (crops.UNIT - 0.5) * HIDDEN_LID_CARDS * card_px
    return Detection(corners.astype(np.float32), round=True)


def _by_crown(cards: Sequence[Detection], size_wh: Array) -> Setting | None:
    """With the lid hidden, the crown is the heap of cards nearest the middle of the picture."""
    if not cards:
        return None
    top = min(cards, key=lambda card: math.dist(card.centre, size_wh / 2) / card.confidence)
    piles, crown = _parted(cards, top.centre, (CROWN_CARDS + 0.5) * top.size_px)
    card_px = float(np.median([pile.size_px for pile in piles] or top.size_px / USUAL_RAISE))
    return Setting(lid_under(crown, card_px), card_px, piles, crown, is_lid_seen=False)


def settings(pyramid: Pyramid, cards: Sequence[Detection]) -> Iterator[Setting]:
    """What the table may be, the likelier first."""
    if setting := _by_lid(pyramid, cards):
        yield setting
    if setting := _by_crown(cards, np.array(pyramid.picture.shape[1::-1])):
        yield setting
