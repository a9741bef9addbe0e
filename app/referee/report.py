"""Calls and results, as JSON for scripts, as lines for people and as a video's caption."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Protocol

import numpy as np
from PIL import Image, ImageDraw

from treeferee import drawing
from treeferee.game.calls import Call, CallType
from treeferee.models.crops import Array
from treeferee.vision.detection import Detection

VIDEO_WIDTH_PX = 1280
_MARKS = {CallType.PENALTY: "Penalty: ", CallType.FOUL: "Foul: ", CallType.QUESTION: "? "}


class Presenter(Protocol):
    """What is particular to one game in showing it."""

    nothing_found: str

    def standings(self) -> list[str]: ...

    def result(self) -> dict[str, Any]: ...

    def card_of(self, observation: Any) -> Detection | None:
        """Where the card that was just played lies, if all of it shows."""

    def close_up(self, observation: Any) -> tuple[Array, float] | None:
        """The middle and the width, in pixels, of what matters in a call. None for everything."""

    def picture(self, picture: Array, size_wh: tuple[int, int]) -> Array:
        """A frame as it may be shown, with what the referee sees drawn on it."""


def call_json(time_s: float, call: Call) -> dict[str, Any]:
    return {"t": round(time_s, 2)} | {
        key: value for key, value in asdict(call).items() if value is not None and key != "topic"
    }


def call_line(time_s: float, call: Call) -> str:
    return f"{int(time_s // 60):>2}:{time_s % 60:04.1f}  {_MARKS.get(call.type, '')}{call.text}"


def shown(picture: Array, presenter: Presenter) -> Array:
    height = 2 * round(picture.shape[0] * VIDEO_WIDTH_PX / picture.shape[1] / 2)
    return presenter.picture(picture, (VIDEO_WIDTH_PX, height))


def annotated(picture: Array, presenter: Presenter, lines: Sequence[str]) -> Array:
    panel = Image.new("RGB", (VIDEO_WIDTH_PX, 112), drawing.BLACK)
    draw = ImageDraw.Draw(panel)
    for row, line in enumerate(lines[-4:]):
        draw.text((10, 8 + 25 * row), line[:105], drawing.WHITE, drawing.font(16))
    for row, line in enumerate(presenter.standings()):
        draw.text((VIDEO_WIDTH_PX - 10, 8 + 25 * row), line, drawing.GREY, drawing.font(16), "ra")
    return np.vstack([shown(picture, presenter), np.asarray(panel)])
