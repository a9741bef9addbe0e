"""The colours and marks in which a tracker's beliefs are drawn."""

import cv2
import numpy as np

from treeferee import drawing
from treeferee.drawing import Rgb
from treeferee.models.crops import Array

LINE_PX = 20
MOVING, READY, ARM = (70, 120, 255), (40, 205, 110), (255, 40, 40)
DETECTION, TRACK, RIVAL = (0, 230, 255), drawing.WHITE, drawing.AMBER


def write(picture: Array, point: Array | tuple[int, int], text: str, colour: Rgb) -> None:
    font, scale = cv2.FONT_HERSHEY_SIMPLEX, LINE_PX / 40
    (width, height), below = cv2.getTextSize(text, font, scale, 1)
    furthest = np.subtract(picture.shape[1::-1], (width + 2, below))
    left, bottom = np.clip(point, (2, height + 2), furthest).astype(int)
    picture[bottom - height - 2 : bottom + below, max(left - 2, 0) : left + width + 2] //= 3
    cv2.putText(picture, text, (left, bottom), font, scale, colour[::-1], 1, cv2.LINE_AA)


def outline(picture: Array, points: Array, colour: Rgb) -> None:
    cv2.polylines(picture, [points.round().astype(np.int32)], True, colour[::-1], 1, cv2.LINE_AA)


def tint(picture: Array, mask: Array, to_picture: Array, colour: Rgb) -> None:
    if mask.any():
        where = cv2.warpPerspective(mask.astype(np.uint8), to_picture, picture.shape[1::-1]) > 0
        picture[where] = 0.65 * picture[where] + 0.35 * np.array(colour[::-1])
