import numpy as np

from treeferee.vision.detection import Detection
from treeferee.vision.masks import CARD_PX
from treeferee.vision.motion.arms import Signs, find_arms

SHAPE = (4 * CARD_PX, 4 * CARD_PX)
CARD = Detection(np.float32([(1, 1), (2, 1), (2, 2), (1, 2)]) * CARD_PX)


def lies_free(card_still_s, hand_still_s):
    """The card shows whole, and an arm comes up to its lower edge."""
    card, arm = np.zeros((2, *SHAPE), bool)
    card[CARD_PX : 2 * CARD_PX, CARD_PX : 2 * CARD_PX] = True
    arm[2 * CARD_PX :, CARD_PX : 2 * CARD_PX] = True
    still_s = np.full(SHAPE, card_still_s, float)
    still_s[2 * CARD_PX + 2 :] = hand_still_s
    return find_arms(Signs(card | arm, ~(card | arm), arm, arm, still_s), [CARD])[1] == [CARD]


def test_a_card_that_stopped_with_the_hand_is_held_by_its_edge():
    assert not lies_free(0.5, 0.5)


def test_a_card_is_let_go_when_the_hand_moves_on():
    assert lies_free(0.5, 0)


def test_a_card_beside_a_hand_that_rests_long_is_let_go():
    assert lies_free(4, 4)


def test_a_hand_that_was_resting_there_did_not_bring_the_card():
    assert lies_free(0.5, 9)


def test_what_is_out_of_the_picture_is_not_taken_for_a_resting_hand():
    assert not lies_free(0.5, np.where(np.arange(118)[:, None] < 15, 0.5, np.inf))
