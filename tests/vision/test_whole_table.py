from treeferee.models.crops import Pyramid
from treeferee.vision.arboretum import whole_table
from treeferee.vision.arboretum.retail import RetailReader
from treeferee.vision.detect.finder import find_cards


def test_a_card_that_the_finder_passes_over_is_found_by_its_corners(table):
    pyramid, reader = Pyramid(table[0].picture), RetailReader()
    cards = find_cards(pyramid)
    seen = whole_table.read_round(reader, pyramid, cards[:3] + cards[4:])
    labels = {reader.labels[odds.labels.argmax()] for odds in seen}
    assert labels >= {str(card) for player in table[0].players for card in player.cards}
