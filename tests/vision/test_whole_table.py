from treeferee.models.crops import Pyramid
from treeferee.vision.arboretum import whole_table
from treeferee.vision.arboretum.retail import RetailReader
from treeferee.vision.detect.finder import find_cards


def test_a_card_that_the_finder_passes_over_is_read_from_its_place(table, monkeypatch):
    pyramid, reader = Pyramid(table[0].picture), RetailReader()
    cards = find_cards(pyramid)

    monkeypatch.setattr(whole_table, "find_cards", lambda _: cards[:3] + cards[4:])
    monkeypatch.setattr(whole_table, "find_cornered", lambda *_: [])
    seen = whole_table.find_and_read(reader, pyramid)
    labels = {reader.labels[odds.labels.argmax()] for odds in seen}
    assert len(seen) == len(cards)
    assert labels >= {str(card) for player in table[0].players for card in player.cards}
