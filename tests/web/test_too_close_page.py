"""The end of a game of Baobab that is too close to say."""

import pytest
from evening import placed
from playwright.sync_api import expect

from treeferee.game.baobab.observations import Fell, Reach
from treeferee.game.settings import GameSettings

pytestmark = pytest.mark.slow


def test_only_the_player_in_doubt_is_asked_to_count(serve, fixtures, phone, looks_right):
    site, address = serve(fixtures / "simulated-round" / "video.mp4")
    page, current = phone(address), site.station.current
    moves = [placed("Ana", "bat", 0), Fell(Reach(("Ana",)), 0, perhaps=2), placed("Ana", "bat", 1)]
    with site.station.lock:
        current.begin(GameSettings("baobab", ("Ana", "Ben"), "round", dealt=2, has_camera=False))
        for move in moves:
            current.match.ledger.observe(move)
        current.match.finish()
        current.publish()
    expect(page.locator("h1")).to_contain_text("Please count the cards of Ana.")
    expect(page.locator(".score b")).to_have_text(["about 0", "2"])
    looks_right(page, "too-close")
    page.get_by_role("button", name="Count the piles").click()
    page.get_by_role("button", name="Save the counts").click()
    page.get_by_role("button", name="Yes, name the winner").click()
    expect(page.locator(".winner")).to_contain_text("Ana wins")
