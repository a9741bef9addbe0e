"""Finds the tin, and how large a card is beside it."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from treeferee.models import crops, runtime
from treeferee.models.crops import Array, Pyramid
from treeferee.vision.detect.finder import find_cards
from treeferee.vision.detection import Detection

LID_CARDS = (1.3, 2.8)  # the lid's width in cards, as the camera sees it
USUAL_LID_CARDS = 1.7  # assumed when no draw pile is in the picture
MIN_SCORE = 0.3
_SIDES_PX = (384, 544, 768)


@dataclass(frozen=True, eq=False)
class Setting:
    """The table before play, in the picture's own pixels."""

    centre: Array
    radius_px: float
    card_px: float
    piles: list[Detection]


def _rim(pyramid: Pyramid, centre: Array, radius: float) -> tuple[Array, float]:
    """Move a rough circle onto the outermost strong edge near it."""
    crop = pyramid.crop(centre + (crops.UNIT - 0.5) * 3 * radius, (150, 150))
    colours = cv2.GaussianBlur(crop.astype(np.float32), (0, 0), 0.8)
    radii, angles = np.arange(42, 59, 0.5), np.arange(64) * math.tau / 64
    rays = np.stack([np.cos(angles), np.sin(angles)], 1)[:, None] * radii[:, None]
    best = (0.0, np.zeros(2), 50.0)
    for shift in np.mgrid[-6:7, -6:7].reshape(2, -1).T:
        rings = cv2.remap(colours, (rays + shift + 74.5).astype(np.float32), None, cv2.INTER_LINEAR)
        edge = np.minimum(np.linalg.norm(np.gradient(rings, axis=1), axis=2), 25).mean(0)
        if edge.max() > best[0]:
            best = (edge.max(), shift, radii[np.flatnonzero(edge > 0.7 * edge.max())[-1]] - 0.5)
    return centre + best[1] * radius / 50, best[2] * radius / 50


def find_setting(picture: Array) -> Setting | None:
    pyramid, candidates = Pyramid(picture), []
    middle = np.divide(picture.shape[1::-1], 2)
    for side in _SIDES_PX:
        scale = side / max(picture.shape[:2])
        for box in runtime.networks().boxes(pyramid.scaled(scale), 0.15):
            if box.kind in (runtime.TIN, runtime.ROUND_CARD):
                candidates.append(
                    (box, box.corners.mean(0) / scale, sum(crops.sides(box.corners)) / 4 / scale)
                )
    if not candidates:
        return None
    cards = find_cards(pyramid)
    ranked = []
    for box, centre, radius in candidates:
        piles = [card for card in cards if math.dist(card.centre, centre) > radius]
        card_px = (
            float(np.median([card.size_px for card in piles]))
            if piles
            else 2 * radius / USUAL_LID_CARDS
        )
        # A lid of unknown design may pass for a round card, and then only its size tells.
        if LID_CARDS[0] < 2 * radius / card_px < LID_CARDS[1] and (
            piles or box.kind == runtime.TIN
        ):
            score = (
                box.score
                * (1 if box.kind == runtime.TIN else 0.7)
                * (1.1 - np.abs(centre / middle - 1).max())
            )
            ranked.append((score, centre, radius, card_px, piles))
    if not ranked or max(entry[0] for entry in ranked) < MIN_SCORE:
        return None
    _, centre, radius, card_px, piles = max(ranked, key=lambda entry: entry[0])
    return Setting(*_rim(pyramid, centre, radius), card_px, piles)
