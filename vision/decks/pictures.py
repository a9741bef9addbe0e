"""Cuts a reference picture out of a photo, and opens one again."""

import io

import cv2
import numpy as np
from PIL import Image

from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid
from treeferee.vision.decks.deck import MARGIN, DeckError, Reference
from treeferee.vision.detection import Detection

CARD_PX = (96, 256)  # the short side is kept as photographed, within these limits
MAX_SIDE_PX = 2048
MAX_ASPECT = 4
WITH_MARGIN = (-MARGIN, -MARGIN, 1 + MARGIN, 1 + MARGIN)


def cut(pyramid: Pyramid, card: Detection) -> bytes:
    """A JPEG of the card, rectified, with its margin."""
    width, height = crops.sides(card.corners)
    short = float(np.clip(min(width, height), *CARD_PX)) * (1 + 2 * MARGIN)
    aspect = 1 if card.round else min(max(width, height) / min(width, height), MAX_ASPECT)
    size = (round(short), round(short * aspect))
    picture = pyramid.crop(card.corners, size if width <= height else size[::-1], WITH_MARGIN)
    full_colour = [cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 95, *full_colour])[1].tobytes()


def opened(reference: Reference) -> tuple[Pyramid, Array]:
    """A reference's picture, and the card's corners in it."""
    try:
        with Image.open(io.BytesIO(reference.jpeg), formats=["JPEG"]) as image:
            if not 16 <= min(image.size) <= max(image.size) <= MAX_SIDE_PX:
                raise OSError(f"it is {image.width} by {image.height} pixels")
            picture = cv2.cvtColor(np.asarray(image.convert("RGB")), cv2.COLOR_RGB2BGR)
    except (OSError, Image.DecompressionBombError) as error:
        raise DeckError(
            "one of the deck's pictures cannot be read",
            "use another copy of the deck, or teach that card again",
            detail=f"{reference.label}: {error}",
        ) from None
    corners = (crops.UNIT + MARGIN) / (1 + 2 * MARGIN) * picture.shape[1::-1] - 0.5
    return Pyramid(picture), corners.astype(np.float32)


def face(reference: Reference, width_px: int, window: crops.Window = crops.WHOLE) -> Array:
    """The card alone, at a given width and in its own proportions."""
    pyramid, corners = opened(reference)
    width, height = crops.sides(corners)
    return pyramid.crop(corners, (width_px, round(width_px * height / width)), window)
