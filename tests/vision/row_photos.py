"""Photos of a few Arboretum cards in a row."""

import numpy as np
from drawn_cards import face

from treeferee.datasets import tables
from treeferee.datasets.art import surfaces
from treeferee.datasets.stage import Pose, Stage, camera
from treeferee.game.arboretum.cards import Card


def row_picture(*rows):
    """A `?` is a card of some other game."""
    rng = np.random.default_rng(5)
    stage = Stage(rng, (900, 400), camera((900, 400), 95, 0.1, 0, 0.05), surfaces.wood(rng))
    art = tables.retail_like(rng)
    for row, words in enumerate(map(str.split, rows)):
        for column, word in enumerate(words):
            sprite = face(column + 1, column + 1) if word == "?" else art(Card.from_label(word))
            spot = (column - (len(words) - 1) / 2) * 1.12, (row - (len(rows) - 1) / 2) * 1.6
            stage.lay(sprite, Pose(spot))
    return stage.picture


def with_strangers():
    """An arboretum in which enough cards are unknown to put the deck in doubt."""
    return row_picture("? oak:1 ?", "oak:4 ? oak:6")
