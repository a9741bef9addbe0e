"""Teaching and looking after decks in Chromium, at the size of a phone."""

import pytest
from drawn_cards import face, photo
from playwright.sync_api import expect

from treeferee import decks
from treeferee.hardware.photos import read_photo, write_photo
from treeferee.teaching import keeping, marks

pytestmark = pytest.mark.slow


def tap(page, name, role="button"):
    page.get_by_role(role, name=name).last.click()


def send_photo(page, step, file):
    expect(page.get_by_role("heading", name=step)).to_be_visible()
    page.get_by_label("Use a photo from this phone").set_input_files(file)


def test_teach_a_deck_and_look_after_it(serve, phone, looks_right, fixtures, tmp_path):
    folder = fixtures / "simulated-round"
    page = phone(serve(folder / "video.mp4")[1])
    expect(page.get_by_text("Nothing can be heard")).to_be_visible()
    assert page.evaluate("isSecureContext")
    looks_right(page, "home")
    tap(page, "Camera", "link")
    expect(page.get_by_text("The view is good")).to_be_visible()
    looks_right(page, "camera")
    tap(page, "Done", "link")
    tap(page, "Decks", "link")
    expect(page.get_by_text("the Renegade edition")).to_be_visible()
    looks_right(page, "decks")
    tap(page, "Teach a Baobab deck", "link")
    tap(page, "Next")
    expect(page.get_by_text("Lay out the cards")).to_be_visible()
    looks_right(page, "teach")
    tap(page, "Use the table's camera")  # which sees two draw piles, not nine cards
    expect(page.get_by_role("alert")).to_contain_text("for 9 labels")
    looks_right(page, "teach-miscount")
    tap(page, "Close")
    page.get_by_label("Use a photo from this phone").set_input_files(folder / "teach.jpg")
    expect(page.get_by_text("Found 9 cards.")).to_be_visible()
    looks_right(page, "teach-check")

    tap(page, "Monkey")
    expect(page.locator("dialog .marked img")).to_have_js_property("complete", True)
    box = page.locator("dialog .marked").bounding_box()
    for step, (x, y) in enumerate([(0.3, 0.3), (0.7, 0.3), (0.7, 0.5), (0.3, 0.5)]):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
        if not step:
            page.mouse.down()
    page.mouse.up()
    looks_right(page, "mark")
    tap(page, "Save the marks")
    expect(page.locator("dialog")).to_have_count(0)
    tap(page, "Bees")
    page.locator("dialog .marked").tap(position={"x": 180, "y": 60})
    tap(page, "Save the marks")
    expect(page.locator("dialog")).to_have_count(0)
    assert decks.names() == ["round", "square"]
    tap(page, "They look right")
    tap(page, "Skip this")
    marked = {r.label: r for r in decks.load("my-baobab").references}
    untouched = {r.label: r for r in decks.load("round").references}
    assert abs(max(y for _, y in marked["monkey"].ground) - 0.5) < 0.03
    assert len(marked["bees"].bees) == len(untouched["bees"].bees) + 1

    tap(page, "Check my deck", "link")
    expect(page.get_by_role("heading", name="Check my deck")).to_be_visible()
    page.get_by_label("Use a photo from this phone").set_input_files(folder / "teach.jpg")
    expect(page.get_by_text("Sure of 9 of 9 cards")).to_be_visible()
    looks_right(page, "check")
    page.evaluate("location.hash = '#/deck/my-baobab'")
    with page.expect_download() as backup:
        tap(page, "Back it up", "link")
    backup.value.save_as(tmp_path / "again.zip")
    looks_right(page, "deck")
    tap(page, "Remove the deck")
    tap(page, "Yes, remove the deck")
    expect(page.get_by_role("heading", name="Decks")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("heading", name="Check my deck")).to_be_visible()
    page.evaluate("location.hash = '#/deck/my-baobab'")
    expect(page.get_by_text("There is no deck")).to_be_visible()
    expect(page.get_by_role("button", name="Remove the deck")).to_have_count(0)
    tap(page, "Decks", "link")
    tap(page, "Restore a backup")
    page.get_by_label("Choose the file").set_input_files(tmp_path / "again.zip")
    expect(page.get_by_role("link", name="again")).to_be_visible()
    assert decks.names() == ["again", "round", "square"]
    assert marked["monkey"] in decks.load("again").references


def test_an_existing_deck_outlasts_teaching_under_its_name(
    serve, phone, looks_right, fixtures, tmp_path
):
    corrected = marks.marked(decks.load("round").references[2], "30,30 70,30 70,70 30,70", None)
    before = keeping.with_card(decks.load("round"), 2, corrected)
    keeping.import_deck(decks.folder_of("my-baobab"), before)
    folder = fixtures / "simulated-round"
    write_photo(again := tmp_path / "again.png", read_photo(folder / "teach.jpg")[3:, 5:])
    page = phone(serve(folder / "video.mp4")[1] + "#/teach/baobab")
    expect(page.get_by_label("Name")).to_have_value("my-baobab-2")
    page.get_by_label("Name").fill("a/b")
    tap(page, "Next")
    expect(page.get_by_role("alert")).to_contain_text("no slash")
    tap(page, "Close")
    page.get_by_label("Name").fill("my-baobab")
    tap(page, "Next")
    looks_right(page, "teach-name-taken")
    tap(page, "Add to that deck")
    send_photo(page, "Lay out the cards", folder / "teach.jpg")
    expect(page.get_by_text("9 earlier pictures of my-baobab will stay")).to_be_visible()
    assert decks.load("my-baobab") == before
    tap(page, "Take the picture again")
    send_photo(page, "Lay out the cards", again)
    expect(page.get_by_text("Found 9 cards.")).to_be_visible()
    assert decks.load("my-baobab") == before

    tap(page, "Toucan")
    looks_right(page, "teach-card")
    tap(page, "Correct the name")
    looks_right(page, "teach-rename")
    tap(page, "Bat")
    expect(page.locator("dialog")).to_have_count(0)
    page.reload()
    expect(page.get_by_role("button", name="Bat")).to_have_count(2)
    tap(page, "They look right")
    expect(page.get_by_role("heading", name="Show the back")).to_be_visible()
    tap(page, "Skip this")
    after = decks.load("my-baobab").references
    assert after[:9] == before.references
    assert [card.label for card in after[9:]] == [
        card.label.replace("toucan", "bat") for card in before.references
    ]
    looks_right(page, "teach-done")
    tap(page, "Start a game", "link")
    expect(page.get_by_label("Deck")).to_have_value("my-baobab")

    page.evaluate("location.hash = '#/deck/round'")
    untouched = decks.load("round").references
    (tmp_path / "bat.jpg").write_bytes(untouched[7].jpeg)
    tap(page, "Bat")
    tap(page, "Teach this card again")
    send_photo(page, "Show the Bat", tmp_path / "bat.jpg")
    expect(page.get_by_text("1 earlier picture will be forgotten")).to_be_visible()
    tap(page, "They look right")
    expect(page.get_by_role("heading", name="Show the back")).to_be_visible()
    now = decks.load("round").references
    assert [new.label for new, old in zip(now, untouched, strict=True) if new != old] == ["bat"]


def test_arboretum_laid_in_columns_and_its_back(serve, phone, looks_right, fixtures, tmp_path):
    faces = [face(0, 2), face(3, 6), face(1, 3), face(4, 7), face(2, 5), face(5, 4)]
    columns = photo(tmp_path / "a.jpg", faces, 2)
    page = phone(serve(fixtures / "simulated-round" / "video.mp4")[1] + "#/teach/arboretum")
    tap(page, "Next")
    page.get_by_label("row by row").fill("ash 2, elm 3, fir 5, yew 6, box 7, bay 4")
    send_photo(page, "Lay out the cards", columns)
    expect(page.get_by_text("fir:5 seems to show 3")).to_be_visible()
    looks_right(page, "teach-wrong-order")
    tap(page, "They look right")
    tap(page, "Look again")
    tap(page, "I laid them in columns")
    expect(page.get_by_text("given out down the columns")).to_be_visible()
    expect(page.get_by_text("⚠")).to_have_count(0)
    tap(page, "They look right")

    send_photo(page, "Show the back", photo(tmp_path / "b.jpg", [face(1, 7)], 1))
    expect(page.get_by_role("alert")).to_contain_text("face up, and shows the elm")
    tap(page, "Close")
    send_photo(page, "Show the back", photo(tmp_path / "c.jpg", [face(9)], 1))
    expect(page.get_by_text("Found 1 card.")).to_be_visible()
    looks_right(page, "teach-back")
    before = decks.load("my-arboretum")
    assert before.labels == ("ash:2", "elm:3", "fir:5", "yew:6", "box:7", "bay:4")
    tap(page, "They look right")
    expect(page.get_by_text("The deck is ready")).to_be_visible()
    assert decks.load("my-arboretum").labels == (*before.labels, "back")
    tap(page, "Start a game", "link")
    expect(page.get_by_label("Deck")).to_have_value("my-arboretum")


def test_leaving_loses_no_picture_and_no_name(serve, phone, looks_right, fixtures, tmp_path):
    address = serve(fixtures / "simulated-round" / "video.mp4")[1]
    page = phone(address + "#/teach/arboretum")
    tap(page, "Next")
    names = page.get_by_label("row by row")
    names.fill("ash 3, elm 3")
    tap(page, "Finish later", "link")
    expect(page.get_by_text("Names typed, and no picture yet")).to_be_visible()
    looks_right(page, "decks-unfinished")
    tap(page, "Carry on teaching", "link")
    expect(names).to_have_value("ash 3, elm 3")
    send_photo(page, "Lay out the cards", photo(tmp_path / "a.jpg", [face(0, 5), face(1, 5)], 2))
    expect(page.get_by_text("ash:3 seems to show 5")).to_be_visible()
    tap(page, "Elm 3")
    tap(page, "Correct the name")
    page.get_by_label("Name", exact=True).fill("yew 3")
    tap(page, "Save the name")
    expect(page.get_by_role("button", name="Yew 3")).to_be_visible()
    tap(page, "Take the picture again")
    expect(names).to_be_visible()
    page.reload()
    expect(names).to_have_value("ash:3, yew:3")
    looks_right(page, "teach-again")
    page.go_back()
    expect(page.get_by_text("1 picture taken")).to_be_visible()
    tap(page, "Carry on teaching", "link")
    expect(page.get_by_role("button", name="Yew 3")).to_be_visible()

    other = phone(address + page.evaluate("location.hash"))
    tap(other, "They look right")
    tap(page, "They look right")
    tap(page, "Keep them as they are")
    expect(page.get_by_role("heading", name="saved, but not ready")).to_be_visible()
    looks_right(page, "teach-not-ready")
    tap(other, "Keep them as they are")
    expect(other.get_by_role("alert")).to_contain_text("changed meanwhile")
    assert decks.names() == ["my-arboretum", "round", "square"]
    tap(page, "Open the deck", "link")
    expect(page.get_by_text("The values of ash, yew cannot be read")).to_be_visible()
    looks_right(page, "deck-not-ready")
    page.evaluate("location.hash = '#/photo'")
    expect(page.get_by_role("button", pressed=True)).to_have_text("arboretum")


def test_a_deck_that_is_slow_to_show_a_correction_takes_no_tap_meanwhile(serve, phone, fixtures):
    address = serve(fixtures / "simulated-round" / "video.mp4")[1]
    page = phone(address + "#/deck/round")
    tap(page, "Toucan")
    tap(page, "Correct the name")
    waiting = []

    def keep_waiting(request):
        waiting.append(request)

    page.route("**/api/decks/round", keep_waiting)
    tap(page, "Bat")
    expect(page.locator("dialog")).to_have_count(0)
    expect(page.locator("body.holding")).to_have_count(0)
    tile = page.get_by_role("button", name="Foliage").bounding_box()
    page.touchscreen.tap(tile["x"] + 20, tile["y"] + 20)
    page.wait_for_timeout(300)
    assert page.locator("dialog").count() == 0
    waiting[0].continue_()
    tap(page, "Foliage")
    expect(page.get_by_role("heading", name="Foliage")).to_be_visible()
    expect(page.get_by_role("button", name="Toucan")).to_have_count(0)
