"""Draws the tracker's model of the tree, and the latest calls, on a frame."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image, ImageDraw

from treeferee import drawing
from treeferee.game.baobab.rules import Baobab
from treeferee.models.crops import Array
from treeferee.referee.report import standings
from treeferee.vision.decks.deck import Deck

WIDTH_PX = 1280
SHOWN_CARDS = 3  # outlining the whole stack would hide it


def _outlines(picture: Array, scale: float, game: Baobab, deck: Deck) -> None:
    bees = game.situation.active_bees
    latest = sorted(card.key for card in game.stack)[-SHOWN_CARDS:]
    for card in game.stack:
        if card.pose and (card.illegal or card.key in bees or card.key in latest):
            matrix = np.reshape(card.pose.matrix, (2, 3)) * scale
            points = (
                np.array(deck.references[card.pose.reference].outline) @ matrix[:, :2].T
                + matrix[:, 2]
            )
            colour = (
                drawing.RED
                if card.illegal
                else drawing.AMBER
                if card.key in bees
                else drawing.WHITE
            )
            width = 1 + (card.key == latest[-1] or colour != drawing.WHITE)
            cv2.polylines(
                picture, [points.round().astype(np.int32)], True, colour[::-1], width, cv2.LINE_AA
            )


def annotated(picture: Array, game: Baobab, deck: Deck, lines: Sequence[str]) -> Array:
    scale = WIDTH_PX / picture.shape[1]
    picture = cv2.resize(
        picture, (WIDTH_PX, 2 * round(picture.shape[0] * scale / 2)), interpolation=cv2.INTER_AREA
    )
    _outlines(picture, scale, game, deck)
    panel = Image.new("RGB", (WIDTH_PX, 112), drawing.BLACK)
    draw = ImageDraw.Draw(panel)
    for row, line in enumerate(lines[-4:]):
        draw.text((10, 8 + 25 * row), line[:90], drawing.WHITE, drawing.font(18))
    for row, line in enumerate(standings(game)):
        draw.text((WIDTH_PX - 10, 8 + 25 * row), line, drawing.GREY, drawing.font(18), "ra")
    return np.vstack([picture, np.asarray(panel)])
