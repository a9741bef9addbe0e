import numpy as np
import pytest

from treeferee.models.corners import ORDERS, Corner
from treeferee.models.crops import UNIT, Pyramid
from treeferee.vision.arboretum.reading import whole_table
from treeferee.vision.arboretum.reading.corner_detector import assembled, numeral_places
from treeferee.vision.arboretum.reading.retail import RetailReader
from treeferee.vision.detect.photos import find_cards
from treeferee.vision.detection import Detection


def test_a_card_that_the_finder_passes_over_is_found_by_its_corners(table):
    pyramid, reader = Pyramid(table[0].picture), RetailReader()
    cards = find_cards(pyramid)
    seen = whole_table.read_round(reader, pyramid, cards[:3] + cards[4:])
    labels = {reader.labels[odds.labels.argmax()] for odds in seen}
    assert labels >= {str(card) for player in table[0].players for card in player.cards}


def test_a_half_covered_card_is_as_long_as_its_whole_neighbour():
    def corners(card, places):
        values, spots = np.eye(9)[3], numeral_places(card)
        return [Corner(1, spots[p], card.corners[ORDERS[p]], 0, values, values) for p in places]

    whole = Detection(np.float32(UNIT * (80, 110) + (0, 55)))
    misjudged = Detection(np.float32(UNIT * (80, 135)))
    found = assembled([*corners(whole, range(4)), *corners(misjudged, (0, 1))], [whole])
    assert found[1].card.corners == pytest.approx(UNIT * (80, 110), abs=0.1)
