import numpy as np

from treeferee.datasets.art import paint
from treeferee.datasets.stage import camera, project
from treeferee.game.arboretum.play import Arboretum, Setup
from treeferee.vision.arboretum.live.known_cards import Piece, Place
from treeferee.vision.arboretum.live.survey import reconcile
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import Odds

FLAT = camera((2000, 2000), 60, 0, 0, 0)


def seen_at(row, column, label):
    corners = paint.box(-0.5, -0.75, 0.5, 0.75) + (1.1 * column, 1.6 * row)
    return Odds(Detection(project(corners, FLAT)), np.eye(81)[label], 1.0)


def test_a_card_that_was_only_imagined_between_two_whole_ones_takes_no_place():
    cells = [(row, column) for row in range(3) for column in range(3)]
    table = {cell: seen_at(*cell, label) for label, cell in enumerate(cells)}
    real = {cell: Piece.first_seen(key, odds) for key, (cell, odds) in enumerate(table.items())}
    imagined = Piece.first_seen(-1, seen_at(0, 1.5, 40))
    place = Place("Ana", real | {(0, 2): imagined, (0, 3): real[0, 2]})
    place.note_covered()
    assert imagined.is_covered
    game = Arboretum(Setup(("Ana", "Ben"))).snapshot()
    reconcile([place], list(table.values()), game, lambda odds: Piece.first_seen(len(cells), odds))
    assert place.grid == real
