"""Keeps the table as it was last seen at rest, and cuts views of a frame to compare with it.

The table's pixels are those of the first frame. A view is a window on the table at the working
scale, with the camera's movement and any change of light taken out.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.vision import masks, texture
from treeferee.vision.detection import Detection
from treeferee.vision.geometry import scaling
from treeferee.vision.masks import CARD_PX, Window
from treeferee.vision.motion import camera, light
from treeferee.vision.texture import Noise, Texture

NEW_LIGHT = 1.5  # with the exposure changed by this factor, the memory is relit instead
_LIGHT_CELLS_WH = (48, 32)


@dataclass(frozen=True, eq=False)
class View:
    window: Window  # of the background
    from_table: Array  # the homography from the table's pixels to this view's
    picture: Array
    texture: Texture
    noise: Noise
    changed: Array

    @property
    def shape(self) -> tuple[int, ...]:
        return self.picture.shape[:2]

    def unlike(self, picture: Array) -> Array:
        """Where it differs from another picture of the same window."""
        return texture.differing(texture.texture(picture), self.texture, self.noise)

    def mask(self, outline: Array) -> Array:
        """What lies within an outline that is given in the table's pixels."""
        return masks.filled(self.shape, crops.mapped(outline, self.from_table)).view(bool)


def _sampled(picture: Array, from_sample: Array, size_wh: tuple[int, ...]) -> Array:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(picture, from_sample, size_wh, None, flags, cv2.BORDER_REPLICATE)


def _cells(picture: Array, to_picture: Array, table_wh: Array) -> Array:
    """The mean colour of each cell of a grid over the table, (n, 3)."""
    size = tuple(3 * side for side in _LIGHT_CELLS_WH)
    samples = _sampled(picture, to_picture @ scaling(table_wh / size), size)
    return cv2.resize(samples, _LIGHT_CELLS_WH, interpolation=cv2.INTER_AREA).reshape(-1, 3)


class Background:
    def __init__(self, picture: Array, card_px: float) -> None:
        self.scale, self.table_wh = CARD_PX / card_px, np.array(picture.shape[1::-1])
        width, height = np.ceil(self.table_wh * self.scale).astype(int)
        self.whole: Window = np.s_[0:height, 0:width]
        self._light: Array = np.eye(3, 4)
        self._noise = Noise()
        self.settled = np.zeros((height, width, 3), np.uint8)
        self.settled = self._levelled(picture, np.eye(3), self.whole, swayed=False)
        self.first = self.settled.copy()  # the table with nothing on it
        self.guessed = np.zeros((height, width), bool)  # where the bare table has never shown

    def rescale(self, card_px: float) -> None:
        """Go on at the scale that suits cards of another size."""
        self.scale = CARD_PX / card_px
        width, height = np.ceil(self.table_wh * self.scale).astype(int)
        self.whole, old = np.s_[0:height, 0:width], self.settled.shape
        how = cv2.INTER_AREA if height < old[0] else cv2.INTER_CUBIC
        self.settled, self.first = (
            cv2.resize(picture, (width, height), interpolation=how)
            for picture in (self.settled, self.first)
        )
        self.guessed = masks.resized(self.guessed, (height, width))

    def guess_table(self, covered: Array) -> None:
        """Suppose that what is covered from the start has the colour of the table round it."""
        self.guessed |= covered
        size = [max(2, side // 10) for side in covered.shape[::-1]]
        small = cv2.resize(self.first, size, interpolation=cv2.INTER_AREA)
        holes = masks.grown(masks.resized(self.guessed, small.shape), 1).view(np.uint8)
        guess = cv2.resize(cv2.inpaint(small, holes, 2, cv2.INPAINT_TELEA), covered.shape[::-1])
        cv2.copyTo(guess, self.guessed.view(np.uint8), self.first)

    def level_light(self, picture: Array, to_frame: Array, ignored: Array) -> None:
        """Measure the light in a frame. `ignored` is a mask, of any size, of what has changed."""
        now = _cells(picture, to_frame, self.table_wh)
        then = _cells(self.settled, scaling(self.scale), self.table_wh)
        calm = ~masks.resized(masks.grown(ignored, 2), _LIGHT_CELLS_WH[::-1]).ravel()
        calm |= calm.mean() < 0.3  # then it is the light itself that has changed
        self._light = light.levelling(now[calm], then[calm])
        if abs(np.log((then[calm].mean() + 1) / (now[calm].mean() + 1))) > np.log(NEW_LIGHT):
            forward, self._light = light.levelling(then[calm], now[calm]), np.eye(3, 4)
            for old in (self.settled, self.first):
                old[:] = cv2.transform(old, forward)

    def _levelled(self, picture: Array, to_frame: Array, window: Window, *, swayed: bool) -> Array:
        """A window of a frame, at the working scale."""
        before = self.settled[window]
        size = before.shape[1::-1]
        to_photo = to_frame @ np.linalg.inv(scaling(self.scale, masks.corner_of(window)))
        part = masks.window_over(crops.mapped(crops.UNIT * size, to_photo), picture.shape, 4)
        photo, to_photo = picture[part], scaling(1, masks.corner_of(part)) @ to_photo
        smooth = cv2.GaussianBlur(photo, (0, 0), 0.3 / self.scale) if self.scale < 0.7 else photo
        now = _sampled(smooth, to_photo, size)
        if swayed and (rest := camera.residual_movement(before, now)) is not None:
            to_photo = to_photo @ rest
            now = _sampled(smooth, to_photo, size)
        return cv2.transform(now, self._light)

    def view(
        self,
        picture: Array,
        to_frame: Array,
        window: Window,
        calm: Array | None = None,
        *,
        swayed: bool = False,
    ) -> View:
        """The camera's noise is measured where the window is `calm`.

        `swayed` lines the window up once more, as the small frames cannot do finely enough.
        """
        now = self._levelled(picture, to_frame, window, swayed=swayed)
        old, new = texture.texture(self.settled[window]), texture.texture(now)
        if calm is not None and masks.cards_of(calm) > 2:
            self._noise = Noise.between(old, new, calm)
        from_table = scaling(self.scale, masks.corner_of(window))
        changed = texture.differing(old, new, self._noise)
        return View(window, from_table, now, new, self._noise, changed)

    def _to_small(self, shape: tuple[int, ...]) -> Array:
        return scaling(np.divide(shape[::-1], self.table_wh))

    def windows_round(self, ready: Array, margin_px: float, cards: Array) -> list[Window]:
        """For the patches of one of the gate's masks.

        Those with `cards` in them come first, so that a card is missed before it turns up.
        """
        near = masks.grown(ready, margin_px).view(np.uint8)
        boxes = cv2.connectedComponentsWithStats(near)[2][1:, :4].tolist()
        boxes.sort(key=lambda b: -cards[b[1] : b[1] + b[3], b[0] : b[0] + b[2]].mean())
        shape = self.settled.shape
        to_working = scaling(np.divide(shape[1::-1], ready.shape[::-1]))
        corners = (np.array([(x, y), (x + w, y + h)]) - 0.5 for x, y, w, h in boxes)
        return [masks.window_over(crops.mapped(c, to_working), shape, 0) for c in corners]

    def cut(self, small: Array, window: Window) -> Array:
        """One of the gate's maps, within a window."""
        to_window = scaling(self.scale, masks.corner_of(window))
        matrix, size = to_window @ np.linalg.inv(self._to_small(small.shape)), masks.size_of(window)
        source = small.view(np.uint8) if small.dtype == bool else small
        cut = cv2.warpAffine(
            source, matrix[:2], size, None, cv2.INTER_NEAREST, cv2.BORDER_REPLICATE
        )
        return cut.view(small.dtype)

    def in_small(self, mask: Array, view: View, shape: tuple[int, ...]) -> Array:
        """A view's mask as one of the gate's, which have this shape."""
        matrix = (self._to_small(shape) @ np.linalg.inv(view.from_table))[:2]
        small = cv2.warpAffine(mask.view(np.uint8), matrix, shape[::-1], flags=cv2.INTER_NEAREST)
        return small.view(bool)

    def mask(self, cards: Iterable[Detection]) -> Array:
        """Where cards are that are given in the table's pixels, over the whole table."""
        mask = np.zeros(self.guessed.shape, np.uint8)
        for card in cards:
            masks.filled(mask.shape, crops.mapped(card.outline, scaling(self.scale)), mask)
        return mask.view(bool)

    def shows_table(self, view: View) -> Array:
        """Where a view shows the table with no card on it, as far as that is known."""
        first, guessed = self.first[view.window], self.guessed[view.window]
        bare = ~view.unlike(first)
        if guessed.any():
            part, wide = masks.window_round(guessed, 0), (CARD_PX // 4,) * 2
            tones = [cv2.blur(picture[part], wide) for picture in (first, view.picture)]
            hues = [texture.colours(tone) for tone in tones]
            alike = texture.colour_gap(*hues) < 2 * texture.SAME_COLOUR
            old, new = (tone.sum(2, np.float32) + 1 for tone in tones)
            alike &= np.abs(np.log(new / old)) < np.log(NEW_LIGHT)
            np.copyto(bare[part], alike, where=guessed[part])
        return bare

    def settle(self, view: View, seen: Array) -> None:
        """Take the `seen` part of a view as what later ones are compared with."""
        cv2.copyTo(view.picture, seen.view(np.uint8), self.settled[view.window])
