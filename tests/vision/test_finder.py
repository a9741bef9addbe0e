import cv2
import numpy as np
import pytest

from treeferee.datasets.art import decks, props, surfaces
from treeferee.datasets.stage import Pose, Stage, camera
from treeferee.datasets.tables import table_picture
from treeferee.models.crops import UNIT, Pyramid
from treeferee.vision.detect.candidates import passes_over
from treeferee.vision.detect.photos import find_cards, likely_cards
from treeferee.vision.detection import Detection


def stage_for(rng, card_px):
    size = (6 * card_px, 5 * card_px)
    return Stage(rng, size, camera(size, card_px, 0.35, 0, 0.3), surfaces.wood(rng))


@pytest.mark.parametrize("card_px", [35, 110, 420])
def test_corners_are_found_at_any_scale(card_px):
    rng = np.random.default_rng(card_px)
    stage, deck = stage_for(rng, card_px), decks.tree_deck(rng)
    truth = [
        stage.lay(sprite, Pose((x, 0), x)).corners
        for sprite, x in zip(deck.sprites, (-1.8, 0, 1.8), strict=False)
    ]
    cards = sorted(find_cards(Pyramid(stage.picture)), key=lambda card: card.centre[0])
    for card, corners in zip(cards, truth, strict=True):
        error = min(np.abs(np.roll(card.corners, turn, 0) - corners).max() for turn in (0, 2))
        assert error < 0.06 * card_px


def test_round_cards_are_found_and_a_phone_is_not():
    rng = np.random.default_rng(0)
    stage = stage_for(rng, 120)
    for sprite, x in zip(decks.round_deck(rng).sprites, (-1.6, -0.4), strict=False):
        stage.lay(sprite, Pose((x, 0)))
    phone = props.phone(rng)
    stage.lay(phone.sprite, Pose((1.5, 0)), phone.width, phone.thickness)
    assert [card.round for card in find_cards(Pyramid(stage.picture))] == [True, True]


@pytest.mark.parametrize("seed", [1, 3])
def test_a_table_wholly_in_view_is_not_one_great_card(seed):
    table = table_picture(seed, size_wh=(1400, 1900))
    dark_floor = (30, 30, 30)
    picture = cv2.copyMakeBorder(
        table.picture, 350, 350, 300, 300, cv2.BORDER_CONSTANT, value=dark_floor
    )
    played = sum(len(player.grid) + len(player.hand) for player in table.players)
    assert len(find_cards(Pyramid(picture))) == played + len(table.players)  # a pile each


def test_a_block_of_cards_is_no_card_and_does_not_fix_the_size_of_the_others(table):
    pyramid = Pyramid(table[0].picture)
    passes = list(passes_over(pyramid))
    alone = likely_cards(pyramid, passes)
    block = Detection(np.float32(UNIT * (700, 900) + (550, 1000)), confidence=0.7, held=1)
    for one in passes:
        one.cards.extend([block] * (30 < 700 * one.scale < 80))
    kept = likely_cards(pyramid, passes)
    assert len(alone) > 20
    assert [card.size_px for card in kept] == [card.size_px for card in alone]


@pytest.mark.parametrize("shape", [(16, 16), (16, 3000), (600, 800)])
def test_a_blank_picture_has_no_cards(shape):
    assert find_cards(Pyramid(np.full((*shape, 3), 200, np.uint8))) == []
