"""The page in Chromium, at the size of a phone."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

from treeferee import decks
from treeferee.game.baobab import rules
from treeferee.hardware.recorder import VideoWriter
from treeferee.live.match import Match
from treeferee.vision.baobab import tracker

pytestmark = pytest.mark.slow

HOSTILE = "<b>Ben</b>"


def tap(page, name, role="button"):
    page.get_by_role(role, name=name).last.click()


def score_of(page, name):
    return page.locator(".score", has_text=name).locator("b")


def start_game(page, game, names):
    tap(page, "New game", "link")
    tap(page, game)
    for number, name in enumerate(names, 1):
        page.get_by_label(f"Player {number}").fill(name)


def test_a_game_of_baobab_on_two_phones(serve, phone, looks_right, fixtures, monkeypatch):
    monkeypatch.setattr(rules, "WORTH_SPREADING", 0)  # so that the plain fall is asked about
    monkeypatch.setattr(tracker, "UNNOTICED", 0.2)  # and leaves a score in doubt
    monkeypatch.setattr(Match, "_name_a_sure_winner", lambda _: False)  # it would race the tap
    site, address = serve(fixtures / "simulated-square" / "video.mp4")
    page, board = phone(address), phone(address + "#/board", (1180, 740))
    tap(page, "Speak here")
    start_game(page, "Baobab", ["Ana", HOSTILE])
    page.get_by_label("Deck").select_option("square")
    page.get_by_role("spinbutton").fill("4")
    looks_right(page, "new-game")
    tap(page, "Start the game")

    question = page.locator(".ask", has_text="How many cards fell?")
    expect(question).to_be_visible()
    site.station.camera.clock.sleep = lambda _: site.station.stopping.wait(1)  # hold play here
    looks_right(page, "question")
    looks_right(board, "board")
    expect(board.get_by_text(HOSTILE, exact=True)).to_be_visible()
    expect(score_of(board, "Ben")).to_have_text("about 6")
    question.get_by_role("button", name="3", exact=True).click()
    expect(score_of(board, "Ben")).to_have_text("5")
    expect(question).to_have_count(0)
    del site.station.camera.clock.sleep

    expect(page.get_by_text("Are these counts right?")).to_be_visible()
    looks_right(page, "checking")
    tap(page, "ground hanging off")
    expect(page.locator("dialog img")).to_have_count(3)  # the replay, before and after
    expect(page.locator("dialog img").last).not_to_have_js_property("naturalWidth", 0)
    looks_right(page, "call")
    tap(page, "Change this call")
    tap(page, "Flower")
    tap(page, "It was fine")
    expect(page.get_by_label("Remember this picture")).to_be_checked()
    looks_right(page, "change")
    board.context.set_offline(True)  # asleep, and so it must catch up
    tap(page, "Save")
    expect(score_of(page, "Ana")).to_have_text("0")
    board.context.set_offline(False)
    expect(score_of(board, "Ana")).to_have_text("0")
    expect(page.locator("dialog")).to_have_count(0)
    assert [r.label for r in decks.load("square").references].count("flower") == 2

    tap(page, "Yes, name the winner")
    expect(board.get_by_role("heading")).to_have_text("Ana wins with 0 cards left.")
    expect(page.get_by_role("listitem")).to_have_count(2)
    looks_right(page, "winner")
    while "Ana wins with 0 cards left." not in page.evaluate("said"):
        expect(page.get_by_text("Nothing can be heard")).to_have_count(0)
        page.wait_for_timeout(200)
    assert any(words.endswith("fell! Take them.") for words in page.evaluate("said"))
    placings = {words for words in page.evaluate("said") if "placed" in words}
    assert placings <= {"Correction: Ana placed the flower."}
    assert board.evaluate("said") == []

    tap(page, "Review the game", "link")
    expect(page.locator("main .big")).to_contain_text("placed")
    expect(page.get_by_alt_text("After")).not_to_have_js_property("naturalWidth", 0)
    looks_right(page, "baobab-review")
    page.go_back()
    tap(page, "Play again")
    expect(page.get_by_text("The youngest player starts")).to_be_visible()
    tap(page, "Pause")
    expect(board.get_by_role("heading")).to_have_text("Paused")
    looks_right(page, "paused")
    tap(page, "Carry on")
    tap(page, "I'm out of cards")
    page.locator("dialog").get_by_role("button", name=HOSTILE).click()
    expect(score_of(board, "Ben")).to_have_text("0")
    tap(page, "More", "link")
    tap(page, "Past games", "link")
    expect(page.get_by_role("link", name="Ana wins")).to_be_visible()
    looks_right(page, "history")
    tap(page, "Ana wins", "link")
    expect(page.get_by_text("as they were announced")).to_be_visible()
    looks_right(page, "past-game")


def test_a_game_of_arboretum_with_a_pin(serve, phone, looks_right, fixtures):
    folder = fixtures / "simulated-arboretum"
    scores = json.loads((folder / "expected.json").read_text())["scores"]
    address = serve(folder / "video.mp4")[1]
    page, other = phone(address + "#/more"), phone(address)
    page.get_by_label("With a PIN").fill("2468")
    looks_right(page, "more")
    tap(page, "Set the PIN")
    expect(other.get_by_text("This phone can only watch")).to_be_visible()
    start_game(page, "Arboretum", ["Ana", "Ben"])
    tap(page, "Start the game")
    expect(other.get_by_role("button", name="Ben planted").first).to_be_visible()
    looks_right(page, "arboretum")
    expect(other.locator(".winner")).to_contain_text("wins with")
    assert {name: int(score_of(other, name).inner_text()) for name in scores} == scores
    expect(other.locator("svg.path").first).to_be_visible()
    looks_right(page, "score-pad")

    tap(other, "Ana planted")
    expect(other.locator("dialog").get_by_role("button")).to_have_text(["Close"])
    other.evaluate("location.hash = '#/more'")
    other.get_by_label("PIN").fill("2468")
    other.keyboard.press("Enter")
    expect(other.get_by_text("Remove the PIN")).to_be_visible()
    other.evaluate("location.hash = '#/'")
    winner = max(scores, key=scores.get)
    tap(other, f"{winner} planted")
    tap(other, "Change this call")
    looks_right(other, "change-planted")
    tap(other, "Close")
    tap(other, f"{winner} planted")
    tap(other, "It did not happen")
    tap(other, "Yes, change it")
    expect(score_of(page, winner)).not_to_have_text(str(scores[winner]))


def test_the_page_says_when_it_is_too_dark(serve, phone, looks_right, tmp_path):
    writer = VideoWriter(tmp_path / "dark.mp4")
    for step in range(900):
        writer.write(step / 10, np.full((180, 320, 3), 12, np.uint8))
    writer.close()
    page = phone(serve(tmp_path / "dark.mp4")[1])
    tap(page, "Speak here")
    start_game(page, "Baobab", ["Ana", "Ben"])
    tap(page, "Start the game")
    expect(page.get_by_text("It is too dark to see the cards.")).to_be_visible()
    page.wait_for_function("() => said.some((words) => words.includes('too dark'))")
    looks_right(page, "too-dark")
