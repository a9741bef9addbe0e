"""A deck that cannot referee is not called ready."""

from dataclasses import replace

import pytest
from drawn_cards import face, photo
from evening import Evening

from treeferee import decks
from treeferee.errors import InputError
from treeferee.teaching import keeping, marks
from treeferee.web import deck_routes

SLIVER = ((0.2, 0.9), (0.8, 0.9), (0.8, 0.92))


def is_offered(name):
    return next(deck for deck in deck_routes.listed(None)["decks"] if deck["name"] == name)["ready"]


@pytest.mark.parametrize(
    ("place", "change", "words"),
    [
        (1, lambda card: None, "lacks flower"),
        (4, lambda card: replace(card, bees=()), "no bees are marked"),
        (2, lambda card: replace(card, ground=SLIVER), "not marked properly on: monkey"),
        (8, lambda card: replace(card, ground=None), "not marked properly on: chameleon"),
    ],
)
def test_a_baobab_deck_needs_every_card_and_its_parts(treeferee, data, place, change, words):
    assert is_offered("round")
    keeping.change_deck(
        decks.folder_of("round"),
        lambda deck: keeping.with_card(deck, place, change(deck.references[place])),
    )
    assert not is_offered("round")
    with pytest.raises(InputError, match=words):
        Evening(data)
    assert words in treeferee("deck", "show", "round").out
    assert "round Baobab cards, not ready for a game" in treeferee("deck", "list").out


def test_replay_warns_of_a_deck_without_bees(treeferee, data):
    bare = replace(decks.load("round").references[4], bees=())
    keeping.change_deck(decks.folder_of("round"), lambda deck: keeping.with_card(deck, 4, bare))
    run = treeferee("replay", "no.mp4", "--game", "baobab", "--players", "A,B", "--deck", "round")
    assert "warning: the deck round is not ready: no bees" in run.err


def test_marks_that_no_card_could_be_judged_by_are_refused(treeferee, data):
    before = decks.load("round")
    for ground in ("20,90 80,90 80,92", "0,0 100,0 100,100 0,100"):
        run = treeferee("deck", "mark", "round", "monkey", "--ground", ground)
        assert run.refused("too small or too large")
    with pytest.raises(InputError, match="needs its bees"):
        marks.marked(before.references[4], None, [])
    assert decks.load("round") == before


@pytest.mark.slow
def test_fives_that_are_taught_as_threes_are_saved_but_not_ready(treeferee, tmp_path):
    file, species = photo("t.jpg", [face(n, 5) for n in range(6)]), "ash elm fir yew box bay"

    def teach(value):
        labels = ",".join(f"{name} {value}" for name in species.split())
        return treeferee("teach", "mine", file, "--game", "arboretum", "--labels", labels)

    run = teach(3)
    assert (run.status, "ash:3 seems to show 5" in run.err) == (0, True)
    assert "Not ready for a game: the values of ash, elm" in run.out
    assert not is_offered("mine")
    assert treeferee("score", file, "--deck", "mine").refused("mine is not ready", "value")
    (tmp_path / "typed.txt").write_text("ash 1, elm 2, ash 8")
    assert treeferee("score", "typed.txt", "--deck", "mine").status == 0
    treeferee("deck", "remove", "mine", "--yes")
    assert "Not ready" not in teach(5).out
    assert is_offered("mine")
    assert "needs 6 species" in treeferee("deck", "remove", "mine", "--label", "ash 5").out
    assert not is_offered("mine")
