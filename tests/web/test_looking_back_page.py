"""An evening in German with a replay, a review and the record."""

import re

import pytest
from evening import Table, hands, settings_for, two_rows
from playwright.sync_api import expect

from treeferee.game.arboretum.cards import Card
from treeferee.game.arboretum.observations import Discarded
from treeferee.game.arboretum.table import Player
from treeferee.live.match import Match
from treeferee.record.keeping import keep_table

pytestmark = pytest.mark.slow


def tap(page, name, role="button"):
    page.get_by_role(role, name=name).last.click()


def test_a_game_of_baobab_in_german_with_a_replay(serve, phone, looks_right, fixtures, monkeypatch):
    monkeypatch.setattr(Match, "_name_a_sure_winner", lambda _: False)  # it would race the tap
    page = phone(serve(fixtures / "simulated-square" / "video.mp4")[1])
    tap(page, "Deutsch")
    tap(page, "Hier sprechen")
    looks_right(page, "de-welcome")
    tap(page, "Neues Spiel", "link")
    for number, name in enumerate(("Ana", "Ben"), 1):
        page.get_by_label(f"Person {number}").fill(name)
    page.get_by_label("Kartensatz").select_option("square")
    page.get_by_text("Hausregeln").click()
    page.get_by_role("spinbutton").fill("4")
    looks_right(page, "de-new-game")
    tap(page, "Spiel beginnen")
    expect(page.get_by_text("Stimmen diese Zahlen?")).to_be_visible(timeout=90_000)
    looks_right(page, "de-checking")
    tap(page, "über den Baum hinausragen")
    slider = page.get_by_role("slider", name="Moment")
    expect(page.get_by_text("Rot: ihr Boden")).to_be_visible()
    last = int(slider.input_value())
    assert last > 5
    looks_right(page, "de-replay")
    tap(page, "Ein Bild zurück")
    expect(slider).to_have_value(str(last - 1))
    tap(page, "Langsam abspielen")
    expect(slider).to_have_value(str(last))
    tap(page, "Schließen")
    tap(page, "Ja, Sieger nennen")
    expect(page.locator(".winner")).to_contain_text("Ana gewinnt")
    page.wait_for_function("() => said.some((words) => words.startsWith('Ana gewinnt'))")
    assert any(re.match(r"(Ana|Ben): .*Nimm sie\.", words) for words in page.evaluate("said"))
    assert page.locator("html").get_attribute("lang") == "de"
    tap(page, "Spiel nachbetrachten", "link")
    expect(page.locator("main .big")).to_contain_text("Ana hat die Karte Laub gelegt.")
    looks_right(page, "de-review")


def test_an_arboretum_review_and_the_record_of_three_games(serve, phone, looks_right, fixtures):
    site, address = serve(fixtures / "simulated-round" / "video.mp4")
    oaks = {(0, 0): Card("oak", 1), (0, 1): Card("oak", 8), (1, 0): Card("willow", 1)}
    for name in ("Anna", "Ana"):
        keep_table(
            [
                Player(name, oaks, (Card("oak", 2),)),
                Player("Ben", {(0, 0): Card("maple", 1)}, (Card("oak", 7),)),
            ],
            "arboretum",
        )
    moves, held = two_rows(), hands()
    moves[1] = Discarded("Ana", 1, Card("oak", 7))
    held[0] = type(held[0])("Ana", (*held[0].hand[:6], Card("dogwood", 7)))
    held[1] = type(held[1])("Ben", (*held[1].hand[1:], Card("oak", 1)))
    with site.station.lock:
        (night := Table(site.station.current)).current.begin(
            settings_for("arboretum", has_camera=False)
        )
        night.see(*moves, *held)
        night.current.publish()
    page = phone(address)
    expect(page.get_by_role("link", name="BG Stats")).to_have_attribute(
        "href", re.compile("^bgstats:")
    )
    tap(page, "Review the game", "link")
    said = page.locator("main p.big")
    expect(said).to_contain_text("Ana planted Oak 2.")
    for _ in range(4):
        tap(page, "Next")
    expect(said).to_contain_text("Ana planted Oak 3.")
    expect(page.locator(".key span")).to_have_text(["Ana: 2", "Ben: 0"])
    expect(page.locator(".places .latest")).to_have_text("3 Oak")
    page.get_by_role("slider").fill("20")
    expect(said).to_contain_text("Ben wins with 10 points.")
    expect(page.get_by_text("Keeping the Oak 7 instead of the Dogwood 1")).to_be_visible()
    looks_right(page, "review")

    page.evaluate("location.hash = '#/record'")
    expect(page.get_by_text("3 finished games")).to_be_visible()
    page.locator(".card", has=page.get_by_role("heading", name="Anna")).get_by_role(
        "button"
    ).click()
    page.get_by_label("Name", exact=True).fill("Ana")
    tap(page, "Save")
    tap(page, "Yes, merge them")
    expect(page.locator("main .big")).to_have_text(["Won 2 of 3 games", "Won 1 of 3 games"])
    looks_right(page, "record")

    page.evaluate("location.hash = '#/more'")
    tap(page, "Deutsch")  # which has the longest words
    expect(page.get_by_role("heading", name="Mehr")).to_be_visible()
    looks_right(page, "de-more")
    for screen in ("camera", "decks", "photo", "history", "game/3", "record"):
        heading = page.locator("main h1").first.element_handle()
        page.evaluate(f"location.hash = '#/{screen}'")
        heading.wait_for_element_state("hidden")
        looks_right(page, f"de-{screen.partition('/')[0]}")


def typed_game(*names):
    oaks = {(0, 0): Card("oak", 1), (0, 1): Card("oak", 8), (1, 0): Card("willow", 1)}
    players = [
        Player(names[0], oaks, (Card("oak", 2),)),
        Player(names[1], {(0, 0): Card("maple", 1)}, (Card("oak", 7),)),
    ]
    return keep_table(players, "arboretum")


def test_deleting_keeps_the_place_and_a_stale_download_says_why(
    serve, phone, looks_right, fixtures
):
    _, address = serve(fixtures / "simulated-round" / "video.mp4")
    for _ in range(45):
        typed_game("Ana", "Ben")
    page, other = phone(address + "#/history"), phone(address + "#/game/3")
    expect(other.get_by_role("link", name="Save as CSV")).to_be_visible()
    tap(page, "Older games", "link")
    tap(page, "Game 3 ·", "link")
    tap(page, "Delete the game")
    looks_right(page, "delete-game")
    tap(page, "Yes, delete the game")
    expect(page.locator(".list a")).to_have_count(14)
    expect(page.get_by_role("link", name="Game 2 ·")).to_be_in_viewport()
    tap(other, "Save as CSV", "link")
    expect(other.locator("p.error")).to_have_text("There is no game 3.")
    looks_right(other, "stale-download")
    tap(other, "Home", "link")
    expect(other.get_by_role("link", name="New game")).to_be_visible()


def test_a_new_game_offers_a_player_s_new_name(serve, phone, fixtures):
    _, address = serve(fixtures / "simulated-round" / "video.mp4")
    typed_game("Ben", "Cleo")
    page = phone(address + "#/record")
    tap(page, "Rename or merge")
    page.get_by_label("Name", exact=True).fill("Player 1")
    tap(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("stands for a player with no name")
    tap(page, "Close")
    page.get_by_label("Name", exact=True).fill("Cleo B")
    tap(page, "Save")
    expect(page.get_by_role("heading", name="Cleo B")).to_be_visible()
    tap(page, "Past games", "link")
    expect(page.locator(".list a")).to_contain_text("Ben, Cleo ·")
    page.evaluate("location.hash = '#/new'")
    expect(page.get_by_label("Player 2", exact=True)).to_have_value("Cleo B")


def test_an_abandoned_arboretum_is_given_up_and_its_tests_are_named_by_time(
    serve, phone, looks_right, fixtures, data
):
    site, address = serve(fixtures / "simulated-round" / "video.mp4")
    with site.station.lock:
        (night := Table(site.station.current)).current.begin(settings_for("arboretum"))
        night.see(*two_rows())
        night.match.put_aside()
        night.current.publish()
    (data / "fixtures" / "game-1-call-7").mkdir(parents=True)
    page = phone(address + "#/files/tests")
    expect(page.locator(".file b")).to_have_text("Game 1, the call at 0:08")
    expect(page.get_by_text("given up under Past games")).to_be_visible()
    looks_right(page, "saved-tests")
    page.evaluate("location.hash = '#/camera'")
    expect(page.get_by_role("img", name="The table")).to_be_visible()
    looks_right(page, "camera-hidden")
    page.evaluate("location.hash = '#/history'")
    expect(page.get_by_role("button", name="Give up this game")).to_be_visible()
    looks_right(page, "waiting")
    tap(page, "Give up this game")
    tap(page, "Yes, show the table")
    tap(page, "The game was given up.", "link")
    assert not site.station.hands_are_secret
    tap(page, "Take back giving it up")
    expect(page.get_by_role("button", name="Carry on with this game")).to_be_visible()
    assert site.station.hands_are_secret
