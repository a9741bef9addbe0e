"""The gate and the camera's pose, on small grey frames alone."""

import cv2
import numpy as np
import pytest

from treeferee.hardware.frame import Frame
from treeferee.vision.motion.gate import Gate
from treeferee.vision.motion.reach import Reaches

SHAPE = (144, 256)


def frames(draw, seconds, rate=10, aim=lambda _: (0, 0, 0)):
    """A blotchy table under noise and flicker. `aim` gives a shift and a turn for each time."""
    rng = np.random.default_rng(0)
    table = cv2.resize(rng.uniform(70, 150, (36, 64)), SHAPE[::-1])
    for index in range(round(seconds * rate)):
        draw(picture := table.copy(), now := index / rate)
        across, down, degrees = aim(now)
        matrix = cv2.getRotationMatrix2D((128, 72), degrees, 1) + [[0, 0, across], [0, 0, down]]
        picture = cv2.warpAffine(picture, matrix, SHAPE[::-1], borderMode=cv2.BORDER_REFLECT)
        noisy = picture * (1 + 0.06 * np.sin(index * 2)) + rng.normal(0, 2, SHAPE)
        yield Frame(
            now,
            noisy.clip(0, 255).astype(np.uint8),
            lambda: pytest.fail("the full picture was fetched"),
        )


def looks(film):
    """When a part of the table is ready, and where its middle is. Each is accepted at once."""
    gate, found = Gate(next(film)), []
    for frame in film:
        if (ready := gate.take_ready(frame.time_s, gate.feed(frame).busy)) is not None:
            found.append((round(frame.time_s, 1), np.argwhere(ready).mean(0)[::-1]))
            gate.accept(ready)
    return found


def sliding_card(picture, now):
    """It comes to rest with its middle at (168, 68) after a second."""
    x = 70 + round(90 * min(now, 1))
    picture[60:76, x : x + 16] = 230 if now else picture[60:76, x : x + 16]


def is_at_the_card(looked):
    ((time_s, middle),) = looked
    return 1.1 < time_s < 1.4 and np.allclose(middle, (168, 68), atol=4)


def test_a_still_table_is_left_alone():
    assert looks(frames(lambda *_: None, 10)) == []


@pytest.mark.parametrize("rate", [10, 30])
def test_the_gate_waits_for_movement_to_end(rate):
    assert is_at_the_card(looks(frames(sliding_card, 3, rate)))


def test_a_spot_that_never_rests_holds_up_nothing_else():
    def draw(picture, now):
        sliding_card(picture, now)
        picture[100:120, 40:60] = 255 * (round(now * 10) % 2)

    assert is_at_the_card(looks(frames(draw, 3)))


def test_a_change_of_exposure_is_no_change():
    def draw(picture, now):
        picture *= np.interp(now, (1, 1.5), (1, 1.45))

    assert looks(frames(draw, 3)) == []


@pytest.mark.parametrize(
    "aim",
    [
        lambda now: (0.8 * np.sin(5 * now), 0, 0),
        lambda now: (6, -4, 2) if now > 0.5 else (0, 0, 0),
        lambda now: (5 * np.sin(2 * now), 3 * np.sin(3 * now), 2 * np.sin(now)),
    ],
    ids=["sway", "bump", "hand-held"],
)
def test_a_moving_camera_leaves_the_table_where_it_was(aim):
    *wasted, (time_s, middle) = looks(frames(sliding_card, 3, aim=aim))
    assert (len(wasted) <= 1, 1.1 < time_s < 1.8) == (True, True)
    assert middle == pytest.approx((168, 68), abs=4)


@pytest.mark.parametrize("bump", [0, 8])
def test_an_arm_is_traced_to_the_edge_that_it_came_from(bump):
    def draw(picture, now):
        if now > 1:
            picture[144 - round(90 * (now - 1)) :, 180:200] = 220

    film = frames(draw, 2, aim=lambda now: (0, bump * (now > 0.4), 0))
    gate, reaches = Gate(next(film)), Reaches(SHAPE)
    for frame in film:
        if (activity := gate.feed(frame)).moving is not None:
            reaches.feed(frame.time_s, activity.moving, activity.foreground, gate.edge)
    assert reaches.origin((190 / 256, 0.5), 0.03, 0) == pytest.approx((190 / 256, 1), abs=0.08)
    assert reaches.origin((0.2, 0.5), 0.03, 0) is None


def test_an_arm_that_brushes_a_resting_hand_keeps_its_own_origin():
    arms, edge = np.zeros((2, 100, 200), np.uint8)
    edge[0] = 1
    cv2.line(arms, (180, 0), (50, 60), 1, 10)
    cv2.line(arms, (90, 0), (100, 35), 1, 10)
    reaches = Reaches(arms.shape)
    reaches.feed(1, *(mask.view(bool) for mask in (arms, arms, edge)))
    assert reaches.origin((0.27, 0.58), 0.02, 0)[0] > 0.8
