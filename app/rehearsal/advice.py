"""Says in plain words what is wrong with the camera's view. It never says what a card is."""

from dataclasses import dataclass

import cv2
import numpy as np

from treeferee.game.phrases import phrase
from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid
from treeferee.vision.detect.photos import find_cards
from treeferee.vision.detection import Detection

DARK = 70  # the grey level that the brightest five-hundredth of the picture should reach
BURNT, GLARE = 250, 0.004  # the level at which nothing is left, and the share allowed to be so
SMALL_PX = 70  # a card's width, below which corner numerals and leaves start to go
SOFT = 0.9  # the share of their slope that cards' edges keep under a small blur, if already blurred


@dataclass(frozen=True)
class Advice:
    cards: int
    card_px: int | None
    problems: dict[str, str]  # by a short name, with the remedy


def _softness(pyramid: Pyramid, card: Detection) -> float:
    face = pyramid.crop(card.corners, (80, 100), (-0.1, -0.1, 1.1, 1.1)).astype(np.float32)
    sharp, soft = (
        np.percentile(np.hypot(cv2.Sobel(p, -1, 1, 0), cv2.Sobel(p, -1, 0, 1)).max(2), 99)
        for p in (face, cv2.GaussianBlur(face, (0, 0), 1))
    )
    return float(soft / (sharp + 1e-6))


def advise(picture: Array) -> Advice:
    pyramid = Pyramid(picture)
    small, cards = pyramid.scaled(min(1, 640 / picture.shape[1])), find_cards(pyramid)
    burnt = cv2.erode((small.min(2) >= BURNT).astype(np.uint8), np.ones((9, 9)))
    width = round(float(np.median([crops.sides(c.corners)[0] for c in cards]))) if cards else None
    size = picture.shape[1::-1]
    cut_off = [
        c for c in cards if max(-c.outline.min(), (c.outline - size).max()) > 0.05 * c.size_px
    ]
    found = {
        "dark": (
            np.percentile(small.max(2), 99.8) < DARK,
            phrase("Too dark. Switch on more light."),
        ),
        "glare": (
            burnt.mean() > GLARE,
            phrase("There is glare. Move the lamp to one side, or shade it."),
        ),
        "empty": (not cards, phrase("No cards in view. Lay a few on the table.")),
        "small": (width and width < SMALL_PX, phrase("The cards are too small. Lower the camera.")),
        "edge": (
            cut_off,
            phrase("Some cards are out of frame. Move them in, or raise the camera."),
        ),
        "blur": (
            cards and np.median([_softness(pyramid, card) for card in cards[:9]]) > SOFT,
            phrase("The picture is blurred. Wipe the lens, and focus it if it has a ring."),
        ),
    }
    return Advice(len(cards), width, {name: text for name, (is_so, text) in found.items() if is_so})
