"""Calls and results, as JSON for scripts, as lines for people and as a video's caption."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Protocol

import cv2
import numpy as np
from PIL import Image, ImageDraw

from treeferee import drawing
from treeferee.game.calls import Call, CallType
from treeferee.models.crops import Array

VIDEO_WIDTH_PX = 1280
_MARKS = {CallType.PENALTY: "Penalty: ", CallType.FOUL: "Foul: ", CallType.QUESTION: "? "}


class Presenter(Protocol):
    """What is particular to one game in showing it."""

    nothing_found: str

    def standings(self) -> list[str]: ...

    def result(self) -> dict[str, Any]: ...

    def draw(self, picture: Array, scale: float) -> None:
        """Mark up, in place, a frame that has been resized by `scale`."""


def call_json(time_s: float, call: Call) -> dict[str, Any]:
    return {"t": round(time_s, 2)} | {
        key: value for key, value in asdict(call).items() if value is not None and key != "topic"
    }


def call_line(time_s: float, call: Call) -> str:
    return f"{int(time_s // 60):>2}:{time_s % 60:04.1f}  {_MARKS.get(call.type, '')}{call.text}"


def annotated(picture: Array, presenter: Presenter, lines: Sequence[str]) -> Array:
    scale = VIDEO_WIDTH_PX / picture.shape[1]
    size = (VIDEO_WIDTH_PX, 2 * round(picture.shape[0] * scale / 2))
    picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    presenter.draw(picture, scale)
    panel = Image.new("RGB", (VIDEO_WIDTH_PX, 112), drawing.BLACK)
    draw = ImageDraw.Draw(panel)
    for row, line in enumerate(lines[-4:]):
        draw.text((10, 8 + 25 * row), line[:105], drawing.WHITE, drawing.font(16))
    for row, line in enumerate(presenter.standings()):
        draw.text((VIDEO_WIDTH_PX - 10, 8 + 25 * row), line, drawing.GREY, drawing.font(16), "ra")
    return np.vstack([picture, np.asarray(panel)])
