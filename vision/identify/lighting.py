"""Predicts how a reference would look under the light that falls on a card."""

import cv2
import numpy as np

from treeferee.models.crops import Array
from treeferee.vision.identify.appearance import blurred, shrunk

CONTRAST = (0.3, 2.0)  # how far glare and exposure may scale a whole card's contrast
LOCAL_CONTRAST = (0.4, 1.4)  # and a part's, on top of that
SATURATION = (0.6, 1.6)  # bounded, or a red mark could be bleached into a grey one
SOFTENING = (-0.6, 1.5)  # from sharpening to blurring, as a share of a 1.2 px blur
_CELL_PX, _REACH_CELLS = (
    8,
    2.2,
)  # light changes over a fifth of a card or more; print changes faster


def smooth(picture: Array) -> Array:
    """A picture's slow changes, which may be light and not print."""
    cells = blurred(shrunk(picture, _CELL_PX), _REACH_CELLS)
    return cv2.resize(cells, picture.shape[1::-1], interpolation=cv2.INTER_LINEAR)


def _gain(source: Array, target: Array, limits: tuple[float, float]) -> np.float32:
    source = source.ravel()
    return np.float32(np.clip(source @ target.ravel() / (source @ source + 1e-6), *limits))


def relit(reference: Array, card: Array) -> Array:
    """Both are `Face.fine` pictures, lined up."""
    grey, *colours = cv2.split(reference)
    seen, *seen_colours = cv2.split(card)
    shading = smooth(seen)
    detail, seen_detail = grey - smooth(grey), seen - shading
    overall = _gain(detail, seen_detail, CONTRAST)
    softer = blurred(detail, 1.2) - detail
    detail = detail + softer * _gain(softer * overall, seen_detail - detail * overall, SOFTENING)
    energy = detail * detail
    doubt = np.float32(0.3 * energy.mean() + 1e-6)
    local = (smooth(detail * seen_detail) + overall * doubt) / (smooth(energy) + doubt)
    contrast = local.clip(overall * LOCAL_CONTRAST[0], overall * LOCAL_CONTRAST[1])
    tints = np.array([(colour - colour.mean()) * contrast for colour in colours])
    tints *= _gain(tints, np.array(seen_colours), SATURATION)
    # Only a tint over the whole card is the lamp's doing; a patch of colour is print.
    relit_colours = [
        tint + (target - tint).mean() for tint, target in zip(tints, seen_colours, strict=True)
    ]
    return np.asarray(cv2.merge([shading + detail * contrast, *relit_colours]))
