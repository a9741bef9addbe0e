"""Keeps the camera's pictures back while a game with secret hands can still be carried on."""

import textwrap
from datetime import datetime
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from treeferee import drawing
from treeferee.game.ledger import Stage
from treeferee.game.phrases import phrase
from treeferee.games import registry
from treeferee.games.arboretum.presenter import CLOTH
from treeferee.journal.store import Game, Journal
from treeferee.live.current_game import CurrentGame
from treeferee.models.crops import Array
from treeferee.wording.languages import translated

WHY_HIDDEN = phrase(
    "The picture is hidden, since a game of Arboretum can still be carried on. "
    "To see it, finish that game or give it up, under Past games."
)
_NOTICE_WH, _LETTER_PX, _LETTERS_A_LINE = (960, 720), 48, 30  # a replay's shape, read on a phone
_SHOW_THE_TABLE = ("before", "after", "replay")  # the others are one card, or a chosen photo


def notice(language: str) -> Array:
    """A picture that says why it stands in for the camera's, and how to get that back."""
    picture = Image.new("RGB", _NOTICE_WH, CLOTH)
    ImageDraw.Draw(picture).multiline_text(
        (picture.width / 2, picture.height / 2),
        textwrap.fill(translated(WHY_HIDDEN, language), _LETTERS_A_LINE),
        drawing.WHITE,
        drawing.font(_LETTER_PX),
        anchor="mm",
        spacing=_LETTER_PX / 3,
        align="center",
    )
    return np.asarray(picture)[..., ::-1].copy()


def has_secret_hands(game: Game) -> bool:
    return game.settings.game == "arboretum" and game.settings.has_camera


class Secrecy:
    """The answers are exact under the station's lock, and without it at most a moment old."""

    def __init__(self, journal: Journal, current: CurrentGame) -> None:
        self._journal, self._current = journal, current
        self._read: tuple[int, list[Game]] | None = None  # `current.changes`, and the games then

    @property
    def waiting(self) -> list[Game]:
        """The unfinished games that were put aside or replaced. Their hands may lie anywhere."""
        changes, match, read = self._current.changes, self._current.match, self._read
        if read is None or read[0] != changes:
            read = self._read = changes, list(filter(has_secret_hands, self._journal.unfinished()))
        games = [game for game in read[1] if not (match and match.game.number == game.number)]
        if match and match.is_put_aside and match.stage != Stage.SCORED:
            games += filter(has_secret_hands, [match.game])
        return games

    @property
    def games(self) -> list[Game]:
        """Every game whose hands are secret now."""
        match = self._current.under_way
        return self.waiting + ([match.game] if match and match.presenter.hides_the_table else [])

    def _is_redrawn(self, game: Game, position: int) -> bool:
        """Whether a call's pictures were made from the played cards alone.

        They were not while the game counted as ended, even if the end was taken back later.
        """
        lines, deck = self._journal.lines(game), self._journal.deck(game)
        if position >= len(lines):
            return False
        # The picture from before may be as old as the camera's last entry. That from after is
        # made once all that one frame showed has been entered.
        seen = [line for line in lines if not line.by_players]
        at_s = lines[position].time_s
        first = max((line.position for line in seen if line.time_s < at_s), default=0)
        last = max((line.position for line in seen if line.time_s == at_s), default=position)
        entries = [line.entry for line in lines]
        return all(
            registry.refereeing(game.settings, deck, entries[: end + 1])[1].hides_the_table
            for end in range(first, last + 1)
        )

    def withholds(self, game: Game, position: int, kind: str, file: Path) -> bool:
        """Whether a stored picture may show a hand that is still secret."""
        taken = datetime.fromtimestamp(file.stat().st_mtime).astimezone()
        is_since_a_deal = any(
            game.number >= secret.number or taken >= datetime.fromisoformat(secret.started)
            for secret in self.games
        )
        if kind not in _SHOW_THE_TABLE or not is_since_a_deal:
            return False
        return not (has_secret_hands(game) and self._is_redrawn(game, position))
