"""Choosing a game, and how four long names fit."""

import pytest
from evening import placed
from playwright.sync_api import expect

from treeferee.game.arboretum.cards import RETAIL_SPECIES, Card
from treeferee.game.arboretum.observations import Discarded, Ended, Planted, Revealed
from treeferee.game.settings import GameSettings

pytestmark = pytest.mark.slow

NAMES = ("Maximiliana-Theodora", "Grandpa Bartholomew", "Aunt Wilhelmina Rose", "Konstantinos Jr.")


@pytest.fixture
def served(serve, fixtures):
    return serve(fixtures / "simulated-round" / "video.mp4")


def play(site, settings, observations):
    current = site.station.current
    with site.station.lock:
        current.begin(settings)
        for observation in observations:
            current.match.ledger.observe(observation)
        current.match.finish()
        current.publish()


def test_seats_deal_and_rules_are_remembered_and_shown(served, phone, looks_right):
    site, address = served
    page = phone(address + "#/new/baobab/round")
    page.get_by_role("button", name="4", exact=True).click()
    for number, name in enumerate(NAMES, 1):
        page.get_by_label(f"Player {number}").fill(name)
    page.get_by_label("Seat 1").select_option("s")
    page.get_by_label("Seat 3").select_option("ne")
    expect(page.locator(".seated b")).to_have_text([NAMES[2], NAMES[0]])
    page.get_by_text("House rules").click()
    page.get_by_label("A fall ends the turn").check()
    page.get_by_role("spinbutton").fill("20")
    page.get_by_role("button", name="Start the game").click()
    expect(page.get_by_text("House rules: A fall ends the turn")).to_be_visible()
    assert site.station.current.match.game.settings.seats == ("s", "", "ne", "")
    page.evaluate("location.hash = '#/new'")
    expect(page.get_by_label("A fall ends the turn")).to_be_visible()
    expect(page.get_by_label("A fall ends the turn")).to_be_checked()
    expect(page.get_by_role("spinbutton")).to_have_value("20")
    expect(page.get_by_label("Seat 3")).to_have_value("ne")
    expect(page.locator(".plan img")).to_have_attribute("alt", "The table")
    looks_right(page, "crowded-new-game")


def test_four_long_names_fit(served, phone, looks_right):
    site, address = served
    page, board = phone(address), phone(address + "#/board", (1180, 740))
    baobab = GameSettings("baobab", NAMES, "round", has_camera=False)
    play(site, baobab, [placed(name, "bat", key) for key, name in enumerate(NAMES)])
    expect(board.locator(".score b")).to_have_text(["26"] * 4)
    looks_right(page, "crowded-baobab")
    looks_right(board, "crowded-board")
    assert board.evaluate("document.documentElement.scrollHeight <= innerHeight")

    moves = []
    for turn in range(20):
        seat, place = turn % 4, turn // 4
        tree, spare = (Card(RETAIL_SPECIES[seat + more], 1 + place) for more in (0, 4))
        moves += [Planted(NAMES[seat], 2 * turn, tree, (0, place))]
        moves += [Discarded(NAMES[seat], 2 * turn + 1, spare)]
    for seat, name in enumerate(NAMES):
        hand = [Card(RETAIL_SPECIES[seat + more], value) for more in (0, 4) for value in (6, 7, 8)]
        moves += [Ended()] * (not seat) + [Revealed(name, (*hand, Card("willow", 1 + seat)))]
    play(site, GameSettings("arboretum", NAMES, "arboretum", has_camera=False), moves)
    expect(page.locator("tfoot td")).to_have_text(["11"] * 4)
    looks_right(page, "crowded-arboretum")
    looks_right(board, "crowded-board-over")
    assert board.evaluate("document.documentElement.scrollHeight <= innerHeight")
