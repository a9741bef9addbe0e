"""Teaching and recognition, on generated decks."""

import json
import math
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from drawn_cards import face, photo

from treeferee import decks
from treeferee.datasets import tables
from treeferee.datasets.art import baobab, motifs, paint
from treeferee.game.arboretum.cards import RETAIL_SPECIES
from treeferee.game.arboretum.scoring import score
from treeferee.game.baobab.cards import GROUNDED, CardType
from treeferee.hardware.photos import read_photo, write_photo
from treeferee.models import crops
from treeferee.models.crops import Pyramid
from treeferee.vision.decks import store
from treeferee.vision.decks.teaching import margins, rows
from treeferee.vision.detect.photos import find_cards

OTHER_NAMES = {name: name for name in RETAIL_SPECIES} | {
    "blue-spruce": "épicéa",
    "jacaranda": "lilac",
    "royal-poinciana": "flame-tree",
}


def named(treeferee, name, deck):
    """The cards of a one-row photo, from the left."""
    cards = treeferee("detect", name, "--deck", deck, "--json").json["cards"]
    return sorted(cards, key=lambda card: card["center"][0])


@pytest.fixture
def taught(treeferee):
    run = treeferee(
        "teach", "mine", photo("t.jpg", [face(n) for n in range(5)]), "--labels", "a, b,c,d,e"
    )
    assert (run.status, run.err) == (0, "")
    return decks.folder_of("mine")


def test_cards_are_known_at_any_rotation_under_other_light(treeferee, taught):
    angles = [0.4, 2.0, 3.5, 5.0, 1.0]
    test = photo("q.jpg", [face(n) for n in (4, 0, 3, 1, 77)], 5, 1, 0.1, angles, (0.5, 0.7, 0.9))
    *known, stranger = named(treeferee, test, "mine")
    assert [(card["label"], card["sure"]) for card in known] == [(label, True) for label in "eadb"]
    assert np.allclose(
        [card["angle"] for card in known], np.degrees(np.add(angles[:4], 0.12)), atol=4
    )
    assert not stranger["sure"]


def test_a_corner_numeral_is_enough_to_tell_cards_apart(treeferee):
    treeferee(
        "teach", "n", photo("t.jpg", [face(1, v) for v in (3, 5, 6, 8)], 2), "--labels", "3,5,6,8"
    )
    cards = named(
        treeferee,
        photo("q.jpg", [face(1, v) for v in (8, 3, 6, 5, 4)], 5, 2, 0.1, [3, 1, 0, 4, 0]),
        "n",
    )
    assert [card["label"] for card in cards if card["sure"]] == ["8", "3", "6", "5"]


def test_a_folder_of_cropped_pictures_and_further_calls(treeferee):
    Path("cards/b").mkdir(parents=True)
    for name, seed in (("a.png", 0), ("a (2).JPG", 1), ("b/1.png", 2)):
        write_photo(Path("cards", name), face(seed)[5:-5, 5:-5, :3])
    Path("cards/._a.png").write_bytes(b"\0")
    assert treeferee("teach", "./deck", "cards").status == 0
    assert treeferee("teach", "./deck", photo("t.jpg", [face(3)], 1), "--labels", "c").status == 0
    cards = named(treeferee, photo("q.jpg", [face(n) for n in range(4)], 4, 3), "./deck")
    assert [card["label"] for card in cards] == ["a", "a", "b", "c"]


def test_one_card_a_species_scores_another_edition(treeferee):
    made = tables.table_picture(
        4, size_wh=(2200, 2400), art=lambda c: face(RETAIL_SPECIES.index(c.species), c.value)
    )
    write_photo(Path("table.jpg"), made.picture)
    labels = ",".join(
        f"{name.title()} {index % 7 + 2}" for index, name in enumerate(OTHER_NAMES.values())
    )
    sample = photo(
        "t.jpg", [face(index, index % 7 + 2) for index in range(10)], 5, angles=[0, math.pi] * 5
    )
    assert (
        treeferee("teach", "other", sample, "--game", "arboretum", "--labels", labels).status == 0
    )
    players = treeferee("score", "table.jpg", "--deck", "other", "--json").json["players"]
    for player, truth in zip(players, score(made.players).scores, strict=True):
        assert set(player["hand"]) == {
            f"{OTHER_NAMES[card.species]}:{card.value}" for card in truth.player.hand
        }
        assert player["total"] == truth.total
    Path("t.txt").write_text("Lilac 1, epicea 2, lilac 8")
    assert (
        treeferee("score", "t.txt", "--deck", "other", "--json").json["players"][0]["paths"][
            "lilac"
        ]["points"]
        == 6
    )


def area(polygon):
    return cv2.contourArea(np.array(polygon, np.float32))


@pytest.mark.parametrize("square", [False, True])
def test_baobab_parts_are_found_shown_and_corrected(treeferee, square):
    rng = np.random.default_rng(2)
    layout = baobab.Layout.random(rng, square=square)
    art = baobab.game_deck(rng, layout)
    run = treeferee(
        "teach",
        "b",
        photo("t.jpg", [art[card] for card in CardType], angles=list(range(9))),
        "--game",
        "baobab",
    )
    assert (run.err, "back" in run.out) == ("", True)
    for reference in decks.load("b").references:
        assert area(reference.outline) == pytest.approx(area(layout.outline), rel=0.07)
        assert len(reference.bees) == len(layout.bees) * (reference.label == "bees")
        if reference.label in GROUNDED:
            expected = cv2.intersectConvexConvex(
                *(cv2.convexHull(p.astype(np.float32)) for p in (layout.ground, layout.outline))
            )[0]
            assert area(reference.ground) == pytest.approx(expected, rel=0.25)
    assert [
        card["label"]
        for card in named(treeferee, photo("q.jpg", [art["back"], art["bat"]], 2), "b")
    ] == ["back", "bat"]
    assert (
        treeferee("deck", "mark", "b", "Monkey", "--ground", "30,30 70,30 70,70 30,70").status == 0
    )
    assert treeferee("deck", "mark", "b", "bees", "--bee", "40,40,10").status == 0
    corrected = {reference.label: reference for reference in decks.load("b").references}
    assert (round(area(corrected["monkey"].ground), 2), len(corrected["bees"].bees)) == (0.16, 1)
    assert treeferee("deck", "mark", "b", "bat", "--bee", "40,40,10").refused("only the bees")
    assert treeferee("deck", "show", "b", "--out", "sheet.png").status == 0
    assert (read_photo(Path("sheet.png")) == (255, 0, 255)).all(axis=2).any()


def test_a_miscount_shows_what_was_found_and_changes_nothing(treeferee, taught):
    before = store.load(taught)
    for deck in ("mine", "new"):
        assert treeferee("teach", deck, "t.jpg", "--labels", "x,y").refused(
            "found 5 cards (rows of 3, 2)", "check that your list", "found.jpg"
        )
    assert read_photo(decks.data_folder() / "found.jpg").size
    assert (store.load(taught), [folder.name for folder in taught.parent.iterdir()]) == (
        before,
        ["mine"],
    )


def test_poor_pictures_and_look_alikes_are_warned_of(treeferee):
    blurred, pale = face(1), face(2)
    blurred[..., :3] = cv2.GaussianBlur(blurred[..., :3], (0, 0), 4)
    pale[..., :3] = pale[..., :3] // 6 + 208
    run = treeferee(
        "teach", "w", photo("t.jpg", [face(0), face(0), blurred, pale], 2), "--labels", "a,b,c,d"
    )
    assert run.status == 0
    for warning in ("Blurred: c.", "very pale: d.", "told apart: a and b."):
        assert warning in run.err


@pytest.mark.parametrize("after", [0, 1, 2])
def test_an_interrupted_call_leaves_the_deck_intact(treeferee, taught, monkeypatch, after):
    before, real, done = store.load(taught), Path.replace, []

    def interrupt(source, target):
        if len(done) == after:
            raise KeyboardInterrupt
        done.append(real(source, target))

    photo("more.jpg", [face(8), face(9)], 2)
    monkeypatch.setattr(Path, "replace", interrupt)
    assert treeferee("teach", "mine", "more.jpg", "--labels", "a,b", "--replace").status != 0
    assert store.load(taught) == before


def test_list_export_import_and_remove(treeferee, taught):
    assert treeferee("deck", "export", "mine", "mine.zip").status == 0
    assert treeferee("deck", "import", "mine.zip", "copy").status == 0
    assert decks.load("copy") == decks.load("mine")
    assert treeferee("deck", "import", "mine.zip", "copy").refused("already")
    assert treeferee("deck", "remove", "copy", "--label", "b").status == 0
    assert "copy: 4 labels" in treeferee("deck", "list").out
    assert treeferee("deck", "remove", "mine").refused("--yes")
    (taught / "notes.txt").write_text("mine")
    assert treeferee("deck", "remove", "mine", "--yes").status == 0
    assert (decks.names(), [file.name for file in taught.iterdir()]) == (["copy"], ["notes.txt"])


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda m: m.update(version=2), "upgrade"),
        (lambda m: m.update(references=m["references"][:1] * 1001), "1001 pictures, and a deck"),
        (lambda m: m.pop("shape"), "missing required field `shape`"),
        (lambda m: m["references"][0].update(picture="../../escape.jpg"), "references[0].picture"),
        (lambda m: m["references"][0].update(picture="0" * 24 + ".jpg"), "missing"),
        (lambda m: m["references"][0].update(outline=[[0, "x"]] * 3), "damaged"),
        (lambda m: m["references"][0].update(label="\x1b[2J"), "printable"),
    ],
)
def test_a_damaged_export_is_refused_and_leaves_nothing(treeferee, taught, damage, words):
    manifest = json.loads((taught / "deck.json").read_text())
    damage(manifest)
    with zipfile.ZipFile("bad.zip", "w") as archive:
        archive.writestr("deck.json", json.dumps(manifest))
        for picture in taught.glob("*.jpg"):
            archive.write(picture, picture.name)
    assert treeferee("deck", "import", "bad.zip", "copy").refused("bad.zip", words)
    assert decks.names() == ["mine"]


def test_a_deck_s_file_errors_say_what_to_do_next(treeferee, data):
    Path("notes.zip").write_text("no zip")
    assert treeferee("deck", "import", "notes.zip", "copy").refused("`treeferee deck export`")
    assert treeferee("deck", "import", "gone.zip", "copy").refused("gone.zip", "check its name")
    assert treeferee("deck", "export", "round", "gone/d.zip").refused("check that the folder")
    assert treeferee("teach", "notes.zip/deck", "t.jpg").refused("check that the folder")
    next(decks.folder_of("round").glob("*.jpg")).unlink()
    assert treeferee("deck", "show", "round").refused("cannot be read", "import a backup")


def test_bad_requests_are_refused_with_their_cause(treeferee, taught):
    assert treeferee("teach", "arboretum", "t.jpg").refused("built-in")
    assert treeferee("teach", "new", "t.jpg").refused("--labels")
    assert treeferee("teach", "new", "t.jpg", "--game", "baobab", "--labels", "monky").refused(
        "did you mean monkey"
    )
    assert treeferee("teach", "mine", "t.jpg", "--game", "baobab").refused("without --game")
    assert treeferee("teach", "./", "t.jpg", "--labels", "a").refused("other files")
    assert treeferee("score", "t.jpg", "--deck", "mine").refused("not an Arboretum deck")
    assert treeferee("detect", "t.jpg", "--deck", "nine").refused("no deck 'nine'", "mine")
    shutil.copy("t.jpg", next(taught.glob("*.jpg")))
    assert treeferee("detect", "t.jpg", "--deck", "mine").refused("is damaged")


def test_a_ground_as_light_as_the_table_is_not_cut_off_a_square_card(treeferee):
    sprites = [paint.blank(160, 160, (40, 130, 50)) for _ in CardType]
    for number, (sprite, label) in enumerate(zip(sprites, CardType, strict=True)):
        motifs.doodle(np.random.default_rng(number), sprite, (80, 60), 30)
        sprite[130:] = (70, 170, 215) if label in GROUNDED else sprite[130:]
    cards = [paint.cut_out(sprite, paint.box(0, 0, 159, 159, 4)) for sprite in sprites]
    pyramid = Pyramid(read_photo(Path(photo("t.jpg", cards, tilt=0.05))))
    found = find_cards(pyramid)
    flower = next(card for card in found if math.dist(card.centre, (500, 230)) < 130)
    others = [card for card in found if card is not flower]
    to_picture = crops.card_to_picture(rows.as_laid(flower).corners)
    cut = replace(flower, corners=crops.mapped(crops.UNIT * (1, 0.85), to_picture))
    whole = margins.made_whole(pyramid, [cut, *others])
    assert np.allclose([crops.sides(card.corners) for card in whole], 125, rtol=0.06)
    assert crops.overlap(whole[0].corners, flower.corners) > 0.9
    # One that is only further from the camera stays as it is.
    nearer = [replace(card, corners=card.corners * 1.1) for card in whole[1:]]
    assert margins.made_whole(pyramid, [whole[0], *nearer])[0] is whole[0]
