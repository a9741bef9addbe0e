"""Taps that were made on a game as it no longer is: double taps, and forms on a second phone."""

import pytest
from evening import Evening, a_sting, fell, hands, placed, two_rows

from treeferee.errors import InputError
from treeferee.game.arboretum.observations import Ended


class Phone:
    """It saves a form that it opened when it was made."""

    def __init__(self, night):
        self._night, self._version = night, night.view["version"]

    def save(self, answer=None, **edit):
        return self._night.tap(edit=edit or None, answer=answer, version=self._version)

    def is_refused(self, **edit):
        before = self._night.view
        with pytest.raises(InputError, match="has changed since"):
            self.save(**edit)
        return self._night.view == before


def count(player, **piles):
    return {"do": "recount", "counts": [{"player": player, **piles}]}


@pytest.fixture
def night(data):
    night = Evening(data)
    night.see(*a_sting())
    return night


@pytest.mark.parametrize(
    "edit",
    [
        {"do": "card", "position": 3, "verdict": "legal"},
        {"do": "card", "player": "Ben", "card": "bat", "verdict": "legal"},
        {"do": "fall", "after": 3, "player": "Ana", "count": 1},
        {"do": "strike", "position": 3},
        {"do": "end"},
        count("Ben", penalties=1),
    ],
)
def test_the_same_tap_twice_is_stored_once(night, edit):
    first = Phone(night)
    night.see(placed("Ana", "foliage", 3))
    second = Phone(night)
    assert first.save(**edit) is None
    once = night.view
    second.save(**edit)
    assert (first.save(**edit), night.view) == (None, once)
    night.undo()
    assert night.view["undo"] is None


def test_a_change_that_is_made_twice_on_purpose_counts_twice(night):
    for _ in range(2):
        assert Phone(night).save(do="fall", player="Ben", count=1) is None
    assert night.penalties == [1, 2]


def test_two_phones_agree_the_counts_once_and_only_those_that_they_showed(night):
    night.edit(**count("Ana", draw=0))
    early = Phone(night)
    night.see(fell("Ana", 1))
    assert early.is_refused(do="agree")
    for phone in (Phone(night), Phone(night)):
        assert phone.save(do="agree") is None
    assert night.tap(edit={"do": "agree"}) is None
    night.undo()
    assert night.view["phase"] == "checking"


@pytest.mark.parametrize("step", ["undo", "redo"])
def test_an_undo_or_a_redo_that_arrives_twice_takes_one_step(night, step):
    night.edit(**count("Ana", draw=9))
    night.edit(**count("Ben", draw=8))
    for _ in range(2 * (step == "redo")):
        night.undo()
    shown = night.view
    night.undo(step, shown)
    night.undo(step, shown)
    assert night.figures == [10, 53]


def test_a_form_outlives_the_camera_s_calls_and_changes_to_other_things(night):
    phone = Phone(night)
    night.see(placed("Ben", "bat", 3))
    night.edit(do="card", position=0, card="bat")
    night.edit(**count("Ben", draw=40))
    assert phone.save(do="card", position=3, verdict="legal") is None
    assert phone.save(**count("Ben", penalties=2)) is None
    assert night.figures == [52, 42]


def test_a_form_is_refused_once_another_phone_has_changed_the_same_thing(night):
    phone = Phone(night)
    night.edit(do="card", position=3, pays="Ben")
    night.edit(**count("Ben", draw=40))
    assert phone.is_refused(do="card", position=3, verdict="legal")
    assert phone.is_refused(do="strike", position=3)
    assert phone.is_refused(**count("Ben", draw=41))
    night.undo()
    assert phone.save(**count("Ben", draw=41)) is None


def test_a_question_is_answered_once(night):
    night.see(fell("Ana", 2, on_table=1))
    phone, about = Phone(night), night.view["question"]["about"]
    night.answer("2")
    answered = night.view
    assert (phone.save(about), night.view) == (None, answered)
    assert phone.is_refused(answer=about, do="fall", position=4, count=1)


def test_an_added_card_goes_before_those_that_were_called_while_its_form_was_open(night):
    phone = Phone(night)
    night.see(placed("Ben", "toucan", 3))
    assert phone.save(do="card", player="Ana", card="bat", verdict="legal") is None
    assert [row["calls"][0]["card"] for row in night.view["rows"][-2:]] == ["bat", "toucan"]


def test_it_asks_before_adding_a_card_that_the_camera_has_called_meanwhile(night):
    phone = Phone(night)
    night.see(placed("Ben", "bat", 3))
    asked = phone.save(do="card", player="Ben", card="bat", verdict="legal")
    assert asked["note"].endswith("called already: Ben placed the bat.")


def test_it_asks_if_a_call_changed_the_very_pile_that_was_being_counted(night):
    phone = Phone(night)
    night.see(placed("Ben", "bat", 3))
    assert "while you were counting" in phone.save(**count("Ben", draw=50))["note"]
    assert phone.save(**count("Ben", draw=0)) is None


def test_two_phones_do_not_overwrite_each_other_s_hand(data):
    night = Evening(data, "arboretum")
    night.see(*two_rows(), Ended(told=True))
    ana, ben = ([str(card) for card in shown.hand] for shown in hands())
    first, second = Phone(night), Phone(night)
    night.see(hands()[0])  # the camera's reading refuses nobody
    assert first.save(do="hand", player="Ana", cards=[*ana[1:], "willow:1"]) is None
    assert second.is_refused(do="hand", player="Ana", cards=[*ana[1:], "willow:8"])
    assert second.save(do="hand", player="Ben", cards=ben) is None


def test_a_hand_from_before_play_went_on_does_not_end_the_game(data):
    night = Evening(data, "arboretum")
    night.see(*two_rows(2), Ended(told=True))
    phone = Phone(night)
    night.edit(do="play-on")
    assert phone.is_refused(do="hand", player="Ana", cards=["oak:8"])
