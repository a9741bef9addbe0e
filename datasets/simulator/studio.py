"""Films a table on which things lie, arms move and cards fly, through an imperfect camera.

Lengths are in card widths, from the middle of the picture. An `Item` is flat: if it is raised, it
is simply drawn larger, with a longer shadow.
"""

import functools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np
from numpy.typing import ArrayLike

from treeferee.datasets.art import hands, paint, surfaces
from treeferee.datasets.art.paint import Array, Rng
from treeferee.datasets.stage import PHONE_FOCAL, Laid, Pose, Stage, camera, project
from treeferee.hardware.frame import Frame, small_size

NAMES = ("Ana", "Ben", "Cleo", "Dev")
ARM_WIDTH = 2.1


_Lens = tuple[Array, tuple[slice, slice], Array]


class Thing(Protocol):
    def lay(self, stage: Stage) -> Laid | None: ...


@dataclass(eq=False)
class Item:
    sprite: Array
    centre: Array
    angle: float = 0
    width: float = 1
    height: float = 0.02

    def corners(self) -> Array:
        half = np.array([1, self.sprite.shape[0] / self.sprite.shape[1]]) * self.width / 2
        return paint.turned(paint.box(*-half, *half), self.angle) + self.centre

    def lay(self, stage: Stage, offset: Array | float = 0) -> None:
        x, y = self.centre + offset
        stage.lay(self.sprite, Pose((x, y), self.angle), self.width, self.height)


@dataclass(eq=False)
class Arm:
    sprite: Array
    shoulder: Array  # outside the picture
    fingers: Array
    holding: Item | None = None

    @classmethod
    def at(cls, rng: Rng, shoulder: Array) -> "Arm":
        long = cv2.copyMakeBorder(hands.arm(rng), 0, 3 * hands.HEIGHT, 0, 0, cv2.BORDER_REPLICATE)
        return cls(long, shoulder, shoulder.copy())

    def lay(self, stage: Stage) -> None:
        back = self.shoulder - self.fingers
        if (reach := float(np.linalg.norm(back))) < 0.1:
            return
        if self.holding:
            self.holding.lay(stage, self.fingers - self.holding.centre)
        rows = round((reach + 0.5) * hands.WIDTH / ARM_WIDTH)
        sprite = self.sprite[: max(rows, hands.HEIGHT)]
        length = ARM_WIDTH * len(sprite) / hands.WIDTH
        middle = self.fingers + back / reach * (length / 2 - 0.1)
        Item(sprite, middle, math.atan2(-back[0], back[1]), ARM_WIDTH, 0.3).lay(stage)


class Studio:
    def __init__(
        self, rng: Rng, width_px: int, rate: float, half_view: tuple[float, float]
    ) -> None:
        self.rng, self.rate, self.time_s = rng, rate, 0.0
        self.size_wh = (width_px, width_px * 9 // 16)
        self._card_px = width_px / 2 / half_view[0]
        self.mount(rng.uniform(0, 0.12), rng.uniform(0, 7))
        self.things: list[Thing] = []  # from the bottom up; call `rearranged` after a change
        self.arms: list[Arm] = []
        self.flying: list[Thing] = []
        self.light = rng.uniform(0.85, 1.05) * np.array([rng.uniform(0.82, 1), 0.96, 1])
        self._flicker, self._distortion = rng.uniform(0, 0.025), rng.uniform(-0.02, 0.05)
        self._glare = (rng.uniform(-0.25, 0.25, 2), paint.pick(rng, (0, 0.2, 0.35)))
        self._grain = rng.normal(
            0, rng.uniform(1, 4), (self.size_wh[1] + 64, width_px + 64, 3)
        ).astype(np.int8)
        self._aim = np.zeros(3)  # the camera's shift across and down, and its turn
        self._stills: dict[int, Stage] = {}
        self._lenses: dict[int, _Lens] = {}

    def mount(
        self,
        tilt: float,
        towards: float = 0,
        surface: Array | None = None,
        focal: float = PHONE_FOCAL,
    ) -> None:
        """Put the camera up anew, this many radians off the vertical, over wood or a `surface`."""
        view = camera(self.size_wh, self._card_px, tilt, towards, 0, focal)
        aside = paint.turned([(0, math.sin(tilt))], towards)[0]
        self.eye = np.array([*aside, math.cos(tilt)]) * focal * self.size_wh[0] / self._card_px
        surface = surfaces.wood(self.rng, 1000) if surface is None else surface
        self._bare = Stage(self.rng, self.size_wh, view, surface)
        self.rearranged()

    def table_at(self, point: ArrayLike) -> Array:
        """The place seen at a point of the picture, which is from -1 to 1 across and down."""
        pixel = np.add(point, 1) / 2 * self.size_wh
        return np.asarray(project([pixel], np.linalg.inv(self._bare.view))[0], float)

    def rearranged(self) -> None:
        self._stills = {}

    def bump(self) -> None:
        self.aim(self._aim + self.rng.normal(0, (0.012, 0.012, 0.012)))

    def aim(self, aim: Array) -> None:
        """Shift the camera across and down, in picture widths, and turn it."""
        self._aim = aim
        self._lenses = {}

    def change_light(self) -> None:
        tint = np.array([self.rng.uniform(0.7, 1), self.rng.uniform(0.9, 1), 1])
        self.light = self.rng.uniform(0.6, 1.05) * tint

    def _still(self, width: int) -> Stage:
        if not self._stills:
            self._stills[self.size_wh[0]] = stage = self._bare.resized(self.size_wh)
            for thing in self.things:
                thing.lay(stage)
            small = small_size(*self.size_wh)
            self._stills[small[0]] = stage.resized(small)
        return self._stills[width]

    def _spread_at(self, points: Array) -> Array:
        """How much further out the lens looks, at complex points in widths from the middle."""
        return np.asarray(0.96 + 4 * self._distortion * abs(points) ** 2)

    def in_picture(self, on_table: Array) -> Array:
        """The pixels at which points of the table are seen."""
        width, height = self.size_wh
        middle = complex(width - 1, height - 1) / 2
        seen = (project(on_table, self._bare.view) @ (1, 1j) - middle) / width
        points = aimed = (seen - complex(*self._aim[:2])) * np.exp(-1j * self._aim[2])
        for _ in range(6):
            points = aimed / self._spread_at(points).clip(0.5)
        pixels = points * width + middle
        return np.column_stack([pixels.real, pixels.imag]).astype(np.float32)

    def bare_stage(self, width_px: int) -> Stage:
        """The table with nothing on it, before the lens."""
        return self._bare.resized((width_px, width_px * self.size_wh[1] // self.size_wh[0]))

    def movers_mask(self) -> Array:
        """1 where the picture shows an arm, a card in a hand or one in the air."""
        stage = self._bare.resized(self.size_wh)
        for mover in (*self.flying, *self.arms):
            mover.lay(stage)
        looks = self._lens(self.size_wh)[0]
        return np.asarray(cv2.remap(stage.covered.view(np.uint8), looks, None, cv2.INTER_NEAREST))

    def _lens(self, size_wh: tuple[int, int]) -> _Lens:
        """Where each pixel looks, the window in which there is glare, and how much."""
        width, height = size_wh
        if width not in self._lenses:
            x, y = ((np.arange(n, dtype=np.float32) + 0.5 - n / 2) / width for n in size_wh)
            points = x[None] + 1j * y[:, None]
            seen = points * self._spread_at(points) * np.exp(1j * self._aim[2])
            seen = (seen + complex(*self._aim[:2])) * width + complex(width - 1, height - 1) / 2
            spot, strength = self._glare
            glare = strength * np.exp(-((abs(points - complex(*spot)) / 0.09) ** 2))
            left, top, across, down = cv2.boundingRect((glare > 0.002).view(np.uint8))
            window = np.s_[top : top + max(down, 1), left : left + max(across, 1)]
            looks = np.dstack([seen.real, seen.imag]).astype(np.float32)
            self._lenses[width] = looks, window, glare[window].astype(np.float32)
        return self._lenses[width]

    def picture(self, size_wh: tuple[int, int] | None = None) -> Array:
        width, height = size_wh = size_wh or self.size_wh
        stage = self._still(width).resized(size_wh)
        for mover in (*self.flying, *self.arms):
            mover.lay(stage)
        looks, window, glare = self._lens(size_wh)
        picture = cv2.remap(
            stage.picture, looks, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT
        )
        paint.blend(picture[window], (245, 245, 245), glare)
        # The noise depends on the time alone, so asking for a picture changes no later one.
        tick = round(self.time_s * self.rate)
        gain = self.light * (1 + self._flicker * math.sin(tick * 2.3))
        picture = cv2.transform(picture, np.diag(gain))
        grain = self._grain[tick * 29 % 64 :, tick * 17 % 61 :][:height, :width]
        return cv2.add(picture, grain if size_wh == self.size_wh else grain // 3, dtype=cv2.CV_8U)

    def film(self, seconds: float, move: Callable[[float], None] | None = None) -> Iterator[Frame]:
        """Run the camera, calling `move` before each frame with the share of the time gone."""
        count = max(1, round(seconds * self.rate))
        for step in range(1, count + 1):
            if move:
                move(step / count)
            small = cv2.cvtColor(self.picture(small_size(*self.size_wh)), cv2.COLOR_BGR2GRAY)
            yield Frame(self.time_s, small, functools.cache(self.picture))
            self.time_s += 1 / self.rate

    def reach(self, arm: Arm, target: Array, seconds: float = 0.6) -> Iterator[Frame]:
        start = arm.fingers.copy()

        def move(share: float) -> None:
            arm.fingers = start + (target - start) * (3 * share**2 - 2 * share**3)

        return self.film(seconds, move)

    def fly(self, flights: dict[Item, Array], seconds: float) -> Iterator[Frame]:
        """Move things through the air to new places."""
        starts = {item: item.centre.copy() for item in flights}

        def move(share: float) -> None:
            for item, target in flights.items():
                item.centre = starts[item] + (target - starts[item]) * share

        self.flying = list(flights)
        yield from self.film(seconds, move)
        self.flying = []
