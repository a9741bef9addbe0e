"""Choosing a game, and how four long names fit."""

from dataclasses import replace

import pytest
from evening import placed
from playwright.sync_api import expect

from treeferee import decks
from treeferee.game.arboretum.cards import RETAIL_SPECIES, Card
from treeferee.game.arboretum.observations import Discarded, Ended, Planted, Revealed
from treeferee.game.settings import GameSettings
from treeferee.teaching.keeping import import_deck

pytestmark = pytest.mark.slow

NAMES = ("Maximiliana-Theodora", "Grandpa Bartholomew", "Aunt Wilhelmina Rose", "Konstantinos Jr.")
# Text that is cut off, and words that are broken across lines.
MANGLED = """[...document.querySelectorAll('.name, th, th span, .places small, .seated b')]
.flatMap((part) => {
    if (part.scrollWidth > part.clientWidth + 1 && part.clientWidth) return [part.textContent];
    const texts = [...part.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE);
    return texts.flatMap((node) => [...node.data.matchAll(/\\p{L}+/gu)].filter((word) => {
        const range = new Range();
        range.setStart(node, word.index);
        range.setEnd(node, word.index + word[0].length);
        return range.getClientRects().length > 1;
    }).map(String));
})"""
FITS = """[...document.querySelectorAll('main *')]
    .every((e) => e.getBoundingClientRect().bottom <= innerHeight)"""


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
    page.get_by_role("spinbutton").fill("20")
    page.get_by_text("House rules").click()
    page.get_by_label("A fall ends the turn").check()
    page.get_by_label("Player 3").press("Enter")
    expect(page.get_by_label("Player 4")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_text("House rules: A fall ends the turn")).to_be_visible()
    assert site.station.current.match.game.settings.seats == ("s", "", "ne", "")
    page.evaluate("location.hash = '#/new'")
    expect(page.get_by_label("A fall ends the turn")).to_be_visible()
    expect(page.get_by_label("A fall ends the turn")).to_be_checked()
    expect(page.get_by_role("spinbutton")).to_have_value("20")
    expect(page.get_by_label("Seat 3")).to_have_value("ne")
    expect(page.locator(".plan img")).to_have_attribute("alt", "The table")
    assert page.evaluate(MANGLED) == []
    looks_right(page, "crowded-new-game")


def test_a_deck_that_is_not_ready_is_not_offered(served, phone, looks_right):
    deck = decks.load("round")
    without_bees = tuple(card for card in deck.references if card.label != "bees")
    import_deck(decks.folder_of("beeless"), replace(deck, references=without_bees))
    page = phone(served[1] + "#/new/baobab/beeless")
    expect(page.get_by_label("Deck").locator("option")).to_have_text(["round", "square"])
    expect(page.get_by_text("The deck beeless is not ready")).to_be_in_viewport()
    looks_right(page, "not-ready")
    page.get_by_role("link", name="Finish beeless").click()
    expect(page.get_by_role("heading", name="beeless")).to_be_visible()


def test_unnamed_players_are_called_so_in_the_page_s_language(serve, fixtures, phone):
    address = serve(fixtures / "simulated-round" / "video.mp4", language="de")[1]
    page = phone(address + "#/new")
    page.get_by_label("Person 2").press("Enter")
    expect(page.locator(".score .name")).to_have_text(["Person 1", "Person 2"])
    page.evaluate("location.hash = '#/new'")
    expect(page.get_by_label("Person 1")).to_have_value("")


def test_four_long_names_fit(served, phone, looks_right):
    site, address = served
    page, board = phone(address), phone(address + "#/board", (1180, 740))
    baobab = GameSettings("baobab", NAMES, "round", has_camera=False)
    play(site, baobab, [placed(name, "bat", key) for key, name in enumerate(NAMES)])
    expect(board.locator(".score b")).to_have_text(["26"] * 4)
    looks_right(page, "crowded-baobab")
    assert page.evaluate(MANGLED) == []
    play(site, baobab, [placed(NAMES[0], "monkey", 0, 0.0), placed(NAMES[1], "chameleon", 1)])
    expect(board.locator(".latest")).to_contain_text("1 penalty card")
    looks_right(board, "crowded-board")
    for width, height in ((1280, 600), (1366, 657), (768, 1024), (1180, 740)):
        board.set_viewport_size({"width": width, "height": height})
        assert (board.evaluate(FITS), board.evaluate(MANGLED)) == (True, []), width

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
    assert (board.evaluate(FITS), page.evaluate(MANGLED)) == (True, [])
    for place, words in (("review/3", "What decided it"), ("record", "1 finished game")):
        page.evaluate(f"location.hash = '#/{place}'")
        expect(page.get_by_text(words)).to_be_visible()
        assert page.evaluate(MANGLED) == []
        looks_right(page, f"crowded-{place[:6]}")
