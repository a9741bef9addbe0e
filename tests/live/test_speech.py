"""What the default voice says, and how long espeak-ng really takes over it."""

import os
import shutil

import pytest
from evening import Evening, a_sting, fell, hands, placed, two_rows

from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Astray, Played, Reach, Ruling
from treeferee.game.baobab.said import Said
from treeferee.game.calls import Call, CallType
from treeferee.games.baobab.lessons import BaobabLessons
from treeferee.games.baobab.speech import BaobabNarrator
from treeferee.hardware.speaker import espeak
from treeferee.live.announcer import Mode
from treeferee.measuring.voice import Listener, length_s
from treeferee.wording import languages

needs_espeak = pytest.mark.skipif(
    not (shutil.which("espeak-ng") or os.environ.get("CI")), reason="espeak-ng is not installed"
)
every_language = pytest.mark.parametrize("code", languages.codes())
FAULTS = (
    "MISSED DECLINED TOUCHES_BEES TOO_FEW_FOR_A_SNAKE NOT_BETWEEN GROUND_ON_TREE WRONG_TECHNIQUE"
)


def said(night, *observations, mode=Mode.TABLE):
    night.announcer.mode, heard = mode, []
    for observation in observations:
        night.see(observation)
        heard += night.heard()
    return heard


def test_a_placement_is_a_sound_and_a_penalty_says_who_and_what_to_do(data):
    night = Evening(data)
    assert said(night, *a_sting()) == ["", "", "Ana: bees! Take it back."]
    assert said(night, placed("Ben", "monkey", 3)) == ["Ben: ground on! Try again."]
    assert said(night, placed("Ben", "chameleon", 4)) == ["", "Copies the bees."]


def test_it_tells_of_a_clear_lead_and_of_the_last_cards(data):
    night = Evening(data, dealt=5)
    moves = [placed(name, "bat", key) for key, name in enumerate(("Ana", "Ana", "Ben", "Ben"))]
    assert [words for words in said(night, *moves) if words] == [
        "Ana: 3 cards left.",
        "Ben: 3 cards left.",
    ]
    assert said(night, fell("Ben", 4)) == ["Ben: 4 fell! Take them.", "Ana leads."]
    assert said(night, placed("Ana", "bat", 4), placed("Ana", "bat", 5))[-1] == "Ana: last card!"


def test_arboretum_s_pile_is_counted_three_times_and_its_totals_build_up(data):
    night = Evening(data, "arboretum")
    assert not any(said(night, *two_rows()[:4]))
    night.match.ledger.state.turns.left = 12
    assert [words for words in said(night, *two_rows()[4:14]) if words] == [
        f"{left} cards left to draw." for left in (10, 4, 2)
    ]
    assert said(night, *hands()) == [
        "Maple: Ben scores 3 points. That makes Ana 0, Ben 3.",
        "Oak: Ana scores 8 points. That makes Ana 8, Ben 3.",
        "Ana wins with 8 points.",
    ]


def test_describing_everything_gives_draws_and_places(data):
    heard = said(Evening(data, "arboretum"), *two_rows()[:5], mode=Mode.EVERYTHING)
    assert heard[-1] == (
        "Ana drew 2 cards from the draw pile. Ana planted Oak 3. It lies right of Oak 2."
    )


@needs_espeak
@every_language
def test_every_penalty_takes_under_two_and_a_half_seconds(data, code):
    narrator = BaobabNarrator(Evening(data).match.ledger)
    calls = [Call(CallType.PENALTY, Said[name], "Ben", "snake") for name in FAULTS.split()]
    calls += [Call(CallType.PENALTY, Said.FELL, "Ben", count=count) for count in (1, 4, 17)]
    for call in calls:
        words = languages.translated(next(narrator.brief(call)).text, code)
        assert words.startswith("Ben")
        assert 0.8 < length_s(words, code) < 2.5, words
    assert code == "en" or espeak(words, code) != espeak(words, "en")


@needs_espeak
@every_language
def test_the_voice_is_never_two_seconds_behind_and_says_every_penalty(data, code):
    ledger, listener, penalties = Evening(data).match.ledger, Listener(code), 0
    narrator, lessons = BaobabNarrator(ledger), BaobabLessons(ledger, dict)
    for key in range(24):
        name = ("Ana", "Ben")[key // 2 % 2]
        moves = [
            [placed(name, "foliage", key)],
            [placed(name, "bat", key, ruling=Ruling.BEE), fell(name, 1, on_table=0)],
            [Played(Reach((name,)), CardType.TOUCAN, Astray.MISSED)],
            [placed(name, "chameleon", key)],
        ][key % 4]
        calls = {len(ledger.entries): ledger.observe(move) for move in moves}
        penalties += sum(call.type == CallType.PENALTY for made in calls.values() for call in made)
        listener.tell(2.0 * key, calls, narrator, lessons)
    listener.wait_until(60)
    assert max(waited for _, waited in listener.heard) < 2
    assert sum("!" in words for words, _ in listener.heard) == penalties > 12
