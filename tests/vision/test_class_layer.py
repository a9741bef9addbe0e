import numpy as np

from treeferee.datasets.art import decks, surfaces
from treeferee.datasets.stage import Pose, Stage, camera
from treeferee.measuring.naming import taught
from treeferee.models.crops import Pyramid
from treeferee.vision.detect.passes import pass_over
from treeferee.vision.identify.class_layer import ClassLayer


def test_the_detector_s_own_pass_names_the_cards_of_a_deck_that_it_has_never_seen():
    rng = np.random.default_rng(2026)
    art = decks.round_deck(rng)
    layer = ClassLayer(taught(rng, art))
    stage = Stage(rng, (480, 160), camera((480, 160), 56, 0.2, 0, 0), surfaces.wood(rng))
    for place, sprite in enumerate(art.sprites[:5]):
        stage.lay(sprite, Pose((1.5 * (place - 2), 0), place))
    cards = sorted(pass_over(Pyramid(stage.picture), 1).cards[:5], key=lambda card: card.centre[0])
    assert [layer.type_of(card) for card in cards] == list("01234")
