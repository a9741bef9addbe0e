"""Scoring photos on the page, played through to the result."""

import re

import pytest
from playwright.sync_api import expect
from row_photos import row_picture, with_strangers

from treeferee.game.arboretum.scoring import score
from treeferee.hardware.photos import write_photo

pytestmark = pytest.mark.slow

ANA = "maple:1 maple:8 willow:2 cassia:3 dogwood:5 jacaranda:7 oak:2"
BEN = "maple:2 maple:7 willow:3 cassia:4 dogwood:6 jacaranda:8 willow:1"


@pytest.fixture
def address(serve, fixtures):
    return serve(fixtures / "simulated-round" / "video.mp4")[1]


def press(where, *names):
    for name in names:
        where.get_by_role("button", name=re.compile(f"^(✓ )?{name}$")).last.click()


def send(page, file):
    page.get_by_label("Use a photo from this phone").set_input_files(file)


def shows(page, *totals):
    expect(page.locator("dialog")).to_have_count(0)
    expect(page.locator(".score b")).to_have_text([str(total) for total in totals])


def test_a_photo_of_each_player_is_named_corrected_and_kept(address, phone, looks_right, tmp_path):
    def photo(cards):
        write_photo(file := tmp_path / f"{cards[:9].replace(':', '')}.jpg", row_picture(cards))
        return file

    page = phone(address + "#/photo")
    looks_right(page, "photo-start")
    send(page, photo("oak:1 oak:4"))
    shows(page, "\N{EN DASH}", "\N{EN DASH}")
    looks_right(page, "photo-lone")
    for question, cards in (
        ("Player 1's hand", ANA),
        ("Player 2's arboretum", "cassia:1 cassia:8"),
        ("Player 2's hand", BEN),
    ):
        press(page.locator(".ask", has_text=f"Where is {question}"), "Add a photo")
        send(page, photo(cards))
        expect(page.get_by_text(f"Where is {question}")).to_have_count(0)
    shows(page, 3, 5)
    for number, name in enumerate(("Ana", "<b>Ben</b>"), 1):
        press(page.get_by_role("region", name=f"Player {number}"), "Name")
        page.get_by_label("Name", exact=True).fill(name)
        looks_right(page, "photo-name")
        press(page, "Save")
        expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()

    press(page.get_by_role("region", name="Ana"), "Add a card at row 0, column 2")
    press(page.locator("dialog"), "Oak", "8")
    expect(page.locator("dialog").get_by_role("button", name="Tulip Poplar")).to_be_visible()
    looks_right(page, "photo-add")
    press(page, "Save")
    shows(page, 6, 5)
    press(page, "Cassia 8, in the photo")
    press(page.locator("dialog"), "3", "Save")
    twice = page.locator(".ask", has_text="the deck has only one")
    expect(twice.locator("svg .unsure")).to_have_count(2)
    expect(twice.get_by_role("button")).to_have_text(["Ana's hand", "<b>Ben</b>'s row 1, column 2"])
    looks_right(page, "photo-twice")
    press(page, "Undo")
    shows(page, 6, 5)

    other = phone(address + "#/photo")
    send(other, photo("maple:3 maple:4"))
    expect(other.get_by_text("Where is Player 2's arboretum")).to_be_visible()
    page.reload()
    expect(page.locator(".winner")).to_contain_text("Ana wins with 6")
    page.get_by_role("link", name="Past games").click()
    page.get_by_role("link", name="Ana wins").click()
    expect(page.locator("tfoot td")).to_have_text(["6", "5"])
    looks_right(page, "photo-past")
    page.get_by_role("link", name="Open its photos").click()
    page.get_by_role("link", name="Score another table").click()
    expect(page.get_by_role("heading", name="Score a photo")).to_be_visible()


def test_a_whole_table_with_a_hand_tapped_in(address, phone, looks_right, table):
    page = phone(address + "#/photo")
    send(page, table[1])
    shows(page, *(one.total for one in score(table[0].players).scores))
    page.get_by_text("All the cards in the photos").click()
    looks_right(page, "photo")
    card = table[0].players[0].hand[0]
    press(page.get_by_role("region", name="Player 1"), "Change the hand")
    press(page.locator("dialog"), card.title[:-2], card.title)
    looks_right(page, "hand")
    press(page, "Save the hand")
    expect(page.get_by_text("should have 7 cards, and has 6")).to_be_visible()
    press(page, "That is all of it")
    expect(page.get_by_text("should have 7 cards")).to_have_count(0)


def test_a_bare_table_and_an_empty_file_say_what_to_do(address, phone, tmp_path):
    page = phone(address + "#/photo")
    write_photo(tmp_path / "bare.jpg", row_picture(""))
    (tmp_path / "empty.jpg").touch()
    for name, words in (("bare", "No cards in the picture; photograph"), ("empty", "is empty")):
        send(page, tmp_path / f"{name}.jpg")
        expect(page.get_by_role("alert")).to_contain_text(words)
        press(page, "Close")


def test_a_game_with_the_wrong_deck_is_not_kept(serve, fixtures, phone, tmp_path):
    site, address = serve(fixtures / "simulated-round" / "video.mp4")
    page = phone(address + "#/photo")
    write_photo(tmp_path / "other.jpg", with_strangers())
    send(page, tmp_path / "other.jpg")
    press(page.locator(".ask", has_text="Is this the right deck?"), "No")
    expect(page.get_by_role("heading", name="Score a photo")).to_be_visible()
    assert (site.station.journal.games(), list(site.station.journal.folder.glob("pictures/*"))) == (
        [],
        [],
    )


def test_a_hand_alone_is_asked_about_and_a_double_tap_counts_once(
    address, phone, looks_right, tmp_path
):
    page = phone(address + "#/photo")
    write_photo(tmp_path / "hand.jpg", row_picture(ANA)[:, ::-1])
    send(page, tmp_path / "hand.jpg")
    expect(page.get_by_text("Is this a hand?")).to_be_visible()
    looks_right(page, "photo-is-a-hand")
    press(page, "Yes, Player 1's")
    expect(page.locator(".held button")).to_have_count(7)
    expect(page.get_by_role("button", name="Jacaranda 7", exact=True)).to_be_visible()
    press(page, "Add a player")
    expect(page.locator(".score")).to_have_count(3)
    undo = page.get_by_role("button", name="Undo")
    undo.hover()
    for _ in range(2):
        page.mouse.down()
        page.mouse.up()
        page.wait_for_timeout(150)
    expect(page.locator(".score")).to_have_count(2)
    expect(page.locator(".held button")).to_have_count(7)
    expect(page.locator("dialog")).to_have_count(0)


def test_two_phones_never_overwrite_each_other(address, phone, tmp_path):
    first = phone(address + "#/photo")
    write_photo(tmp_path / "row.jpg", row_picture("oak:1 oak:4"))
    send(first, tmp_path / "row.jpg")
    expect(first.get_by_text("Where is Player 1's hand")).to_be_visible()
    second, third = (phone(address + "#/table/1") for _ in range(2))
    for page, player, name in ((first, 1, "Ana"), (second, 2, "Ben"), (third, 1, "Cleo")):
        press(page.get_by_role("region", name=f"Player {player}"), "Name")
        page.get_by_label("Name", exact=True).fill(name)
    for page in (first, second):
        press(page, "Save")
        expect(page.locator("dialog")).to_have_count(0)
    press(third, "Save")
    expect(third.get_by_role("alert")).to_contain_text("Another phone has changed this game")
    expect(third.locator("dialog")).to_have_count(1)
    expect(third.locator(".score .name")).to_have_text(["Ana", "Ben"])
