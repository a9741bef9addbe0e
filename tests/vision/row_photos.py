"""Photos of a few Arboretum cards in a row."""

import numpy as np

from treeferee.datasets import tables
from treeferee.datasets.art import surfaces
from treeferee.datasets.stage import Pose, Stage, camera
from treeferee.game.arboretum.cards import Card


def row_picture(labels):
    rng = np.random.default_rng(5)
    stage = Stage(rng, (900, 400), camera((900, 400), 95, 0.1, 0, 0.05), surfaces.wood(rng))
    art, words = tables.retail_like(rng), labels.split()
    for index, word in enumerate(words):
        stage.lay(art(Card.from_label(word)), Pose(((index - (len(words) - 1) / 2) * 1.12, 0)))
    return stage.picture
