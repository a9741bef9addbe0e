"""A picture's brightness and colours in logs, to which a change of light only adds."""

import cv2
import numpy as np

from treeferee.models.crops import Array

# Each channel gets a share of the others before its logarithm is taken. Without that, the empty
# green and blue of a red cloth would turn noise into large changes of colour.
_DILUTED = (0.79 * np.eye(3) + 0.07).astype(np.float32)
_LOG = np.log(np.arange(256, dtype=np.float32) + 12)
_OPPONENT = np.array([[0.2, 0.5, 0.3], [0, 1, -1], [-0.6, 0.3, 0.3]], np.float32)


def tones(picture: Array) -> Array:
    """Brightness, green against red, and yellow against blue."""
    return cv2.transform(cv2.LUT(cv2.transform(picture, _DILUTED), _LOG), _OPPONENT)


def colours(picture: Array) -> Array:
    return tones(picture)[..., 1:].copy()
