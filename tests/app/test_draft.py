"""Teaching on a draft, and the checks on labels and backs."""

from dataclasses import replace

import pytest
from drawn_cards import face, photo

from treeferee import decks
from treeferee.errors import InputError
from treeferee.teaching import doubts, keeping, lesson, marks, sources
from treeferee.teaching.draft import Draft
from treeferee.vision.arboretum.reading import taught_numerals
from treeferee.vision.decks import store
from treeferee.web import deck_routes


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    return {
        "two": photo(folder / "two.jpg", [face(0), face(1)], 2),
        "one": photo(folder / "one.jpg", [face(1)], 1, seed=2),
        "other": photo(folder / "other.jpg", [face(9)], 1, seed=3),
        "empty": photo(folder / "empty.jpg", [face(0) * 0] * 2, 2),
    }


def draft_of(file, labels, name="mine", **options):
    draft = Draft.begin(name, None, adding=name in decks.names())
    draft.add(file, labels, **{"replacing": False} | options)
    return draft


def labels_of(name):
    return [card.label for card in decks.load(name).references]


def test_a_retake_undoes_the_last_photo_and_nothing_else(data, photos):
    draft = draft_of(photos["two"], "oak, willow")
    draft.add(photos["other"], "Casia", replacing=False)
    draft.correct(draft.cards[0].file, lambda card: replace(card, label="maple"))
    draft.undo_photo()
    draft.add(photos["other"], "Cassia", replacing=False)
    before = draft.cards
    draft.add(photos["one"], "willow", replacing=False, instead_of=before[1].file)
    assert [card in draft.cards for card in before] == [True, False, True]
    draft.undo_photo()
    assert (draft.cards, decks.names()) == (before, ["round", "square"])
    draft.keep()
    assert labels_of("mine") == ["maple", "willow", "Cassia"]


def test_keeping_loses_nothing_that_was_done_meanwhile(data, photos):
    first, second = draft_of(photos["two"], "a, b"), draft_of(photos["other"], "c")
    first.keep()
    second.keep()
    assert (labels_of("mine"), labels_of("mine-2")) == (["a", "b"], ["c"])
    before, third = decks.load("mine"), draft_of(photos["one"], "b", replacing=True)
    assert (decks.load("mine"), third.forgotten(before)) == (before, [before.references[1]])
    draft_of(photos["other"], "c").keep()
    third.keep()
    assert labels_of("mine") == ["a", "b", "c"]
    assert before.references[1] not in decks.load("mine").references


@pytest.mark.parametrize(
    ("name", "words"),
    [("a/b", "no slash"), ("", "cannot name"), ("arboretum", "built-in"), ("round", "already")],
)
def test_the_name_is_checked_before_any_photo(data, name, words):
    with pytest.raises(InputError, match=words):
        Draft.begin(name, "baobab", adding=False)


def test_a_face_or_an_empty_table_is_no_back(treeferee, photos):
    draft = draft_of(photos["two"], "a, b")
    draft.keep()
    for name, words in (("one", "face up, and shows the b"), ("empty", "no card")):
        with pytest.raises(InputError, match=words):
            draft.add(photos[name], "back", replacing=False)
    assert treeferee("teach", "mine", photos["one"], "--labels", "back").refused("turn it over")
    assert treeferee("teach", "mine", photos["other"], "--labels", "back").status == 0
    assert labels_of("mine") == ["a", "b", "back"]


def test_a_renamed_baobab_card_gets_the_parts_of_its_new_name(data):
    deck = decks.load("round")
    monkey, toucan = deck.references[2], lesson.renamed(deck.references[2], "toucan", "baobab")
    assert (bool(monkey.ground), toucan.ground) == (True, None)
    deck = keeping.with_card(deck, 2, toucan)
    assert "Still to teach: monkey." in map(str, doubts.about(deck, []))
    assert lesson.renamed(toucan, "monkey", "baobab").ground


@pytest.mark.parametrize(
    ("place", "ground", "bees"), [(2, "30,30 70,30 70,70 30,70", None), (4, None, ["40,40,10"])]
)
def test_what_was_drawn_outlasts_renaming_a_card_and_back(data, place, ground, bees):
    drawn = marks.marked(decks.load("round").references[place], ground, bees)

    def stored_as(card, label):
        renamed = lesson.renamed(card, label, "baobab")
        keeping.change_deck(
            decks.folder_of("round"), lambda d: keeping.with_card(d, place, renamed)
        )
        return decks.load("round").references[place]

    bat = stored_as(drawn, "bat")
    assert (bat.ground, bat.bees) == (None, ())
    assert stored_as(stored_as(bat, "snake"), drawn.label) == drawn


def test_a_picture_is_served_without_opening_its_deck(data, monkeypatch):
    card = decks.load("round").references[0]
    monkeypatch.delattr(store, "load")
    assert deck_routes.card_picture(None, "round", card.file).body == card.jpeg


def test_names_go_down_the_columns_and_back(data, tmp_path):
    draft = draft_of(photo(tmp_path / "t.jpg", [face(n) for n in range(5)]), "a,b,c,d,e")
    before = draft.cards
    draft.turn_order()
    assert [card.label for card in draft.photos[0].cards] == list("acebd")
    draft.turn_order()
    assert draft.cards == before


@pytest.mark.slow
def test_cards_of_a_species_are_checked_by_their_numerals(tmp_path):
    file = photo(tmp_path / "t.jpg", [face(1, value) for value in range(1, 9)], 4, tilt=0.1)
    taken = sources.from_photo(file, ",".join(f"oak {v}" for v in range(1, 9)), "arboretum")
    deck, new = lesson.extended(None, taken, "arboretum", replacing=False)
    assert list(doubts.about(deck, new)) == []
    # Its painting is that of oak:4, which is no doubt of its own; its numeral is.
    new[4] = replace(new[3], label="oak:5")
    (doubt,) = doubts.about(replace(deck, references=tuple(new)), new)
    assert (doubt.grave, doubt.cards) == (True, (new[4],))
    assert "oak:5 seems to show 4" in doubt.for_page
    assert ("--replace" in str(doubt), "--replace" in doubt.for_page) == (True, False)


@pytest.mark.slow
def test_right_labels_raise_no_doubt_in_any_order_or_at_a_spot_that_is_a_little_off(tmp_path):
    file = photo(tmp_path / "t.jpg", [face(1, value) for value in range(1, 9)], 4, tilt=0.1)
    cards = sources.from_photo(
        file, ",".join(f"oak {v}" for v in range(1, 9)), "arboretum"
    ).references
    spots = taught_numerals.find_spots([(card, card.value) for card in cards])
    in_columns = [*cards[::4], *cards[1::4], *cards[2::4], *cards[3::4]]
    assert taught_numerals.find_spots([(card, card.value) for card in in_columns]) == spots
    for shift in (-0.02, 0.02):
        off = [replace(spot, y=spot.y + shift) for spot in spots]
        assert not any(taught_numerals.other_value(card, card.value, off) for card in cards)
