"""Teaching the rest of a Baobab deck, spread out or dealt."""

from pathlib import Path

import numpy as np
import pytest

from treeferee import decks
from treeferee.datasets.art import baobab, surfaces
from treeferee.datasets.simulator.baobab.film import HALF_VIEW, SimulatedBaobab
from treeferee.datasets.simulator.baobab.take import Take
from treeferee.datasets.simulator.studio import Arm, Item, Studio
from treeferee.game.baobab.cards import DECK, CardType
from treeferee.hardware.photos import write_photo
from treeferee.hardware.recorder import VideoWriter
from treeferee.referee.simulated import taught_deck
from treeferee.teaching import sorting
from treeferee.teaching.keeping import import_deck


@pytest.fixture(scope="module")
def cards():
    """The deck as taught, and 108 cards. Some bats and monkeys have a second design."""
    game = SimulatedBaobab(Take.shipped("2-players"), width_px=640)
    other = baobab.game_deck(np.random.default_rng(1), game.take.layout)
    sprites = [
        (other if card in ("bat", "monkey") and number % 2 else game.art)[card]
        for card, count in DECK.items()
        for number in range(count)
    ]
    return taught_deck(game), sprites


def studio_of(seed, width_px):
    studio = Studio(rng := np.random.default_rng(seed), width_px, 10, HALF_VIEW)
    studio.mount(0.05, 0, surfaces.wood(rng, 1000))
    return studio, rng


def spread(file, sprites):
    studio, rng = studio_of(len(sprites), 1920)
    studio.things = [
        Item(sprite, np.array([index % 9 - 4, index // 9 - 2.5]) * 1.3, rng.uniform(0, 7))
        for index, sprite in enumerate(sprites)
    ]
    studio.rearranged()
    write_photo(Path(file), studio.picture())


@pytest.mark.slow
def test_a_spread_deck_is_sorted_by_design_and_counted(treeferee, cards):
    deck, sprites = cards
    import_deck(decks.folder_of("ours"), deck)
    Path("all").mkdir()
    spread("all/1.jpg", sprites[:54])
    run = treeferee("teach", "ours", "all", "--rest")
    assert run.refused("do not make a whole deck", "found.jpg", "--labels monkey")
    assert decks.load("ours") == deck
    spread("all/2.jpg", sprites[54:])
    assert treeferee("teach", "ours", "all", "--rest", "--labels", "bat").refused("2 new designs")
    run = treeferee("teach", "ours", "all", "--rest", "--labels", "monkey, Bat")
    assert ("Taught 2 new designs" in run.out, "bat 10 of 10" in run.out) == (True, True)
    assert "108" not in run.err
    taught = decks.load("ours")
    assert [card.label for card in taught.references[9:]] == ["monkey", "bat"]
    assert decks.is_ready(taught)


@pytest.mark.slow
def test_dealt_cards_are_counted_one_by_one(treeferee, cards):
    deck, sprites = cards
    import_deck(decks.folder_of("ours"), deck)
    studio, rng = studio_of(0, 1280)
    studio.arms, writer = [arm := Arm.at(rng, np.array([0, 6.0]))], VideoWriter(Path("deal.mp4"))

    def film(frames):
        for frame in frames:
            writer.write(frame.time_s, frame.picture())

    film(studio.film(1))
    for place, index in enumerate((0, 12, 24, 25, 13, 27, 100)):
        arm.holding = card = Item(sprites[index], np.array([1.4 * place - 4, 0]), rng.uniform(0, 7))
        film(studio.reach(arm, card.centre))
        arm.holding, studio.things = None, [*studio.things, card]
        studio.rearranged()
        film(studio.reach(arm, arm.shoulder))
        film(studio.film(0.4))
    writer.close()
    run = treeferee("teach", "ours", "deal.mp4", "--rest", "--labels", "monkey")
    assert (
        "Taught 1 new design. Counted: foliage 1 of 10, flower 2 of 14, monkey 3 of 14" in run.out
    )
    assert "101 of the 108 cards have not been shown" in run.err


def test_the_numbers_are_checked_against_the_deck(cards):
    references = cards[0].references
    the_rest = {card.file: DECK[card.label] - 1 for card in references}
    assert sorting.counted(the_rest, references) == DECK
    assert list(sorting.about_the_numbers(DECK)) == []
    (doubt,) = sorting.about_the_numbers(DECK | {CardType.BAT: 12, CardType.LEOPARD: 8})
    assert "bat: 12 of 10" in str(doubt)


def test_only_a_baobab_deck_with_its_nine_types_has_a_rest(treeferee, data, fixtures):
    photo = fixtures / "simulated-round" / "teach.jpg"
    assert treeferee("teach", "square", photo, "--rest").refused("another shape")
    assert "Taught 0 new designs" in treeferee("teach", "round", photo, "--rest").out
    treeferee("deck", "remove", "round", "--label", "bat")
    assert treeferee("teach", "round", photo, "--rest").refused("nine types first")
