import numpy as np
import pytest
import yaml

from treeferee.datasets import portraits, scene_files
from treeferee.datasets.art import paint
from treeferee.datasets.scenes import Kind, scenes
from treeferee.datasets.simulator.dealing import Dealing
from treeferee.datasets.stage import Pose, Stage, camera
from treeferee.models.crops import Pyramid
from treeferee.vision.detect.photos import find_cards


def test_a_seed_decides_the_scenes():
    first, again, other = (next(scenes(seed, 1, count=1)).picture for seed in (7, 7, 8))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_corners_and_visibility_match_the_pixels():
    view = camera((200, 200), 50, 0.5, 1, 0.4)
    stage = Stage(np.random.default_rng(0), (200, 200), view, paint.blank(64, 64, (0, 0, 0)))
    sprite = np.full((90, 60, 4), 255, np.uint8)
    under = stage.lay(sprite, Pose((0, 0)))
    y, x = np.nonzero(stage.picture[..., 0] > 127)
    assert np.allclose(
        [x.min(), y.min(), x.max(), y.max()],
        [*under.corners.min(0), *under.corners.max(0)],
        atol=1.6,
    )
    stage.lay(sprite, Pose((0.5, 0)))
    assert 0.4 < stage.visible(under) < 0.6


def test_files_are_in_the_ultralytics_obb_format(tmp_path):
    scene_files.write_batch(tmp_path, 1, scenes(0, 1, count=120))
    things = {
        file: scene_files.read_things(file) for file in scene_files.finished_pictures(tmp_path)
    }
    rows = np.concatenate([scene_files.read_labels(image) for image in things])
    corners = rows[:, 1:].reshape(-1, 4, 2)
    assert len(things) == 120
    assert set(rows[:, 0]) == {0, 1, 2}
    assert any(scene_files.read_arms(image).max() > 0.9 for image in things)
    assert np.abs((corners.min(1) + corners.max(1)) / 2 - 0.5).max() <= 0.501
    assert {thing.kind for found in things.values() for thing in found} == set(Kind) - {
        Kind.HAND,
        Kind.UNKNOWN,
    }
    names = yaml.safe_load((tmp_path / "data.yaml").read_text())["names"]
    assert names == {0: "card", 1: "round_card", 2: "tin", 3: "hand"}


def test_portraits_cover_every_species_and_value():
    made = list(portraits.portraits(0, 0, 120))
    assert {portrait.species for portrait in made} == {*portraits.SPECIES, "back", "other"}
    assert {portrait.value for portrait in made} >= set(range(9))


def test_a_dealt_clip_s_truth_lies_where_the_finder_sees_its_cards():
    def clear(truth):
        return [card for card in truth.cards if card.showing > 0.9 and not card.under_arm]

    truth = next(one for one in Dealing(8).frames() if len(clear(one)) >= 3)
    found = [card.centre for card in find_cards(Pyramid(truth.frame.picture()))]
    for card in clear(truth):
        assert min(np.linalg.norm(card.corners.mean(0) - centre) for centre in found) < 4


@pytest.mark.parametrize("saved", ["{row}\n", "\ufeff{row}\r\n\r\n", "  {row}\t"])
def test_labels_are_read_as_people_save_them(tmp_path, saved):
    image, label = tmp_path / "images/train/a.jpg", tmp_path / "labels/train/a.txt"
    assert scene_files.read_labels(image).shape == (0, scene_files.ROTATED)
    label.parent.mkdir(parents=True)
    label.write_text(saved.format(row="3 0.5 0.25 0.125 1"), "utf-8")
    assert scene_files.read_labels(image, scene_files.UPRIGHT).tolist() == [
        [3, 0.5, 0.25, 0.125, 1]
    ]
    with pytest.raises(ValueError, match="reshape"):
        scene_files.read_labels(image)
    label.write_text("3 320 200 40 60")
    with pytest.raises(ValueError, match="outside"):
        scene_files.read_labels(image, scene_files.UPRIGHT)
