"""Runs an Ultralytics OBB model that has been exported for ncnn. No torch is involved."""

import itertools
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import cv2
import msgspec
import numpy as np
import yaml

from treeferee.models import crops, runtime
from treeferee.models.crops import Array
from treeferee.models.detecting import SAME_BOX
from treeferee.models.standard import METADATA

MOST_BOXES = 3000  # of one picture, which bounds the time that a poor model takes
_TILE_OVERLAP = 0.3  # of a side, so that each card is whole in some tile


class UnfitModelError(ValueError):
    """A folder holds no model that can be used. Its text says why."""


class _Metadata(msgspec.Struct):
    task: str
    names: dict[int, str | int]
    imgsz: tuple[Annotated[int, msgspec.Meta(ge=96, le=4096)], ...]
    end2end: bool = False


@dataclass(frozen=True, eq=False)
class Box:
    corners: Array  # clockwise, a short side first
    scores: Array  # for each class

    @property
    def score(self) -> float:
        return float(self.scores.max())


def _metadata_in(folder: Path) -> _Metadata:
    try:
        metadata = msgspec.convert(yaml.safe_load((folder / METADATA).read_bytes()), _Metadata)
    except FileNotFoundError:
        raise UnfitModelError(f"there is no {METADATA}, which an export has") from None
    except (yaml.YAMLError, msgspec.ValidationError) as error:
        raise UnfitModelError(f"its {METADATA} is damaged: {str(error).splitlines()[0]}") from None
    if metadata.task != "obb":
        raise UnfitModelError(f"its task is {metadata.task!r}, and only 'obb' gives rotated boxes")
    if metadata.end2end:
        raise UnfitModelError("it was exported with nms= or end2end=, and must be without")
    if len(metadata.imgsz) != 2 or sorted(metadata.names) != [*range(len(metadata.names))]:
        raise UnfitModelError(f"its {METADATA} is damaged: check imgsz and names")
    return metadata


def _starts(side_px: int, tile_px: int) -> list[int]:
    spare_px = max(side_px - tile_px, 0)
    count = math.ceil(spare_px / (tile_px * (1 - _TILE_OVERLAP))) + 1
    return [round(start) for start in np.linspace(0, spare_px, count)]


class ExportedModel:
    """It takes pictures of one size, so smaller ones are filled out and larger ones are tiled."""

    def __init__(self, folder: Path) -> None:
        metadata, param = _metadata_in(folder), next(folder.glob("[!.]*.param"), None)
        self.names = [str(name) for _, name in sorted(metadata.names.items())]
        self.height_px, self.width_px = metadata.imgsz
        if param is None:
            raise UnfitModelError("there is no .param file, so it was not exported for ncnn")
        try:
            self._net = runtime.load_network(param)
        except OSError:
            raise UnfitModelError("its .param or .bin file is missing or damaged") from None
        answer = self._answer(np.zeros((1, 1, 3), np.uint8))
        if answer.ndim != 2 or len(answer) != 5 + len(self.names):
            raise UnfitModelError(f"its answers do not fit the size and names in its {METADATA}")

    def _answer(self, tile: Array) -> Array:
        """A column for each cell: a box's middle and size, the scores, and the angle."""
        filled = np.full((self.height_px, self.width_px, 3), crops.OUTSIDE, np.float32)
        filled[: tile.shape[0], : tile.shape[1]] = tile[..., ::-1]
        return runtime.run_network(self._net, filled / 255)

    def boxes(self, picture: Array, min_score: float) -> list[Box]:
        """In a BGR picture: each thing once, best first."""
        found = []
        for top, left in itertools.product(
            _starts(picture.shape[0], self.height_px), _starts(picture.shape[1], self.width_px)
        ):
            cells = self._answer(picture[top:, left:][: self.height_px, : self.width_px]).T
            cells[:, :2] += (left - 0.5, top - 0.5)
            is_inside = (cells[:, :2] < picture.shape[1::-1]).all(1) & (cells[:, 2:4] > 2).all(1)
            found += [*cells[is_inside & (cells[:, 4:-1].max(1) >= min_score)]]
        found.sort(key=lambda cell: -cell[4:-1].max())
        boxes = [
            Box(crops.portrait(cv2.boxPoints(((x, y), (w, h), math.degrees(a)))), np.array(scores))
            for x, y, w, h, *scores, a in (cell.tolist() for cell in found[:MOST_BOXES])
        ]
        return crops.distinct(boxes, [box.corners for box in boxes], SAME_BOX)
