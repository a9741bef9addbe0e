"""The scene stage on staged videos. Tracks are numbered from 1 in the order that they appear."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest
from card_table import CardTable, told

from treeferee.vision import geometry
from treeferee.vision.scene.watcher import AUDIT_S


@pytest.fixture
def table():
    made = CardTable()
    made.start(made.card(-3, 0))
    return made


def lay_move_and_remove(table):
    first, second = table.card(2, -1, 0.3), table.card(0, 1.5, -0.2)
    moved = replace(first, centre=first.centre + (1.6, 0.4), angle=0.6)
    return [
        told(table.by_hand(first)),
        told(table.by_hand(second)),
        told(table.by_hand(moved, removed=[first])),
        told(table.by_hand(removed=[second])),
    ]


LAID_MOVED_REMOVED = [[("laid", 2)], [("laid", 3)], [("moved", 2)], [("removed", 3)]]


def test_a_card_keeps_its_identity(table):
    assert lay_move_and_remove(table) == LAID_MOVED_REMOVED
    assert table.warnings == []


def cloth(*colours):
    squares = np.indices((30, 30)).sum(0) % len(colours)
    return cv2.resize(np.uint8(colours)[squares], (900, 900), interpolation=cv2.INTER_NEAREST)


@pytest.mark.parametrize(
    ("degrees", "surface"),
    [
        (0, cloth((30, 25, 190))),
        (0, cloth((40, 40, 200), (235, 235, 235))),
        (0, cloth((140, 170, 225))),
        (35, None),
        (35, cloth((50, 120, 30))),
    ],
    ids=["red", "chequered", "skin-coloured", "slanted", "slanted baize"],
)
def test_cloths_and_a_slanted_camera(degrees, surface):
    table = CardTable()
    table.studio.mount(math.radians(degrees), surface=surface)
    table.start(table.card(-3, 0))
    assert lay_move_and_remove(table) == LAID_MOVED_REMOVED
    assert table.warnings == []


def test_new_light_and_a_bump_change_nothing(table):
    table.studio.light = table.studio.light * (0.5, 0.65, 0.8)
    assert table.wait(3) == []
    table.studio.bump()
    assert table.wait(3) == []
    assert lay_move_and_remove(table) == LAID_MOVED_REMOVED


def test_it_starts_with_a_hand_over_a_card():
    table = CardTable()
    table.arm.fingers = np.array([1.0, -1.2])
    table.start(table.card(-3, 0), table.card(1, 1))
    changes = table.feed(table.studio.reach(table.arm, table.arm.shoulder)) + table.wait(3)
    assert told(changes) == [("found", 2)]
    assert told(table.by_hand(table.card(1, -1.5))) == [("laid", 3)]


def test_a_card_in_a_hand_is_not_on_the_table(table):
    table.arm.holding = table.card(0, 0)
    assert table.feed(table.studio.reach(table.arm, np.array([1.0, 0]))) + table.wait(4) == []
    assert table.feed(table.studio.reach(table.arm, table.arm.shoulder)) + table.wait() == []


def test_a_card_at_the_edge_of_the_picture_is_a_card(table):
    assert told(table.by_hand(table.card(-4, 3.9))) == [("laid", 2)]


def test_a_resting_hand_holds_up_only_what_it_covers(table):
    table.feed(table.studio.reach(table.arm, np.array([4.0, 1])))
    table.studio.things.append(table.card(-1, -2))
    assert told(table.wait()) == [("laid", 2)]


def test_cards_are_stacked_in_the_order_that_they_lie(table):
    on_top, slid_under = table.card(-2.5, 0.3, 0.4), table.card(-3.6, -0.4, 0.2)
    assert told(table.by_hand(on_top)) == [("laid", 2)]
    table.studio.things.insert(0, slid_under)
    assert told(table.wait(3)) == [("laid", 3)]
    assert table.scene.tracks[0].id == 3
    assert told(table.by_hand(removed=[on_top])) == [("removed", 2)]


def test_a_pushed_card_is_realigned_and_not_called_new(table):
    (card,) = table.studio.things
    nudged = replace(card, centre=card.centre + (0.15, 0.1), angle=0.1)
    (change,) = table.by_hand(nudged, removed=[card])
    assert (change.kind, change.track.id) == ("moved", 1)
    assert 0.1 < change.travel < 0.3


def test_an_audit_finds_a_card_that_the_belief_has_lost(table):
    table.by_hand(table.card(2, 0))
    lost = table.scene.tracks.pop()
    (change,) = table.wait(AUDIT_S)
    assert (change.kind, change.audited) == ("laid", True)
    assert geometry.apart(change.track.card, lost.card) < 0.05


def test_an_audit_drops_a_card_that_was_never_there(table):
    (real,) = table.scene.tracks
    table.scene.tracks.append(
        replace(real, id=99, card=replace(real.card, corners=real.card.corners + np.float32(150)))
    )
    (change,) = table.wait(AUDIT_S)
    assert (change.kind, change.track.id, change.audited) == ("removed", 99, True)
    assert table.scene.tracks == [real]
