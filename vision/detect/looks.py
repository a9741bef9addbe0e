"""What a card looks like in one frame, kept small so that it can be known again."""

import contextlib
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from treeferee.models import crops, runtime
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import masks

SIDE_PX = 48
RIM_PX = 4  # is left out of a comparison, since it shows whatever the card lies on
HALF_PX = SIDE_PX // 2 - RIM_PX
_ALIGNING = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 1e-3)


def _unit(values: Array) -> Array:
    centred = values.ravel() - values.mean()
    return np.asarray(centred / (np.linalg.norm(centred) + 1e-6))


def _beyond_a_pixel(first: Array, second: Array) -> Array:
    """The difference that a slight shift cannot explain, gathered into patches."""
    near = np.ones((3, 3), np.uint8)
    gaps = [
        np.maximum(a - cv2.dilate(b, near), cv2.erode(b, near) - a).clip(0)
        for a, b in ((first, second), (second, first))
    ]
    return np.asarray(cv2.blur((gaps[0] + gaps[1]).mean(2), (4, 4)))


@dataclass(frozen=True, eq=False)
class Look:
    face: Array  # BGR, rectified to a square

    @classmethod
    def at(cls, pyramid: Pyramid, corners: Array) -> "Look":
        return cls(pyramid.crop(corners, (SIDE_PX, SIDE_PX)))

    @classmethod
    def of_face(cls, face: Array) -> "Look":
        """From a larger rectified picture."""
        return cls(cv2.resize(face, (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_AREA))

    @classmethod
    def in_picture(cls, picture: Array, corners: Array) -> "Look":
        """Only the card's surroundings are reduced, which matters in a large frame."""
        window = masks.window_over(corners, picture.shape, 2)
        return cls.at(Pyramid(picture[window]), corners - masks.corner_of(window))

    @cached_property
    def _logs(self) -> Array:
        """In logs, a change of light only adds a constant to each colour."""
        face = self.face.copy()
        blank = cv2.inRange(face, crops.OUTSIDE, crops.OUTSIDE)  # of the picture
        if blank.any():
            is_outside = cv2.dilate(cv2.erode(blank, np.ones((2, 2))), np.ones((4, 4))) > 0
            face[is_outside] = np.median(face, (0, 1))
        return np.log(cv2.GaussianBlur(face, (0, 0), 0.8).astype(np.float32) + 24)

    @cached_property
    def _rough_turns(self) -> Array:
        rough = cv2.resize(self._logs[3:-3, 3:-3], (10, 10), interpolation=cv2.INTER_AREA)
        rough = rough - 0.7 * rough.mean((0, 1))
        return np.array([_unit(np.rot90(rough, turns)) for turns in range(4)])

    @cached_property
    def _embedding(self) -> Array:
        return runtime.networks().embed(cv2.resize(self.face, crops.EMBEDDER_WH))

    def rough_likeness(self, other: "Look") -> float:
        """A correlation, quick enough for every pair in every frame."""
        return float((other._rough_turns @ self._rough_turns[0]).max())

    def change_from(self, earlier: "Look", *, in_colour: bool = False) -> float:
        """For two looks at the very same pixels: how much has changed, but for the light. In
        colour, a lamp of another tint is a change too."""
        change = (self._logs - earlier._logs)[RIM_PX:-RIM_PX, RIM_PX:-RIM_PX]
        change = change if in_colour else change.mean(2)
        return float(cv2.blur(np.abs(change - change.mean()), (6, 6)).max())

    def _laid_over(self, other: "Look") -> tuple["Look", Array]:
        """Another look turned as this one is, and its logs lined up with this one's."""
        best: tuple[float, Look, Array] = (-2, other, other._logs)
        grey = self._logs.mean(2)
        for turns in np.argsort(-(other._rough_turns @ self._rough_turns[0]))[:2].tolist():
            turned = Look(np.rot90(other.face, turns).copy())
            warp: Array = np.eye(2, 3, dtype=np.float32)
            with contextlib.suppress(cv2.error):  # unlike faces cannot be lined up
                warp = cv2.findTransformECC(
                    grey, turned._logs.mean(2), warp.copy(), cv2.MOTION_AFFINE, _ALIGNING
                )[1]
            flags, size = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, (SIDE_PX, SIDE_PX)
            logs = cv2.warpAffine(turned._logs, warp, size, None, flags, cv2.BORDER_REPLICATE)
            fit = float(_unit(grey) @ _unit(logs.mean(2)))
            best = max(best, (fit, turned, logs), key=lambda option: option[0])
        return best[1:]

    def differences(self, other: "Look") -> list[float]:
        """Several measures of how unlike two looks are, since none tells alone."""
        turned, logs = self._laid_over(other)
        inner = np.s_[RIM_PX:-RIM_PX, RIM_PX:-RIM_PX]
        ours, theirs = (
            (one - cv2.GaussianBlur(one, (0, 0), 5))[inner] for one in (self._logs, logs)
        )
        patterns = ours.std() + 0.01, theirs.std() + 0.01
        gaps = _beyond_a_pixel(ours, theirs)
        # A fingertip or a misplaced edge spoils one side, and another design spoils more.
        halves = (gaps[:HALF_PX], gaps[HALF_PX:], gaps[:, :HALF_PX], gaps[:, HALF_PX:])
        worst = np.sort([half.max() for half in halves])
        sizes = (*np.percentile(gaps, (60, 90)), worst[0], worst[-1], gaps[8:-8, 8:-8].max())
        tint = (self._logs - logs)[inner].mean((0, 1))
        return [
            float(_unit(ours) @ _unit(theirs)),
            *np.log(np.add(sizes, 0.005)).tolist(),
            abs(float(np.log(patterns[0] / patterns[1]))),
            float(np.log(max(patterns))),
            float(np.ptp(tint)),
            self.rough_likeness(other),
            float(self._embedding @ turned._embedding),
        ]
