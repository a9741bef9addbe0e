"""One error, worded for a terminal and for the page."""

from pathlib import Path

import pytest

from treeferee import decks
from treeferee.errors import InputError, UserError
from treeferee.hardware import speaker
from treeferee.hardware.photos import read_photo
from treeferee.wording.languages import for_page


def test_each_place_gets_its_own_hint():
    error = InputError("no cards", terminal="give --labels", page="type them", detail="code 7")
    error.at("line 2").at(Path("/tmp/a.txt"))
    assert str(error) == "/tmp/a.txt: line 2: no cards (code 7); give --labels"
    assert for_page(error) == "no cards; type them"
    shared = InputError("too dark", "switch on a lamp")
    assert str(shared) == for_page(shared) == "too dark; switch on a lamp"


def cut_off_photo(data):
    (data / "photo").write_bytes(decks.load("round").references[0].jpeg[:900])
    read_photo(data / "photo")


def unparsed_deck(data):
    (data / "decks/round/deck.json").write_text("{")
    decks.load("round")


@pytest.mark.parametrize(
    ("failure", "terminal_only"),
    [
        (lambda _: decks.load("nine"), "`treeferee teach`"),
        (lambda _: decks.taught_for("arboretum", "round"), "--game"),
        (lambda _: speaker.espeak("Hello"), "sudo apt install"),
        (cut_off_photo, "truncated"),
        (unparsed_deck, "deck.json"),
    ],
)
def test_commands_paths_and_libraries_stay_off_the_page(data, monkeypatch, failure, terminal_only):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UserError) as caught:
        failure(data)
    assert terminal_only in str(caught.value)
    assert terminal_only not in for_page(caught.value)
    assert "/" not in for_page(caught.value)


def test_any_file_that_cannot_be_opened_gets_a_next_step(treeferee, data):
    (data / "settings.txt").mkdir()
    assert treeferee("record", "a.mkv").refused("settings.txt", "give the name of a file")
