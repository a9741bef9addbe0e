import itertools
from collections import Counter

import numpy as np
import pytest

from treeferee.datasets.simulator.baobab.film import SimulatedBaobab
from treeferee.datasets.simulator.baobab.take import Take
from treeferee.datasets.simulator.baobab.truth import Zone, cards_now, frames_with_truth


def test_the_first_card_goes_from_its_pile_through_a_hand_to_where_the_picture_shows_it():
    game = SimulatedBaobab(Take.shipped("2-players"), width_px=800)
    first, laid_s = game.take.acts[0].card, game.truth[0]["t"]
    zones, before = [], None
    for frame, cards in frames_with_truth(game):
        (card,) = (card for card in cards if card.id == first)
        zones.append(card.zone)
        before = frame.picture() if before is None else before
        if frame.time_s > laid_s:
            break
    passed = [zone for zone, _ in itertools.groupby(zones) if zone != Zone.AIR]
    assert passed == [Zone.DRAW_PILE, Zone.HAND, Zone.TREE]
    assert card.showing > 0.9
    x, y = np.mean(card.corners, axis=0).round().astype(int)
    middle = np.s_[y - 10 : y + 10, x - 10 : x + 10]
    assert np.abs(frame.picture()[middle].astype(int) - before[middle]).mean() > 15


@pytest.mark.slow
def test_the_zones_at_the_end_agree_with_the_judge():
    game = SimulatedBaobab(Take.shipped("2-players"), rate=1, width_px=320)
    for _ in game.frames():
        pass
    cards, take = cards_now(game), game.take
    on_the_tree = {card.id for card in cards if card.zone == Zone.TREE}
    assert on_the_tree == set(take.on_the_tree(len(take.acts)))
    assert Counter(card.zone for card in cards)[Zone.PENALTY_PILE] == sum(take.penalties) > 0
    assert min(card.showing for card in cards if card.zone == Zone.TREE) < 0.6
