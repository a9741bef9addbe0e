"""Filmed games of Baobab in which nobody touches a phone."""

import os
import shutil

import pytest
from family import Family

from treeferee.datasets.simulator.baobab.staging import Habits
from treeferee.datasets.simulator.baobab.take import Take
from treeferee.game.baobab.cards import CardType
from treeferee.games.baobab.lessons import NAMES
from treeferee.live.announcer import Mode

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not (shutil.which("espeak-ng") or os.environ.get("CI")), reason="espeak-ng is not installed"
    ),
]
SEED = 506


def test_two_games_in_a_row_end_with_the_right_winners(data):
    takes = [Take.shipped(f"evening-{number}") for number in (1, 2)]
    assert max(len(act.fallen) for act in takes[1].acts) >= 4
    family = Family(data, takes, SEED).play()
    winners = [[family.film.players[take.scores.index(min(take.scores))]] for take in takes]
    assert [game.result["winners"] for game in reversed(family.journal.games())] == winners
    heard = " ".join(words for _, words in family.heard)
    assert (
        heard.index("Ana wins") < heard.index("A new game. Ana starts.") < heard.index("Ben wins")
    )
    assert "? Then take it back." in heard
    assert "phone" not in heard


def test_a_learner_hears_of_a_card_before_it_lands_and_never_of_another(data):
    """These players show their cards, as they are asked to. A hidden one cannot be named."""
    take = Take.shipped("evening-1")
    family = Family(data, [take], SEED, Mode.LEARNING, Habits(palms=0)).play()
    names, before_s, told, played = tuple(NAMES.values()), 0, 0, 0
    for act, lands_s in zip(take.acts, family.film.staging.started_s, strict=True):
        if act.deed in ("lay", "slide", "throw", "drop", "decline"):
            said = [w for at, w in family.heard if before_s < at <= lands_s and w.startswith(names)]
            assert all(words.startswith(NAMES[CardType(take.cards[act.card])]) for words in said)
            before_s, told, played = lands_s, told + bool(said), played + 1
    assert told == played > 10
