"""Games that are scored from photos: their corrections, their questions, and the journal."""

import json
import sqlite3
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import msgspec
import pytest
from evening import Evening
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from row_photos import row_picture

from treeferee import decks
from treeferee.errors import InputError
from treeferee.game.arboretum.cards import RETAIL_SPECIES
from treeferee.games.arboretum.photos import asking, edits, two_phones
from treeferee.games.arboretum.photos.keeping import PhotoGames
from treeferee.games.arboretum.photos.view import game_view
from treeferee.hardware.photos import write_photo
from treeferee.journal import database, tags
from treeferee.journal.pictures import Pictures
from treeferee.journal.store import Journal
from treeferee.record.tally import record
from treeferee.scoring import joining
from treeferee.scoring.kept_table import Doubt, KeptCard, KeptTable, Matter, Spot, TableVersion
from treeferee.scoring.photos import Photo
from treeferee.scoring.seating import Whose
from treeferee.scoring.table_changes import without


def planted(label, owner, column, **more):
    x, y = 60 * column, 200 * owner
    spot = Spot(0, ((x, y), (x + 50, y), (x + 50, y + 70), (x, y + 70)))
    return KeptCard(label, owner, (0, column), spot, **more)


TIDY = KeptTable(
    ("Ana", "Ben"),
    (
        *(planted(f"oak:{2 + column}", 0, column) for column in range(3)),
        *(planted(f"maple:{2 + column}", 1, column) for column in range(2)),
        *(KeptCard(f"willow:{value}", 0) for value in range(1, 8)),
        *(KeptCard(f"cassia:{value}", 1) for value in range(1, 8)),
    ),
    ((0, 800, 600),),
)
DOUBTFUL = replace(
    TIDY,
    cards=(
        planted("oak:2", 0, 0, is_sure=False, rival="oak:1"),
        *TIDY.cards[1:-1],
        KeptCard("cassia:7", spot=TIDY.cards[0].spot),
    ),
    doubts=(
        Doubt(Matter.DECK, (3, 4)),
        Doubt(Matter.NEIGHBOURS, (1, 2)),
        Doubt(Matter.LEFT_OUT, (18,)),
        Doubt(Matter.HAND, tuple(range(5, 12))),
        Doubt(Matter.PLANTED_ROW, (3, 4)),
        Doubt(Matter.EDGE, player=1),
        Doubt(Matter.HIDDEN, player=1, cells=((0, 2), (1, 0))),
    ),
)


def edit(table, **change):
    return edits.edited(table, msgspec.convert(change, edits.TableEdit), RETAIL_SPECIES)[0]


def asked(table):
    return [question["text"] for question in asking.questions(table)]


@pytest.fixture
def games(data):
    with Journal(data, 0.01) as journal:
        yield PhotoGames(journal, Pictures(data, 10**8))


def test_every_question_has_a_button_that_settles_it():
    assert asked(TIDY) == []
    questions = asking.questions(DOUBTFUL)
    assert len(questions) == 10
    for question in questions:
        changes = [one["edit"] for one in question["answers"] if one["edit"]]
        assert changes
        for change in changes:
            left = asked(edit(DOUBTFUL, **change)).count(question["text"])
            assert left == asked(DOUBTFUL).count(question["text"]) - 1


def test_a_card_in_two_places_is_asked_about_until_one_is_changed():
    table = edit(TIDY, do="card", key=0, label="cassia:1", owner=0, cell=(0, 0))
    assert asked(table)[0].startswith(
        "Cassia 1 appears twice, in Ana's arboretum and in Ben's hand"
    )
    assert asked(edit(table, do="card", key=12, label="cassia:8", owner=1)) == []


@pytest.mark.parametrize(
    ("change", "labels"),
    [
        (
            {"key": 2, "label": "oak:2", "cell": (0, 2)},
            ["Ana's row 1, column 1", "Ana's row 1, column 3"],
        ),
        ({"key": 5, "label": "oak:2"}, ["Ana's row 1, column 1", "Ana's hand"]),
        ({"key": 5, "label": "willow:2"}, ["1: Ana's hand", "2: Ana's hand"]),
    ],
)
def test_the_buttons_for_a_card_in_two_places_differ_and_show_their_own_card(change, labels):
    table = edit(TIDY, do="card", owner=0, **change)
    (question,) = asking.questions(table)
    assert [one["label"] for one in question["answers"]] == labels
    for one in question["answers"]:
        spot = table.cards[one["form"]["key"]].spot
        assert one["spot"] == (spot and vars(spot))


@pytest.mark.parametrize(
    "table",
    [
        replace(TIDY, doubts=(Doubt(Matter.DECK, (3, 4)),)),
        edit(TIDY, do="card", key=5, label="oak:2", owner=0),
        edit(TIDY, do="to-hand", player=1, keys=[3, 4]),
    ],
    ids=["another deck", "a card twice", "nothing planted"],
)
def test_only_a_real_game_has_a_winner_and_enters_the_record(games, data, table):
    one = games.begin(table, "arboretum", None, b"")
    assert game_view(one, Pictures(data, 0))["pad"]["text"].startswith("No winner yet")
    assert record(games._journal) == []
    games.change(one, TIDY, "")
    assert record(games._journal)[0]["games"] == 1


def test_a_later_photo_of_the_wrong_deck_takes_only_its_own_cards_with_it():
    spot = replace(TIDY.cards[0].spot, photo=1)
    strangers = tuple(KeptCard(f"dogwood:{n}", 2, (0, n), spot, is_sure=False) for n in (1, 2, 3))
    table = KeptTable(
        ("Ana", "Ben", "Player 3"),
        (*TIDY.cards, *strangers),
        doubts=(Doubt(Matter.DECK, (19, 20, 21)),),
    )
    table = pressed(table, asked(table)[0], "No")
    assert (table.players(), asked(table)) == (TIDY.players(), [])


def test_a_tap_outlasts_another_phone_s_change_only_if_that_was_about_something_else():
    now = edit(TIDY, do="hand", player=0, labels=["oak:8"])
    assert two_phones.still_applies(edits.SetHand(1, ["oak:7"]), TIDY, now)
    assert not two_phones.still_applies(edits.SetHand(0, ["oak:7"]), TIDY, now)
    assert not two_phones.still_applies(edits.LeaveOut(5), TIDY, now)
    three = edit(TIDY, do="add-player")
    moved_up = edit(edit(three, do="remove-player", player=0), do="add-player")
    assert not two_phones.still_applies(edits.Rename(1, "Bo"), three, moved_up)


def test_a_table_that_noted_its_corrections_by_photo_still_opens():
    stored = tags.encode(TableVersion(TIDY))
    del stored["table"]["corrected_places"]
    stored["table"]["corrected"] = [0]
    assert tags.decode(stored).table == TIDY


def test_removing_a_player_leaves_the_others_their_cards():
    table = edit(edit(TIDY, do="add-player"), do="remove-player", player=0)
    assert table.players()[0] == TIDY.players()[1]
    assert asked(table) == ["Where is Player 3's arboretum?"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"do": "card", "label": "oak:8", "owner": 0, "cell": (0, 1)}, "another card is planted"),
        ({"do": "card", "label": "oak:8", "owner": 0, "cell": (0, 10**9)}, "too far"),
        ({"do": "card", "label": "oak:9", "owner": 0}, "9"),
        ({"do": "card", "label": "oak:8", "owner": 2}, "not understood"),
        ({"do": "leave-out", "key": -1}, "not understood"),
        ({"do": "remove-player", "player": 0}, "two players"),
        ({"do": "rename", "player": 0, "name": " ben"}, "same name"),
        ({"do": "rename", "player": 0, "name": ""}, "1 to 40"),
    ],
)
def test_a_change_that_cannot_be_is_refused_and_changes_nothing(games, change, words):
    one = games.begin(TIDY, "arboretum", None, b"")
    with pytest.raises(InputError, match=words):
        games.change(one, edit(TIDY, **change), "")
    assert games.open(1).table == TIDY


LABELS = st.sampled_from(["oak:2", "oak:8", "maple:3", "cassia:7"])
KEYS, PLAYERS = st.integers(0, 19), st.integers(0, 2)
CELLS = st.none() | st.tuples(st.integers(-1, 1), st.integers(-1, 4))
EDITS = st.one_of(
    st.builds(edits.SetCard, LABELS, PLAYERS, CELLS, st.none() | KEYS),
    st.builds(edits.LeaveOut, KEYS),
    st.builds(edits.SetHand, PLAYERS, st.lists(LABELS)),
    st.builds(edits.MoveToHand, PLAYERS, st.lists(KEYS, max_size=3)),
    st.builds(edits.AddPlayer),
    st.builds(edits.RemovePlayer, PLAYERS),
)


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(EDITS, max_size=6))
def test_any_changes_are_undone_and_redone_one_by_one(games, data, changes):
    one, tables = games.begin(DOUBTFUL, "arboretum", None, b""), [DOUBTFUL]
    for change in changes:
        with suppress(InputError):
            games.change(one, *edits.edited(one.table, change, RETAIL_SPECIES))
            tables.append(one.table)
            assert json.dumps(game_view(one, Pictures(data, 0)))
    for table in tables[-2::-1]:
        games.undo(one := games.open(one.game.number))
        assert one.table == table
    for table in tables[1:]:
        games.redo(one)
        assert one.table == table
    assert (one.version().redo, games.open(one.game.number).table) == (None, tables[-1])


def test_it_is_a_past_game_that_leaves_the_live_one_alone(data, treeferee):
    night = Evening(data)
    games = PhotoGames(night.journal, Pictures(data, 10**8))
    one = games.begin(TIDY, "arboretum", None, b"a picture")
    games.change(one, edit(TIDY, do="rename", player=1, name="Bo"), "Ben is Bo.")
    exported = treeferee("history", "export", 2).json
    assert (exported["players"], exported["corrections"]) == (["Ana", "Bo"], ["Ben is Bo."])
    assert exported["result"]["scores"] == {"Ana": 3, "Bo": 2}
    assert night.journal.under_way().number == 1
    with pytest.raises(InputError, match="scored from photos"):
        night.current.take_up(night.journal.game(2))


def test_a_game_is_scored_and_corrected_while_the_journal_takes_nothing(games, data):
    with closing(sqlite3.connect(data / database.NAME)) as other:
        other.execute("BEGIN IMMEDIATE")
        games.begin(TIDY, "arboretum", None, b"")
        games.change(games.open(1), fewer := edit(TIDY, do="leave-out", key=2), "")
        assert games.open(1).table == fewer
    games._journal.catch_up()
    with Journal(data) as journal:
        assert journal.game(1).result["scores"] == {"Ana": 2, "Ben": 2}


def with_photo(table, labels, folder, **whose):
    write_photo(file := Path(folder, "photo.jpg"), row_picture(labels))
    reader = decks.reader_of(None)
    photo = Photo.read(file, reader)
    return joining.with_photo(table, photo, reader, len(table.photos), Whose(**whose)).table


def rows(table):
    return [" ".join(str(p.grid[cell]) for cell in sorted(p.grid)) for p in table.players()]


def pressed(table, question, label):
    (answers,) = (one["answers"] for one in asking.questions(table) if one["text"] == question)
    return edit(table, **next(one["edit"] for one in answers if one["label"] == label))


def test_a_second_view_of_an_arboretum_counts_only_if_it_is_fuller(tmp_path):
    table = with_photo(KeptTable(), "oak:1 oak:4", tmp_path)
    with pytest.raises(InputError, match="nothing that the game lacks"):
        with_photo(table, "oak:1 oak:4", tmp_path)
    table = with_photo(table, "oak:1 oak:4 oak:6", tmp_path)
    assert [len(player.grid) for player in table.players()] == [3, 0]
    table = with_photo(table, "maple:1 maple:8 willow:2 cassia:3 dogwood:5 oak:7 oak:2", tmp_path)
    assert asked(table) == ["Where is Player 2's arboretum?"]


def test_another_photo_undoes_no_correction_and_gives_no_hand_by_a_guess(tmp_path):
    hand = "maple:1 maple:8 willow:2 cassia:3 dogwood:5 oak:7"
    table = edit(with_photo(KeptTable(), "oak:1 oak:4 oak:6", tmp_path), do="leave-out", key=0)
    with pytest.raises(InputError, match="undo corrections"):
        with_photo(table, "oak:1 oak:4 oak:6", tmp_path)
    both = with_photo(with_photo(table, "cassia:1 cassia:8", tmp_path), f"{hand} oak:2", tmp_path)
    assert (asked(both)[0], both.held(0), both.held(1)) == ("Is this a hand?", [], [])
    table = edit(table, do="hand", player=0, labels=hand.split()[:5])
    table = with_photo(table, f"{hand} oak:2", tmp_path)
    assert (len(table.names), len(table.held(0)), table.planted(1)) == (2, 7, {})


def test_in_a_view_of_the_whole_table_a_player_s_hand_is_the_one_behind_their_cards(table):
    reader = decks.reader_of(None)
    photo = Photo.read(table[1], reader)
    whole = joining.with_photo(KeptTable(), photo, reader, 0).table
    for player in range(2):
        lacking = edit(whole, do="hand", player=player, labels=[])
        again = joining.with_photo(lacking, photo, reader, 1, Whose(player)).table
        assert again.players() == whole.players()


def test_a_correction_holds_back_no_other_arboretum_of_its_photo(tmp_path):
    table = edit(TIDY, do="card", key=0, label="oak:1", owner=0, cell=(0, 0))
    table = with_photo(table, "maple:2 maple:3 maple:5 maple:8", tmp_path)
    assert rows(table) == ["oak:1 oak:3 oak:4", "maple:2 maple:3 maple:5 maple:8"]


def test_a_fuller_view_adds_to_a_corrected_arboretum_and_keeps_the_corrections(tmp_path):
    table = edit(TIDY, do="card", key=0, label="dogwood:2", owner=0, cell=(0, 0))
    table = edit(table, do="card", label="oak:5", owner=0, cell=(0, 3))
    table = edit(table, do="leave-out", key=len(table.cards) - 1)
    table = with_photo(table, "oak:1 oak:2 oak:3 oak:4 oak:5", tmp_path)
    assert rows(table)[0] == "oak:1 dogwood:2 oak:3 oak:4"
    assert sorted(table.planted(0)) == [(0, column) for column in range(-1, 3)]


HAND = "maple:1 maple:8 willow:2 cassia:3 dogwood:5 oak:7 oak:2"


def test_a_first_photo_of_just_a_row_is_asked_about(tmp_path):
    table = with_photo(KeptTable(), HAND, tmp_path)
    assert (asked(table)[0], rows(table)) == ("Is this a hand?", ["", ""])
    assert rows(pressed(table, "Is this a hand?", "No, it is an arboretum")) == [HAND, ""]
    assert "Is this a hand?" not in asked(pressed(table, "Is this a hand?", "Leave them out"))
    table = pressed(table, "Is this a hand?", "Yes, Player 2's")
    meant = with_photo(table, "oak:1 oak:4", tmp_path, arboretum_of=1)
    assert (rows(meant), len(meant.held(1))) == (["", "oak:1 oak:4"], 7)
    assert asked(meant) == ["Where is Player 1's arboretum?"]


def test_a_hand_that_came_first_is_given_to_no_arboretum_by_a_guess(tmp_path):
    table = pressed(with_photo(KeptTable(), HAND, tmp_path), "Is this a hand?", "Yes, Player 1's")
    table = with_photo(table, "oak:1 oak:4", tmp_path)
    assert (asked(table)[0], table.held(0)) == ("Is this a hand?", [])


@pytest.mark.slow
def test_a_hand_that_came_first_finds_its_arboretum_in_a_photo_of_the_table(table, tmp_path):
    reader, hand = decks.reader_of(None), table[0].players[1].hand
    first = with_photo(KeptTable(), " ".join(map(str, hand)), tmp_path)
    for start in (first, pressed(first, "Is this a hand?", "Yes, Player 1's")):
        whole = joining.with_photo(start, Photo.read(table[1], reader), reader, 1).table
        assert {frozenset(player.cards) for player in whole.players()} == {
            frozenset(player.cards) for player in table[0].players
        }
        assert asked(whole) == []


def test_a_hand_that_was_cut_off_gives_way_to_a_full_view_of_it(table):
    reader = decks.reader_of(None)
    photo = Photo.read(table[1], reader)
    whole = joining.with_photo(KeptTable(), photo, reader, 0).table
    cut = without(whole, whole.held(0)[:2])
    assert joining.with_photo(cut, photo, reader, 1).table.players() == whole.players()


def test_a_sure_card_takes_its_name_from_an_unsure_one_of_an_earlier_photo(tmp_path):
    table = with_photo(KeptTable(), "oak:1 oak:4 maple:3", tmp_path)
    key = next(key for key, card in enumerate(table.cards) if card.label == "oak:4")
    misread = replace(table.cards[key], label="cassia:8", is_sure=False, rival="oak:4")
    table = replace(table, cards=(*table.cards[:key], misread, *table.cards[key + 1 :]))
    table = with_photo(table, "cassia:1 cassia:8 willow:2", tmp_path)
    assert sorted(str(card) for player in table.players() for card in player.cards) == sorted(
        ["oak:1", "oak:4", "maple:3", "cassia:1", "cassia:8", "willow:2"]
    )
    assert any("Oak 4?" in question["text"] for question in asking.questions(table))
