"""What learners are told."""

import re

import pytest
from evening import Evening, a_sting, fell, hands, placed, settings_for, two_rows

from treeferee.game.arboretum import observations as garden
from treeferee.game.arboretum.cards import Card
from treeferee.game.baobab.said import Said
from treeferee.games.baobab.speech import TO_DO
from treeferee.live.announcer import Mode
from treeferee.wording import languages


def learners(data, game="baobab", **options):
    night = Evening(data, game=None)
    night.announcer.mode = Mode.LEARNING
    night.current.begin(settings_for(game, **options))
    return night


def heard(night, *observations):
    words = night.heard()
    for observation in observations:
        night.see(observation)
        words += night.heard()
    return [one for one in words if one]


def told(night, card, player="Ana"):
    return night.match.lessons.of_a_card(card, (player,)).said


def test_a_chameleon_gets_the_rule_itself(data):
    night = learners(data)
    night.see(placed("Ana", "toucan", 0))
    assert told(night, "chameleon", "Ben") == "A chameleon! Throw it from a foot away."
    assert night.match.lessons.of_a_card("chameleon", ("Ben",)).rule == "toucan"
    assert not [words for words in heard(night, placed("Ben", "chameleon", 1)) if "Copies" in words]


def test_less_is_said_to_whoever_gets_a_rule_right_and_a_slip_brings_it_back(data):
    night, said = learners(data), []
    for key in range(0, 10, 2):
        said.append(told(night, "monkey"))
        night.see(placed("Ana", "monkey", key, ground=0.0), placed("Ben", "bat", key + 1))
    rule = "A monkey! Let its ground hang over the edge."
    assert said == [rule, rule, "A monkey!", "A monkey!", ""]
    assert told(night, "monkey", "Ben") == rule
    night.see(placed("Ana", "monkey", 10))
    assert told(night, "monkey") == rule


def test_what_was_learned_lasts_into_the_next_game(data):
    night = learners(data, dealt=2)
    night.see(placed("Ana", "bat", 0), placed("Ana", "bat", 1))
    night.edit(do="agree")
    night.current.begin(settings_for("baobab"))
    assert (told(night, "bat"), told(night, "bat", "Ben")) == (
        "A bat!",
        "A bat! Shut your eyes, and drop it.",
    )


def test_a_penalty_is_explained_and_bees_are_warned_of(data):
    night = learners(data)
    assert heard(night, *a_sting())[-1] == (
        "Ana: ouch! Only leaves and flowers may touch the bees. Put it on your pile."
    )
    assert told(night, "bat", "Ben").endswith("Keep off the bees!")
    assert told(night, "foliage", "Ben") == "Leaves! Put it anywhere on the tree."
    assert heard(night, fell("Ben", 2))[0] == "Ben: 2 cards fell off. Put them on your pile."


@pytest.mark.parametrize("code", sorted(set(languages.codes()) - {"en"}))
def test_lessons_are_in_every_language(data, code):
    lesson = learners(data).match.lessons.of_a_card("toucan", ("Ana",)).text
    assert re.search(r"[Tt]o?u[ck][aá]n.*30", languages.translated(lesson, code))


def test_every_baobab_question_is_spoken_as_something_to_do():
    questions = {said for said in Said if said.name.startswith("ASK_")}
    assert questions - {Said.ASK_STILL_UNNAMED} == set(TO_DO)  # which is shown, and not spoken


def test_arboretum_prompts_each_step_until_a_player_knows_them(data):
    night, moves = learners(data, "arboretum"), two_rows()
    assert heard(night, *moves[:2]) == [
        "Ana: draw two cards, from any piles. Plant one in front of you.",
        "Now discard one, face up, on your own pile.",
        "Ben: draw two cards, from any piles. Plant one in front of you.",
    ]
    heard(night, *moves[2:12])
    assert not any("iscard one" in words for words in heard(night, *moves[12:]))


def test_arboretum_scoring_says_why(data):
    night = learners(data, "arboretum")
    heard(night, *two_rows())
    night.edit(do="end")
    ana, ben = hands()
    ben = garden.Revealed("Ben", (Card("oak", 1), *ben.hand[1:]))
    assert "Oak" not in " ".join(heard(night, ana))  # until every hand is shown
    assert "Ben's 1 cancels Ana's 8." in " ".join(heard(night, ben))
