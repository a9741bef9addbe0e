"""The screens for learners, for a game that began by itself, for an overlay and for backups."""

import pytest
from evening import Table, a_sting, placed, settings_for
from playwright.sync_api import expect

from treeferee.live.announcer import Mode

pytestmark = pytest.mark.slow


@pytest.fixture
def served(serve, fixtures):
    return serve(fixtures / "simulated-round" / "video.mp4")


def tap(page, name, role="button"):
    page.get_by_role(role, name=name).last.click()


def exported(treeferee):
    """The running referee prints its calls too."""
    return treeferee("history", "export").out.splitlines()[-1]


def in_play(site, *moves, **how):
    """A game in which the camera sees nothing."""
    with site.station.lock:
        (table := Table(site.station.current)).current.begin(settings_for("baobab"), **how)
        table.match.feed = lambda frame: False
        table.see(*moves)
        table.current.publish()
    return table


def test_learners_get_the_rules_and_a_picture_of_the_card_in_hand(served, phone, looks_right):
    site, address = served
    page = phone(f"{address}#/new/baobab/round")
    page.get_by_label("Teach us the rules as we play").check()
    looks_right(page, "learner-start")
    tap(page, "How to play", "link")
    expect(page.locator("svg.rule")).to_have_count(9)
    looks_right(page, "how-baobab")
    page.goto(f"{address}#/how/arboretum")
    expect(page.get_by_text("An 8 counts nothing")).to_be_visible()
    looks_right(page, "how-arboretum")
    assert site.station.announcer.mode == Mode.LEARNING
    table = in_play(site, placed("Ana", "toucan", 0))
    with site.station.lock:
        table.match.in_hand = table.match.lessons.of_a_card("chameleon", ("Ben",))
        table.current.publish()
    for place, size in (("", (390, 844)), ("board", (390, 844)), ("board", (1280, 720))):
        page = phone(f"{address}#/{place}", size)
        expect(page.get_by_text("A chameleon! Throw it from a foot away.")).to_be_visible()
        looks_right(page, f"learner-{place}{size[0]}")


def test_the_overlay_is_transparent(served, phone, looks_right):
    in_play(served[0], *a_sting())
    page = phone(f"{served[1]}#/board/overlay", (1280, 720))
    expect(page.locator(".latest")).to_be_visible()
    behind = (
        "[document.documentElement, document.body].map((e) => getComputedStyle(e).backgroundColor)"
    )
    assert page.evaluate(behind) == ["rgba(0, 0, 0, 0)"] * 2
    looks_right(page, "overlay")


def test_a_game_that_began_by_itself_can_be_taken_back(served, phone, looks_right):
    site, address = served
    in_play(site, *a_sting())
    in_play(site, is_unasked=True)
    page = phone(address)
    expect(page.get_by_text("a new game has begun")).to_be_visible()
    looks_right(page, "unasked")
    tap(page, "No, go back to the last game")
    expect(page.get_by_role("button", name="Carry on")).to_be_visible()
    assert [game.number for game in site.station.journal.games()] == [1]


def test_a_backup_is_made_and_restored_while_a_game_runs(
    served, phone, looks_right, tmp_path, treeferee
):
    site, address = served
    table, page = in_play(site, *a_sting()), phone(f"{address}#/more")
    with page.expect_download() as download:
        tap(page, "Back everything up", "link")
    download.value.save_as(file := tmp_path / "b.zip")
    looks_right(page, "more")
    then = exported(treeferee)
    with site.station.lock:
        table.see(placed("Ben", "bat", 3))
    later = exported(treeferee)
    page.get_by_label("Restore everything").set_input_files(file)
    expect(page.get_by_text("This replaces your games")).to_be_visible()
    looks_right(page, "restore-sure")
    tap(page, "Yes, restore it")
    expect(page.get_by_role("heading", name="Restored")).to_be_visible()
    assert exported(treeferee) == then != later
    page.goto(f"{address}#/files/replaced")
    expect(page.get_by_role("button", name="Bring it back")).to_be_visible()
    looks_right(page, "replaced")
    tap(page, "Bring it back")
    tap(page, "Yes, restore it")
    expect(page.get_by_role("heading", name="Restored")).to_be_visible()
    assert exported(treeferee) == later
    assert treeferee("restore", file, "--yes").status == 0
    assert (exported(treeferee), table.view["phase"]) == (then, "paused")
