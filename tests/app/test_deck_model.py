from dataclasses import replace

import numpy as np
import pytest

from treeferee import decks
from treeferee.models import layers, runtime
from treeferee.teaching import lesson
from treeferee.teaching.keeping import change_deck, with_card
from treeferee.vision.decks.deck import Model
from treeferee.vision.identify.tuned import Tuned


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


def rename(place, label):
    def change(deck):
        return with_card(deck, place, lesson.renamed(deck.references[place], label, deck.game))

    change_deck(decks.folder_of("round"), change)
    return decks.load("round")


def test_a_model_s_classes_are_renamed_with_their_cards(treeferee, data, fixtures):
    model = model_that_always_says(decks.load("round"), "bat")
    change_deck(decks.folder_of("round"), lambda deck: replace(deck, model=model))
    toucan, bat = (model.labels.index(label) for label in ("toucan", "bat"))
    rename(bat, "toucan")  # two classes have one name for now
    swapped = rename(toucan, "bat").model
    assert (swapped.labels[bat], swapped.labels[toucan]) == ("toucan", "bat")
    assert swapped.weights == model.weights
    photo = fixtures / "simulated-round" / "teach.jpg"
    cards = treeferee("detect", photo, "--deck", "round", "--json").json["cards"]
    assert {card["label"] for card in cards} == {"toucan"}


def test_a_model_that_learned_a_picture_under_a_wrong_name_rests_until_that_is_undone(data):
    other = replace(decks.load("square").references[7], label="bat")
    deck = replace(deck := decks.load("round"), references=(*deck.references, other))
    deck = replace(deck, model=model_that_always_says(deck, "bat"))
    change_deck(decks.folder_of("round"), lambda _: deck)
    renamed = rename(9, "toucan")
    assert (Tuned.of(renamed), "is not used" in decks.describe(renamed)) == (None, True)
    assert Tuned.of(rename(9, "bat"))
