"""Keeps the pictures behind each call: the table before and after, and the card itself."""

from pathlib import Path
from typing import Any

import numpy as np

from treeferee.hardware.photos import as_jpeg
from treeferee.journal.pictures import Pictures
from treeferee.models.crops import Array, Pyramid
from treeferee.referee import report
from treeferee.vision.decks.pictures import cut


def _part(picture: Array, close_up: tuple[Array, float] | None) -> Array:
    if close_up is None:
        return Pyramid(picture).scaled(min(1, report.VIDEO_WIDTH_PX / picture.shape[1]))
    middle, width = close_up
    size = np.minimum((width, 0.75 * width), picture.shape[1::-1]).astype(int)
    left, top = np.clip(middle - size / 2, 0, picture.shape[1::-1] - size).astype(int)
    return picture[top : top + size[1], left : left + size[0]]


class Evidence:
    def __init__(self, pictures: Pictures, game: int) -> None:
        self._pictures, self._game = pictures, game
        self._before: Array | None = None
        self._showed_the_table = False  # in that picture

    def keep(
        self, picture: Array, presenter: report.Presenter, called: dict[int, Any], language: str
    ) -> None:
        """Take in a view, which is also the next call's "before".

        `called` has the observations in it that led to a call, by position.
        """
        if self._showed_the_table and presenter.hides_the_table:
            self._before = None  # play goes on, so the hands in it are secret again
        self._showed_the_table = not presenter.hides_the_table
        after = presenter.picture(picture, picture.shape[1::-1], language)
        views, self._before = {"before": self._before, "after": after}, after
        for position, observation in called.items():
            card, close_up = presenter.card_of(observation), presenter.close_up(observation)
            jpegs = {
                kind: as_jpeg(_part(view, close_up))
                for kind, view in views.items()
                if view is not None
            }
            own = {"card": cut(Pyramid(picture), card)} if card else {}
            for kind, jpeg in (jpegs | own).items():
                self._pictures.save(self._game, position, kind, jpeg)

    def card(self, position: int) -> Path:
        """Where the picture of a call's card is, if one was kept."""
        return self._pictures.file(self._game, position, "card")
