import shutil

import numpy as np
import pytest

from treeferee.models import crops, detecting, runtime


@pytest.mark.parametrize("side", [20, 64, 700])
def test_a_crop_is_cut_exactly_at_any_scale(side):
    picture = np.zeros((side * 2, side * 2, 3), np.uint8)
    picture[side // 2 : side, side // 2 : side] = 255
    crop = crops.Pyramid(picture).crop(crops.UNIT * side + side / 2 - 0.5, (32, 32))
    assert crop[2:14, 2:14].min() > 240
    assert crop[18:].max() < 15
    assert abs(int(crop[8, 15, 0]) + int(crop[8, 16, 0]) - 255) < 30


def test_a_reversed_window_turns_the_crop_upside_down():
    pyramid = crops.Pyramid(np.random.default_rng(0).integers(0, 255, (32, 32, 3), np.uint8))
    corners = crops.UNIT * 32 - 0.5
    assert np.array_equal(
        pyramid.crop(corners, (32, 32), (1, 1, 0, 0)), pyramid.picture[::-1, ::-1]
    )


def test_a_large_picture_gives_the_same_cards_in_tiles_as_whole(table, monkeypatch):
    picture = crops.Pyramid(table[0].picture).scaled(1500 / table[0].picture.shape[1])
    tiled = runtime.networks().boxes(picture, 0.6)
    monkeypatch.setattr(runtime, "_TILE_PIXELS", picture.size)
    monkeypatch.setattr(runtime, "_TILE_WIDTH_PX", picture.size)
    whole = runtime.networks().boxes(picture, 0.7)
    assert len(whole) > 20
    for box in whole:
        assert min(np.abs(box.corners.mean(0) - one.corners.mean(0)).max() for one in tiled) < 2


def test_ncnn_gives_the_answers_that_torch_gave_when_the_detector_was_exported():
    stored = np.load(runtime.SHIPPED / "detector.npz")
    answer = runtime.networks().detector_maps(stored["picture"], detecting.STRIDE)
    assert np.ptp(stored["answer"]) > 5
    # The weights are exported in half precision.
    assert answer == pytest.approx(stored["answer"], abs=0.01 * float(np.ptp(stored["answer"])))


def test_ncnn_gives_the_answers_that_torch_gave_when_the_crown_network_was_exported():
    stored = np.load(runtime.SHIPPED / "crown.npz")
    spread = float(np.ptp(stored["answer"]))
    assert spread > 5
    answer = runtime.networks().crown(stored["picture"])
    assert answer == pytest.approx(stored["answer"], abs=0.01 * spread)


def test_a_missing_network_is_named(tmp_path):
    with pytest.raises(OSError, match=r"numeral\.param is missing"):
        runtime.Networks(tmp_path).numeral(np.zeros((32, 24), np.uint8))


def test_a_folder_of_five_networks_is_kept_and_refused(treeferee, table, monkeypatch, tmp_path):
    five = tmp_path / "five"
    shutil.copytree(runtime.SHIPPED, five, ignore=shutil.ignore_patterns("corners.*"))
    monkeypatch.setenv("TREEFEREE_MODELS", str(five))
    runtime.networks.cache_clear()
    advice = f"treeferee train --start {five} --only corners"
    assert treeferee("detect", table[1]).refused("TREEFEREE_MODELS", "lacks corners", advice)
    assert treeferee("train", "--start", five, "--only", "finder").refused("add --only corners")
    assert treeferee("play").refused("lacks corners")
    assert runtime.missing_from(five) == ["corners"]
    monkeypatch.setenv("TREEFEREE_MODELS", str(tmp_path / "nowhere"))
    assert treeferee("detect", table[1]).refused("nowhere", "holds no networks")


def test_the_shipped_weights_stay_small():
    assert 0 < sum(file.stat().st_size for file in runtime.SHIPPED.iterdir()) < 25e6
