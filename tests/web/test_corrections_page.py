"""Corrections on the page, played through to the result. The games come as observations."""

import re

import pytest
from evening import Table, a_sting, fell, hands, placed, settings_for, two_rows
from playwright.sync_api import expect

from treeferee.game.arboretum.cards import Card
from treeferee.game.arboretum.observations import Joined, Planted
from treeferee.record.people import People
from treeferee.web import history_routes

pytestmark = pytest.mark.slow


class Night(Table):
    def __init__(self, site, page, check_layout):
        super().__init__(site.station.current)
        self.page, self._lock, self._check_layout = page, site.station.lock, check_layout

    def begin(self, game, *observations, **options):
        with self._lock:
            self.current.begin(settings_for(game, has_camera=False, **options))
        self.see(*observations)

    def see(self, *observations):
        with self._lock:
            super().see(*observations)
            self.current.publish()

    def press(self, *names):
        """Each in the sheet on top, if one is open."""
        for name in names:
            self.page.get_by_role("button", name=name).last.click()

    def closes(self, *names):
        self.press(*names)
        expect(self.page.locator("dialog")).to_have_count(0)

    def shows(self, *figures):
        expect(self.page.locator(".score b")).to_have_text([str(one) for one in figures])

    def ends(self, text):
        expect(self.page.locator(".winner")).to_contain_text(text)

    def looks_right(self, name):
        self._check_layout(self.page, name)

    def tap_in_a_planting(self, player, species, value, row, column):
        form = self.page.locator("dialog")
        for name in (species, value, player, f"Row {row}, column {column}"):
            form.get_by_role("button", name=re.compile(f"^(✓ )?{name}$")).click()


@pytest.fixture
def night(serve, phone, fixtures, looks_right):
    site, address = serve(fixtures / "simulated-round" / "video.mp4")
    return Night(site, phone(address), looks_right)


def test_a_penalty_is_overruled_after_a_recount(night):
    night.begin("baobab", *a_sting())
    night.shows(53, 53)
    night.page.get_by_text("How each card is played").click()
    night.press("Count the piles")
    night.see(placed("Ben", "bat", 3), placed("Ben", "bat", 4))
    night.shows(53, 51)
    night.page.get_by_label("Penalty cards: more").last.click()
    night.closes("Save the counts")
    expect(night.page.locator(".score").last).to_contain_text(
        "51 to draw\n1 penalty card", use_inner_text=True
    )
    expect(night.page.get_by_text("Throw it like a disc")).to_be_visible()
    night.looks_right("baobab")
    night.press("Undo")
    night.shows(53, 51)

    night.press("I'm out of cards")
    night.page.locator("dialog").get_by_role("button", name="Ana").click()
    expect(night.page.get_by_text("Are these counts right?")).to_be_in_viewport()
    night.press("No, count the piles")
    night.page.get_by_role("spinbutton", name="To draw").last.fill("1")
    night.closes("Save the counts")
    night.shows(1, 1)
    night.closes("touches an active bee", "Change this call", "It was fine", "Save")
    night.press("Yes, name the winner")
    night.ends("Ana wins with 0 cards left.")


def test_a_fall_is_struck_alone_and_restored(night):
    cards = [placed(name, "bat", key) for key, name in enumerate(("Ana", "Ana", "Ben", "Ben"))]
    night.begin("baobab", *cards, placed("Ben", "foliage", 4), fell("Ben", 3), dealt=3)
    night.shows(1, 3)
    night.closes("Three cards fell", "It did not happen")
    night.shows(1, 0)
    expect(night.page.get_by_role("button", name="Struck")).to_contain_text("Three cards fell")
    night.looks_right("struck")
    night.press("Yes, name the winner")
    night.ends("Ben wins with 0 cards left.")
    night.press("Struck", "Restore this call")
    expect(night.page.locator("dialog").last).to_contain_text("Ana wins with 1 card left.")
    night.looks_right("ask-first")
    night.press("No, leave it")
    night.shows(1, 0)
    night.closes("Restore this call", "Yes, change it")
    night.ends("Ana wins with 1 card left.")


def test_a_missed_turn_is_added_and_a_false_foul_struck(night):
    moves = two_rows()
    night.begin("arboretum", *moves[:12], *moves[14:16])
    night.closes("out of turn", "It was no foul")
    night.shows(3, 4)
    night.looks_right("missed-turn")
    night.press("Add their move")
    night.tap_in_a_planting("Ana", "Oak", "5", 0, 3)
    night.looks_right("add-planting")
    night.closes("Save")
    night.shows(4, 4)
    night.see(*moves[16:], *hands())
    night.ends("Ana and Ben tie on 10 points.")
    expect(night.page.locator(".call.fault")).to_have_count(0)
    expect(night.page.locator(".card", has_text="Ana's hand")).to_contain_text("Oak 8")
    night.looks_right("result")


def test_a_planting_that_is_added_a_turn_late_is_no_foul(night):
    moves = two_rows()
    night.begin("arboretum", *moves[:8], *moves[9:12])
    night.shows(2, 3)
    night.press("Add a call")
    night.tap_in_a_planting("Ana", "Oak", "4", 0, 2)
    night.closes("Save")
    night.see(*moves[12:], *hands())
    night.ends("Ana and Ben tie on 10 points.")
    expect(night.page.locator(".call.fault, .ask")).to_have_count(0)


def test_a_card_is_changed_by_tapping_it_in_its_arboretum(night):
    oaks = tuple(((0, key), key, Card("oak", 2 + key)) for key in range(3))
    night.begin("arboretum", Joined("Ana", oaks, ()), Planted("Ben", 5, Card("maple", 2), (0, 0)))
    night.see(*hands())
    night.shows(3, 0)
    night.press("Ana's arboretum")
    night.looks_right("arboretum-cards")
    night.press("Oak 2")
    night.page.locator("dialog").get_by_role("button", name="1", exact=True).click()
    night.closes("Save")
    night.shows(4, 0)
    night.closes(re.compile("Ana's arboretum$"), "Oak 4", "It is not there")
    night.shows(3, 0)
    night.press("Ben's arboretum", "Maple 2")
    expect(night.page.get_by_role("heading", name="Change the call")).to_be_visible()


def test_past_games_are_paged_through_and_deleted(night, monkeypatch, data):
    monkeypatch.setattr(history_routes, "PAGE", 1)
    page, pictures = night.page, night.current._pictures
    night.begin("arboretum", *two_rows(), *hands())
    night.begin("baobab", placed("Ana", "bat", 0))
    for game in (1, 2):
        pictures.save(game, 0, "after", b"a picture")
    page.evaluate("location.hash = '#/game/2'")
    night.press("Delete the game", "Yes, delete the game")
    expect(page.get_by_role("alert")).to_contain_text("being played")
    page.evaluate("location.hash = '#/history'")
    page.get_by_role("link", name="Older games").click()
    page.get_by_role("link", name="share the win").click()
    expect(page.locator("tfoot td")).to_have_text(["10", "10"])
    night.looks_right("past-arboretum")
    night.closes("Delete the game", "Yes, delete the game")
    expect(page.locator("a.call")).to_contain_text(["Baobab"])
    expect(page.get_by_role("link", name="Older games")).to_have_count(0)
    assert [file.name for file in (data / "pictures").iterdir()] == ["2-0-after.jpg"]


def test_an_ending_is_undone_and_a_game_is_not_lost_to_a_new_one(night):
    night.begin("arboretum", *two_rows(2))
    page = night.page
    night.press("End the game", "Lay down the hands now")
    expect(page.get_by_role("heading", name="Lay your hands face up")).to_be_visible()
    night.press("Undo")
    expect(page.get_by_role("heading", name="Ana to plant and discard")).to_be_visible()

    page.evaluate("location.hash = '#/new'")
    night.press("Start the game")
    expect(page.locator("dialog")).to_contain_text("Ana and Ben have not finished")
    night.press("No, leave it")
    assert night.match.game.number == 1
    night.closes("Start the game", "Yes, start the new game")
    night.shows(0, 0)
    page.evaluate("location.hash = '#/game/1'")
    night.closes("Carry on with this game", "Yes, change games")
    expect(page.get_by_role("heading", name="The game is paused")).to_be_visible()
    night.shows(2, 2)


def test_a_call_does_not_move_a_button_from_under_a_finger(night):
    night.begin("baobab")
    page = night.page
    page.get_by_role("button", name="Add a call").hover()
    page.mouse.down()
    night.see(placed("Ana", "bat", 0))
    page.wait_for_timeout(600)
    page.mouse.up()
    expect(page.get_by_role("heading", name="Add a call")).to_be_visible()
    night.shows(53, 54)


# The second tap comes once the page has changed, and the page's clock stands still until then.
TAP_TWICE = """async (button) => {
    const { x, y, width, height } = button.getBoundingClientRect();
    const [later, main] = [window.setTimeout, document.querySelector("main")];
    const before = main.querySelector("h1").textContent;
    const changed = () =>
        document.querySelector("dialog") || main.querySelector("h1").textContent !== before;
    window.setTimeout = (action, ms) => later(action, ms < 100 ? ms : 3000);
    button.click();
    while (!changed()) await new Promise(requestAnimationFrame);
    window.setTimeout = later;
    const buttons = [...document.querySelectorAll(":is(main, dialog) :is(button, a)")];
    const reached = buttons.filter((one) => getComputedStyle(one).pointerEvents !== "none");
    document.elementFromPoint(x + width / 2, y + height / 2).click();
    return reached.map((one) => one.textContent);
}"""


def test_the_second_half_of_a_double_tap_lands_on_nothing(night):
    night.begin("baobab", placed("Ana", "bat", 0), dealt=2)
    page = night.page

    def tap_twice(name):
        button = page.get_by_role("button", name=name)
        button.click(trial=True)
        assert button.evaluate(TAP_TWICE) == []

    tap_twice("End the game")
    night.closes("Count the cards now")
    tap_twice("Yes, name the winner")
    night.ends("Ana wins")
    tap_twice("Undo")
    page.get_by_role("button", name="Yes, name the winner").click(trial=True)
    assert (night.match.game.number, night.view["phase"]) == (1, "checking")
    expect(page.locator("dialog")).to_have_count(0)


# Keeps every hold on taps from running out, however slow the machine is.
ENDLESS_HOLDS = """() => {
    const later = window.setTimeout;
    window.setTimeout = (action, ms) => later(action, ms === 500 ? 60000 : ms);
    performance.now = () => 0;
}"""


def test_a_quick_tap_elsewhere_counts_and_one_on_the_same_spot_does_not(night):
    night.begin("baobab")
    page = night.page

    def touch(name):
        box = page.get_by_role("button", name=name).last.bounding_box()
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    page.get_by_role("button", name="Add a call").click(trial=True)
    page.evaluate(ENDLESS_HOLDS)
    touch("Add a call")
    touch("Add a call")
    expect(page.locator("body.holding")).to_have_count(1)
    expect(page.get_by_role("button", pressed=True)).to_have_count(3)
    touch("Cards fell")
    expect(page.get_by_role("spinbutton", name="Cards that fell")).to_be_visible()


@pytest.mark.parametrize(
    ("opening", "saving"),
    [
        (["Count the piles", "To draw: fewer"], "Save the counts"),
        (["Ana placed the bat", "Change this call", "Missed the tree"], "Save"),
    ],
)
def test_a_form_of_the_last_game_does_not_change_the_new_one(night, opening, saving):
    night.begin("baobab", placed("Ana", "bat", 0))
    night.press(*opening)
    night.begin("baobab", placed("Ben", "bat", 0))
    night.shows(54, 53)
    night.press(saving)
    expect(night.page.get_by_role("alert")).to_contain_text("Another game has begun")
    assert (night.figures, night.view["undo"]) == ([54, 53], None)


def test_enter_saves_counts_and_those_that_cannot_be_true_are_questioned(night):
    night.begin("baobab", placed("Ana", "bat", 0), dealt=1)
    page = night.page
    night.press("No, count the piles")
    page.get_by_role("spinbutton", name="To draw").last.press("Enter")
    page.keyboard.press("Control+A")
    page.keyboard.type("99\n")
    expect(
        page.get_by_text("The piles come to 100 cards, but this game has only 2.")
    ).to_be_visible()
    night.closes("Yes, change it")
    expect(page.locator("main .error")).to_contain_text("100 cards")
    night.looks_right("impossible")
    night.press("Yes, name the winner")
    expect(page.locator("dialog .primary")).to_have_text("Yes, name the winner")
    night.closes("Yes, name the winner")
    night.ends("Ana wins")


def test_a_phone_shows_the_whole_form_for_a_card(night):
    night.begin("baobab", *a_sting())
    night.press("touches an active bee", "Change this call")
    for name in ("Wrong technique", "The player", "Save"):
        expect(night.page.get_by_role("button", name=name)).to_be_in_viewport(ratio=1)
    night.looks_right("card-form")


def test_play_again_on_two_phones_begins_one_game(night):
    night.begin("baobab", placed("Ana", "bat", 0), dealt=1)
    send = """(path) => import("/static/net.js").then(({ post }) => post(...path))"""
    assert night.page.evaluate(send, ["/games/1/again", {"sure": True}]) == {}
    assert night.page.evaluate(send, ["/games/1/again"]) == {}
    assert night.match.game.number == 2
    another = {"game": "baobab", "players": ["Cleo", "Dev"], "deck": "round"}
    asked = night.page.evaluate(send, ["/start", another | {"sure": True, "in_place_of": 1}])
    assert (asked["ask_first"]["about"], night.match.game.number) == ({"in_place_of": 2}, 2)


def test_play_again_takes_a_player_s_new_name(night):
    night.begin("baobab", placed("Ana", "bat", 0), dealt=1)
    night.press("Yes, name the winner")
    night.ends("Ana wins")
    People(night.current._journal).rename("Ana", "Ana B")
    night.press("Play again")
    expect(night.page.locator(".score .name")).to_have_text(["Ana B", "Ben"])
