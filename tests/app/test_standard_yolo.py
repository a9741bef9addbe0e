"""Data sets and models in Ultralytics' formats, going out and coming in."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml

from treeferee import decks
from treeferee.models import crops, detecting, runtime, validation
from treeferee.models.exported import ExportedModel
from treeferee.models.precision import mean_average_precision
from treeferee.settings import NAME
from treeferee.teaching import deck_model
from treeferee.vision.decks import store

TABLE = ("--game", "baobab", "--players", "Ana,Ben", "--deck", "round", "--json")


@pytest.fixture(scope="module")
def model(tmp_path_factory, fixtures):
    folder = tmp_path_factory.mktemp("round_ncnn_model")
    deck = store.read_archive(fixtures / "simulated-round" / "deck.zip")
    list(deck_model.write_model(deck, folder, 30))
    return folder


def edited(model, **changes):
    shutil.copytree(model, folder := Path("edited"), dirs_exist_ok=True)
    about = yaml.safe_load((model / "metadata.yaml").read_text())
    (folder / "metadata.yaml").write_text(yaml.safe_dump(about | changes))
    return folder


def test_mean_average_precision_by_a_worked_example():
    here, there = crops.UNIT * 10, crops.UNIT * 10 + 50
    boxes = [(0.9, 0, here), (0.8, 0, here + 1), (0.7, 0, there), (0.6, 1, here)]
    # Class 0 is right, repeated, right: (1 + 2/3) / 2. Class 1 lies in the wrong place.
    labels = [(0, here), (0, there), (1, there)]
    assert mean_average_precision([(labels, boxes)]) == pytest.approx((5 / 6 + 0) / 2)


@pytest.mark.slow
def test_a_deck_s_model_names_the_cards_of_its_data_set(treeferee, data, model):
    assert treeferee("deck", "dataset", "round", "set", "--scenes", 40).status == 0
    assert treeferee("deck", "dataset", "round", "set").refused("exists already")
    about = yaml.safe_load(Path("set/data.yaml").read_text())
    assert list(about["names"].values()) == list(decks.load("round").labels)
    held_back = sorted(Path("set", about["val"]).iterdir())
    assert (len(held_back), len(list(Path("set/labels/train").iterdir()))) == (8, 32)
    assert validation.of_export(model, held_back) > 0.6


@pytest.mark.slow
def test_the_written_model_gives_the_detector_s_own_boxes(data, model, table):
    deck = decks.load("square")
    picture = next(deck_model.deck_tables.tables(deck_model.own_deck(deck), 1, 0, 1)).picture
    ours = [find for find in detecting.finds_in(picture, 0.7)[0] if find.kind == runtime.CARD]
    theirs = ExportedModel(model).boxes(picture, 0)
    overlaps = [max(crops.overlap(one.corners, box.corners) for box in theirs) for one in ours]
    assert (len(ours) > 3, np.median(overlaps) > 0.8) == (True, True)


@pytest.mark.slow
def test_a_model_from_the_settings_helps_to_referee(treeferee, data, fixtures, model, monkeypatch):
    asked, boxes = [], ExportedModel.boxes
    monkeypatch.setattr(ExportedModel, "boxes", lambda *given: asked.append(1) or boxes(*given))
    (data / NAME).write_text(f"model = {edited(model, imgsz=[256, 256]).resolve()}\n")
    folder = fixtures / "simulated-round"
    run = treeferee("check", folder, "--json")
    assert (run.json["right"], run.json["broken"], len(asked) > 50) == (9, 0, True)
    asked.clear()
    assert (treeferee("check", fixtures / "simulated-arboretum").status, asked) == (0, [])


@pytest.mark.slow
def test_a_model_that_does_not_fit_is_refused_with_the_reason(treeferee, data, fixtures, model):
    def replay(path):
        return treeferee("replay", fixtures / "simulated-round/video.mp4", *TABLE, "--model", path)

    names = list(decks.load("round").labels)
    Path("best.pt").write_bytes(b"weights")
    assert replay("best.pt").refused("not an export for ncnn", "yolo export model=best.pt")
    assert replay("nowhere").refused("no such folder")
    assert replay(".").refused("no metadata.yaml")
    assert replay(edited(model, task="detect")).refused("'detect'", "rotated boxes")
    assert replay(edited(model, end2end=True)).refused("nms")
    assert replay(edited(model, names={0: "plane"})).refused("do not fit the size and names")
    strange = dict(enumerate([*names[:-1], "plane"]))
    assert replay(edited(model, names=strange)).refused("lacks chameleon", "has no plane")
    assert treeferee("play", "--model", "edited").refused("needs a taught deck")
    shuffled = dict(enumerate(np.roll(names, 1).tolist()))
    assert replay(edited(model, names=shuffled)).refused("of the deck's 9 types rightly")
    (edited(model) / "model.ncnn.bin").write_bytes(b"cut off")
    assert "missing or damaged" in replay("edited").err
