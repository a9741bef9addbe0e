"""Keeps the pictures behind each call: the table before and after, and the card itself."""

from typing import Any

from treeferee.hardware.photos import as_jpeg
from treeferee.journal.pictures import Pictures
from treeferee.models.crops import Array, Pyramid
from treeferee.referee import report
from treeferee.vision.decks.pictures import cut


class Evidence:
    def __init__(self, pictures: Pictures, game: int) -> None:
        self._pictures, self._game = pictures, game
        self._before: Array | None = None

    def keep(self, picture: Array, presenter: report.Presenter, called: dict[int, Any]) -> None:
        """Take in a still view, with the observations in it that led to a call, by position."""
        height, width = picture.shape[:2]
        whole = presenter.picture(picture, (width, height))
        before, self._before = self._before, whole[presenter.heart((width, height))].copy()
        views = {"before": before, "after": self._before} if called else {}
        jpegs = {kind: as_jpeg(view) for kind, view in views.items() if view is not None}
        for position, observation in called.items():
            card = presenter.card_of(observation)
            own = {"card": cut(Pyramid(picture), card)} if card else {}
            for kind, jpeg in (jpegs | own).items():
                self._pictures.save(self._game, position, kind, jpeg)

    def card(self, position: int) -> bytes | None:
        file = self._pictures.file(self._game, position, "card")
        return file.read_bytes() if file.exists() else None
