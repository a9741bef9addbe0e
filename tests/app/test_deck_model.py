from dataclasses import replace

import numpy as np
import pytest

from treeferee import decks
from treeferee.models import layers, runtime
from treeferee.teaching.keeping import change_deck
from treeferee.vision.decks.deck import Model


def model_that_always_says(deck, label):
    """The shipped finder, with a last layer that has the deck's classes and only a bias."""
    param, weights = (
        (runtime.SHIPPED / f"finder.{part}").read_bytes() for part in ("param", "bin")
    )
    *_, (kernel, bias) = layers.convolutions(param.decode(), weights)
    kept = weights[: -2 * kernel.size - 4 * bias.size]
    zeros = np.zeros(kernel.size // bias.size * len(deck.labels), "<f2").tobytes()
    biases = np.where(np.array(deck.labels) == label, 50, -50).astype("<f4").tobytes()
    return Model(layers.signature(param.decode()), deck.labels, kept + zeros + biases)


@pytest.mark.parametrize(("network", "bats"), [(None, 9), ("finder-of-another-day", 1)])
def test_a_deck_s_model_travels_with_it_and_names_its_cards(
    treeferee, data, fixtures, network, bats
):
    model = model_that_always_says(decks.load("round"), "bat")
    model = replace(model, network=network or model.network)
    change_deck(decks.folder_of("round"), lambda deck: replace(deck, model=model))
    treeferee("deck", "export", "round", "d.zip")
    assert "with a trained model" in treeferee("deck", "import", "d.zip", "copy").out
    photo = fixtures / "simulated-round" / "teach.jpg"
    cards = treeferee("detect", photo, "--deck", "copy", "--json").json["cards"]
    assert [card["label"] for card in cards].count("bat") == bats
    cut = replace(model_that_always_says(decks.load("round"), "bat"), weights=model.weights[:-4])
    change_deck(decks.folder_of("copy"), lambda deck: replace(deck, model=cut))
    assert treeferee("detect", photo, "--deck", "copy").refused("model cannot be used")
