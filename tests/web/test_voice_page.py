"""A phone as the voice, in a Chromium that is as strict as an iPhone."""

import pytest
from fake_speaker import FakeSpeaker
from playwright.sync_api import expect

pytestmark = pytest.mark.slow
HELD = "() => locks.filter((lock) => !lock.released).length"


@pytest.fixture
def speaking(serve, fixtures, phone):
    """The announcer, the table's speaker, and a page that has been made the voice."""
    speaker = FakeSpeaker()
    site, address = serve(fixtures / "simulated-round" / "video.mp4", speaker=speaker)
    page = phone(address + "#/more")
    page.get_by_role("button", name="Speak here").click()
    expect(page.get_by_text("This device is the voice")).to_be_visible()
    return site.station.announcer, speaker, page


def says(page, words):
    page.wait_for_function("(words) => said.includes(words)", arg=words)


def test_a_call_that_cuts_another_short_is_heard(speaking):
    announcer, _, page = speaking
    page.evaluate("sentenceMs = 60_000")
    announcer.say("Ana: bees!", 1)
    announcer.say("Ben: too late!", 2)
    says(page, "Ana: bees!")
    announcer.withdraw([1])
    says(page, "Ben: too late!")
    assert page.evaluate("navigator.audioSession.type") == "playback"


def test_it_stays_awake_for_as_long_as_it_is_the_voice(speaking):
    announcer, _, page = speaking
    assert page.evaluate(HELD) == 1
    page.evaluate("setHidden(true)")
    assert page.evaluate(HELD) == 0
    page.evaluate("setHidden(false)")
    page.wait_for_function(HELD)
    announcer.give_voice(None)
    page.wait_for_function("() => locks.every((lock) => lock.released)")


def test_after_a_reload_the_speaker_stands_in_until_a_tap_on_bare_text(speaking, looks_right):
    announcer, speaker, page = speaking
    page.reload()
    expect(page.get_by_text("Tap anywhere")).to_be_visible()
    expect(page.get_by_text("The table's speaker is the voice")).to_be_visible()
    announcer.say("Ana: bees!")
    while announcer.waiting:
        page.wait_for_timeout(20)
    assert (speaker.said, page.evaluate("said")) == ([("Ana: bees!", "en")], [])
    page.get_by_role("heading", name="Sound").tap()
    expect(page.get_by_text("Leave this page open")).to_be_visible()
    announcer.say("Ben: too late!")
    says(page, "Ben: too late!")
    assert (speaker.said, page.evaluate(HELD)) == ([("Ana: bees!", "en")], 1)
    looks_right(page, "more-speaking")


def test_a_phone_that_cannot_stay_awake_says_so_and_still_speaks(speaking):
    announcer, _, page = speaking
    page.add_init_script("delete Navigator.prototype.wakeLock; delete navigator.audioSession")
    page.reload()
    page.get_by_text("Tap anywhere").tap()
    expect(page.get_by_text("cannot keep the screen on")).to_be_visible()
    announcer.say("Ana: bees!")
    says(page, "Ana: bees!")
