"""Cards, arms and the tin as they look from a camera at a known place above the table."""

from dataclasses import dataclass

import cv2
import numpy as np

from treeferee.datasets.art import hands, paint
from treeferee.datasets.art.paint import Array
from treeferee.datasets.simulator.baobab.take import axes, placed
from treeferee.datasets.simulator.studio import ARM_WIDTH
from treeferee.datasets.stage import Laid, Stage, project

_FRAME = paint.box(-0.5, -0.5, 0.5, 0.5)
LOBE = 0.13  # radians: how far from the mirror angle a card still glints


@dataclass(frozen=True)
class Room:
    eye: Array
    lamp: Array
    gloss: float  # how white a card is that mirrors the lamp

    def on_table(self, points: Array) -> Array:
        """The points of the table against which points in space are seen."""
        stretch = self.eye[2] / (self.eye[2] - points[:, 2:])
        return np.asarray(self.eye[:2] + (points[:, :2] - self.eye[:2]) * stretch)

    def glint(self, points: Array, normal: Array) -> Array:
        ways = [end - points for end in (self.eye, self.lamp)]
        half = sum(way / np.linalg.norm(way, axis=1, keepdims=True) for way in ways)
        cosines = np.abs(half @ normal) / np.linalg.norm(half, axis=1)
        return np.asarray(self.gloss * np.exp(-np.square(np.arccos(cosines.clip(0, 1)) / LOBE)))


@dataclass(frozen=True, eq=False)
class Card:
    room: Room
    sides: tuple[Array, Array]  # its face and its back
    pose: Array
    smear: float = 0  # how far it goes during the exposure
    number: int = -1  # its place in a take's cards

    def seen_against(self) -> Array:
        """The points of the table that its corners hide."""
        return self.room.on_table(placed(_FRAME, self.pose))

    def lay(self, stage: Stage) -> Laid | None:
        corners, normal = placed(_FRAME, self.pose), axes(self.pose)[2]
        sprite = self.sides[0].copy()
        if normal @ (self.room.eye - self.pose[:3]) < 0:
            sprite, corners = self.sides[1].copy(), corners[[1, 0, 3, 2]]
        glint = self.room.glint(corners, normal)[[0, 1, 3, 2]].reshape(2, 2).astype(np.float32)
        if glint.max() > 0.02:
            paint.blend(sprite[..., :3], (245, 245, 240), cv2.resize(glint, sprite.shape[:2]))
        if (blur_px := round(self.smear * len(sprite))) > 1:
            sprite = cv2.blur(sprite, (blur_px, blur_px))
        return stage.paste(sprite, self.room.on_table(corners), 0.02, corners[:, 2] + 0.01)


@dataclass(frozen=True, eq=False)
class Shadow:
    """What the tin and the crown cast on the table."""

    discs: list[tuple[Array, float]]  # the middle of each in space, and its width

    def lay(self, stage: Stage) -> None:
        side, px = 9, 16  # in cards, and pixels to a card
        middle, sprite = self.discs[0][0][:2], np.zeros((side * px, side * px, 4), np.uint8)
        for centre, width in self.discs:
            x, y = (centre[:2] - middle + 0.4 * centre[2] * stage.shadow_direction + side / 2) * px
            cv2.circle(sprite, (round(x), round(y)), round(width * px / 2), (0, 0, 0, 90), -1)
        stage.paste(cv2.blur(sprite, (5, 5)), middle + side * _FRAME, 0)


@dataclass(frozen=True, eq=False)
class Tin:
    room: Room
    lid: Array
    centre: Array
    size: tuple[float, float]
    slices: int  # in which its wall is drawn

    def lay(self, stage: Stage) -> Laid | None:
        """Returns its lid."""
        width, height = self.size
        wall = np.dstack([self.lid[..., :3] // 4 + 20, self.lid[..., 3]])
        wall[..., :3] = wall[len(wall) // 2, 12, :3]
        for z in np.linspace(0.03, height, self.slices):
            corners = np.c_[self.centre + width * _FRAME, np.full(4, z)]
            sprite = self.lid if z == height else wall
            laid = stage.paste(sprite, self.room.on_table(corners), 0.004, corners[:, 2])
        return laid


@dataclass(frozen=True, eq=False)
class Limb:
    room: Room
    sprite: Array  # longer than any reach
    shoulder: Array
    fingers: Array

    def lay(self, stage: Stage) -> Laid | None:
        back = self.shoulder - self.fingers
        if (reach := float(np.linalg.norm(back[:2]))) < 0.3:
            return None
        sprite = self.sprite[: round((reach + 0.5) * hands.WIDTH / ARM_WIDTH)]
        step = max(int(hands.WIDTH / (ARM_WIDTH * np.hypot(*stage.view[0, :2]))), 1)
        sprite = sprite[::step, ::step]  # it is smooth, and averaging it would take long
        across = np.array([back[1], -back[0], 0]) / reach * ARM_WIDTH / 2
        tip, end = (self.fingers + back / reach * far for far in (-0.08, reach + 0.42))
        corners = self.room.on_table(
            np.array([tip - across, tip + across, end + across, end - across])
        )
        if not (project(corners, stage.view).max(0) > 0).all():
            return None
        return stage.paste(sprite, corners, 0.04 + 0.06 * self.fingers[2])
