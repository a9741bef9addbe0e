"""One pass of the detector over a picture, at a scale that suits cards of some size."""

from dataclasses import dataclass

import cv2
import numpy as np

from treeferee.models import crops, detecting, runtime
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import geometry
from treeferee.vision.detect import own_model
from treeferee.vision.detection import Detection

MIN_SCORE = 0.15  # a box with less is not worth the time that judging it takes
MAX_ENLARGEMENT = 1.6
KNOWN_WIDTHS_PX = (20, 120)  # the detector has been shown no card outside these


@dataclass(frozen=True, eq=False)
class Pass:
    scale: float
    cards: list[Detection]  # in the picture's own pixels, with the detector's scores, best first
    arms: Array  # the share of each of the detector's cells that an arm covers
    to_cells: Array  # the homography from the picture's pixels

    def carried(self, homography: Array) -> "Pass":
        """The same in another picture's pixels."""
        cards = [card.carried(homography) for card in self.cards]
        return Pass(self.scale, cards, self.arms, self.to_cells @ np.linalg.inv(homography))

    def arm_mask(self, to_picture: Array, shape: tuple[int, ...]) -> Array:
        """Where an arm is likelier than not, in pixels that a homography takes to the picture's."""
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        shares = cv2.warpPerspective(
            self.arms, self.to_cells @ to_picture, shape[::-1], None, flags
        )
        return np.asarray(shares > 0.5)

    def under_arm(self, card: Detection) -> float:
        """The share of a card's place."""
        spots = card.centre + np.array([[0], [0.4], [0.8]])[..., None] * (
            card.corners - card.centre
        )
        x, y = crops.mapped(spots.reshape(-1, 2), self.to_cells).T[:, None]
        shares = cv2.remap(self.arms, x, y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        return float(shares.mean())


def pass_over(pyramid: Pyramid, scale: float, *, roughly: bool = False) -> Pass:
    """`roughly` resizes more quickly, for video."""
    picture = pyramid.scaled(scale, roughly=roughly)
    scales = np.divide(picture.shape[1::-1], pyramid.picture.shape[1::-1])
    own = own_model.in_use()
    finds, arms = detecting.finds_in(picture, MIN_SCORE, own.finds(picture) if own else ())
    (narrowest, widest), back = KNOWN_WIDTHS_PX, geometry.scaling(1 / scales)
    cards = [
        Detection(
            crops.mapped(find.corners, back),
            find.kind == runtime.ROUND_CARD,
            find.score,
            find.visible,
            find.held,
            find.design,
        )
        for find in finds
        if find.kind != runtime.TIN
        and narrowest < crops.sides(find.corners)[0] < widest
        and cv2.isContourConvex(find.corners)
    ]
    return Pass(scale, cards, arms, geometry.scaling(scales / detecting.STRIDE))
