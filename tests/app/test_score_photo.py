"""The whole path on generated pictures. Real photos are measured apart."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from row_photos import row_picture, with_strangers

from treeferee.datasets import tables
from treeferee.game.arboretum.scoring import score
from treeferee.game.arboretum.table import grid_rows
from treeferee.hardware.photos import read_photo, write_photo


def labels(grid):
    return [[card and str(card) for card in row] for row in grid_rows(grid)]


def photo_of_row(name, text):
    write_photo(Path(name), row_picture(text))
    return name


@pytest.mark.parametrize(("seed", "players", "tilt"), [(1, 2, 0.2), (2, 3, 0.75), (3, 4, 0.1)])
def test_a_whole_table_is_read_and_scored(treeferee, seed, players, tilt):
    made = tables.table_picture(seed, players, (2200, 2000), tilt)
    write_photo(Path("t.jpg"), made.picture)
    answer = treeferee("score", "t.jpg", "--json").json
    for read, truth in zip(answer["players"], score(made.players).scores, strict=True):
        assert read["grid"] == labels(truth.player.grid)
        assert sorted(read["hand"]) == sorted(map(str, truth.player.hand))
        assert read["total"] == truth.total


@pytest.mark.parametrize("turns", [1, 2])
def test_the_camera_may_face_any_way(treeferee, table, turns):
    write_photo(Path("t.png"), np.rot90(table[0].picture, turns))
    grids = [player["grid"] for player in treeferee("score", "t.png", "--json").json["players"]]
    assert sorted(grids, key=str) == sorted((labels(p.grid) for p in table[0].players), key=str)


@pytest.mark.slow
def test_a_mirrored_photo_gives_the_same_result_in_its_own_pixels(treeferee, table):
    write_photo(Path("m.jpg"), cv2.flip(table[0].picture, 1))
    answer = treeferee("score", "m.jpg", "--json").json
    assert [one["grid"] for one in answer["players"]] == [labels(p.grid) for p in table[0].players]
    picture = row_picture("maple:1 maple:8 willow:2 cassia:3 dogwood:5 jacaranda:7 oak:4")
    write_photo(Path("t.png"), picture)
    write_photo(Path("m.png"), cv2.flip(picture, 1))
    true, mirrored = (
        treeferee("detect", file, "--deck", "arboretum", "--json").json["cards"]
        for file in ("t.png", "m.png")
    )
    for card, image in zip(true, mirrored, strict=True):
        x, y = card["center"]
        assert (image["label"], image["sure"]) == (card["label"], card["sure"])
        assert image["center"] == pytest.approx([picture.shape[1] - 1 - x, y], abs=0.2)
        assert (image["angle"] + card["angle"] + 180) % 360 == pytest.approx(180, abs=0.2)


def test_a_photo_of_just_a_hand_is_asked_about(treeferee):
    photo = photo_of_row("h.jpg", "maple:1 maple:8 willow:2 cassia:3 dogwood:5 jacaranda:7 oak:2")
    assert treeferee("score", photo, "--json").json["questions"][0].startswith("Is this a hand?")


def test_a_table_that_cannot_be_is_not_kept(treeferee):
    Path("ben.txt").write_text("Ben:\nmaple 1, maple 2\nhand: maple 8")
    Path("cleo.txt").write_text("Cleo:\nhand: oak 8")
    keep = ("ben.txt", "--one-game", "--keep")
    assert treeferee("score", photo_of_row("t.jpg", "oak:1 oak:4 oak:4"), *keep).refused("twice")
    assert treeferee("score", "cleo.txt", *keep).refused("Cleo has planted nothing")
    write_photo(Path("other.jpg"), with_strangers())
    assert treeferee("score", "other.jpg", *keep).refused("do not look like this deck")


@pytest.mark.slow
def test_the_picture_and_the_saved_table_agree_with_the_score(treeferee, table):
    answer = treeferee(
        "score",
        table[1],
        "--players",
        "Ana,Zo\u00eb",
        "--out",
        "o.png",
        "--save",
        "t.txt",
        "--json",
    ).json
    assert treeferee("score", "t.txt", "--json").json["players"] == answer["players"]
    outlined = (read_photo(Path("o.png")) == (110, 205, 40)).all(axis=2)
    assert outlined.mean() > 0.002


def test_a_card_seen_twice_is_a_question_that_a_fix_settles(treeferee):
    photo = photo_of_row("t.jpg", "oak:1 oak:4 oak:4")
    assert "Oak 4" in " ".join(treeferee("score", photo, "--json").json["questions"])
    cards = treeferee("detect", photo, "--deck", "arboretum", "--json").json["cards"]
    last = 1 + max(range(3), key=lambda index: cards[index]["center"][0])
    answer = treeferee("score", photo, "--fix", f"{last}=oak 8", "--json").json
    assert answer["players"][0]["grid"] == [["oak:1", "oak:4", "oak:8"]]
    assert [words.partition("?")[0] for words in answer["questions"]] == [
        "Where is the hand of Player 1"
    ]


def test_a_card_is_corrected_or_dropped_by_its_name(treeferee):
    photo = photo_of_row("t.jpg", "oak:1 maple:4 oak:6")
    answer = treeferee(
        "score", photo, "--fix", "maple:4=willow:2", "--fix", "oak 6=none", "--json"
    ).json
    assert answer["players"][0]["grid"] == [["oak:1", "willow:2"]]
    assert treeferee("score", photo, "--fix", "oak:7=oak:8").refused("no card was read as oak:7")


def test_a_hand_may_be_another_photo(treeferee):
    hand = "maple:1 maple:8 willow:2 cassia:3 dogwood:5 jacaranda:7 oak:2"
    Path("t.txt").write_text("oak 1, oak 4")
    for source in (photo_of_row("t.jpg", "oak:1 oak:4"), "t.txt"):
        answer = treeferee(
            "score", source, "--hand", f"1={photo_of_row('h.jpg', hand)}", "--json"
        ).json
        assert sorted(answer["players"][0]["hand"]) == sorted(hand.split())
        assert answer["players"][0]["total"] == 3


@pytest.mark.slow
def test_photos_of_each_player_are_one_game_only_if_that_is_said(treeferee):
    hands = (
        "maple:1 maple:8 willow:2 cassia:3 dogwood:5 jacaranda:7 oak:2",
        "maple:2 maple:7 willow:3 cassia:4 dogwood:6 jacaranda:8 willow:1",
    )
    rows = ("oak:1 oak:4", hands[0], "cassia:1 cassia:8", hands[1])
    files = [photo_of_row(f"{number}.jpg", row) for number, row in enumerate(rows)]
    answer = treeferee("score", *files, "--one-game", "--players", "Ana,Ben", "--json").json
    assert [player["total"] for player in answer["players"]] == [3, 5]
    assert answer["winners"] == ["Ben"]
    apart = treeferee("score", *files[::2], "--json")
    assert (len(apart.out.splitlines()), "--one-game" in apart.err) == (2, True)
    assert treeferee("score", *files[1::-1], "--one-game").refused("shows only a hand")
    assert treeferee("score", files[0], "--hand", f"1={files[1]}", "--json").json["winners"] is None


@pytest.mark.parametrize(
    "habits",
    [tables.Habits((0.45, 0), "fan", 0.4), tables.Habits((0, 0.45), "overlapped", 0.25)],
    ids=["rows overlap", "columns overlap"],
)
@pytest.mark.slow
def test_an_untidy_table_is_read(treeferee, habits):
    made = tables.table_picture(4, habits=habits)
    write_photo(Path("t.jpg"), made.picture)
    answer = treeferee("score", "t.jpg", "--json").json
    for read, truth in zip(answer["players"], made.players, strict=True):
        assert read["grid"] == labels(truth.grid)
        assert sorted(read["hand"]) == sorted(map(str, truth.hand))


def test_a_place_under_glare_is_asked_about(treeferee):
    picture = read_photo(Path(photo_of_row("t.png", "oak:1 oak:4 oak:6")))
    cv2.circle(picture, (557, 205), 85, (250, 250, 250), cv2.FILLED)
    write_photo(Path("t.png"), picture)
    questions = treeferee("score", "t.png", "--json").json["questions"]
    assert any("right of row 1, column 2? Glare" in words for words in questions)


def test_detect_names_nothing_without_a_deck_and_keeps_the_order(treeferee):
    photo_of_row("b.jpg", "oak:1 oak:4")
    cards = treeferee("detect", "b.jpg", "--json").json["cards"]
    assert [(card["label"], len(card["outline"])) for card in cards] == [(None, 4)] * 2
    lines = treeferee("detect", "b.jpg", photo_of_row("a.jpg", ""), "--json").out.splitlines()
    assert lines[1] == '{"image": "a.jpg", "cards": []}'


def test_bad_photos_are_refused_with_their_cause(treeferee, table):
    Path("cut.jpg").write_bytes(table[1].read_bytes()[:30_000])
    Path("words.jpg").write_text("not a picture")
    assert treeferee("score", "missing.jpg").refused(
        "missing.jpg", "No such file", "check its name"
    )
    assert treeferee("score", "cut.jpg").refused("cut.jpg", "cut short", "copy it again")
    assert treeferee("detect", "words.jpg").refused("words.jpg", "not a JPEG", "save it as")
    assert treeferee("score", photo_of_row("bare.jpg", "")).refused("no cards")
    assert treeferee("score", photo_of_row("one.jpg", "oak:1")).refused("no arboretum")
    assert treeferee("score", table[1], "--players", "Ana").refused("2 arboretums")
    assert treeferee("score", table[1], "--out", "nowhere/o.jpg").refused(
        "cannot be written", "make its folder"
    )
    assert treeferee("score", table[1], "--out", table[1]).refused("being read")


def test_players_are_in_the_order_of_their_nearest_photos(treeferee):
    ana, ben = row_picture("oak:1 oak:4"), row_picture("cassia:1 cassia:8")
    write_photo(Path("far.png"), cv2.copyMakeBorder(ben, 300, 300, 300, 300, cv2.BORDER_REPLICATE))
    write_photo(Path("ana.png"), ana)
    write_photo(Path("ben.png"), ben)
    answer = treeferee("score", "far.png", "ana.png", "ben.png", "--one-game", "--json").json
    grids = [player["grid"] for player in answer["players"]]
    assert grids == [[["oak:1", "oak:4"]], [["cassia:1", "cassia:8"]]]
