"""The catalogues are whole, and a language changes only what is meant for people."""

import json
from pathlib import Path
from string import Formatter
from unittest.mock import create_autospec

import numpy as np
import pytest
from evening import Evening, a_sting, fell, hands, two_rows

from treeferee import drawing
from treeferee.errors import InputError
from treeferee.game.phrases import Phrase, from_recipe, phrase, recipe
from treeferee.game.words import cards, listed
from treeferee.journal.store import Journal
from treeferee.referee import report
from treeferee.wording import extraction, languages
from treeferee.wording.languages import translated

others = pytest.mark.parametrize("code", languages.codes()[1:])
TABLE = "Ana:\noak 1, oak 4, blue spruce 5\nhand: oak 2\n\nBen:\nmaple 2, maple 3\nhand: maple 8\n"


def blanks(template):
    return {(name, form, how) for _, name, form, how in Formatter().parse(template) if name}


@pytest.fixture(scope="module")
def messages():
    return [message.id for message in extraction.messages() if message.id]


def test_there_are_four_languages():
    assert languages.codes() == ["en", "de", "es", "fr"]
    assert languages.checked(" DE_at.UTF-8") == "de"
    with pytest.raises(InputError, match="choose from en, de"):
        languages.checked("../de")


@others
def test_a_catalogue_has_every_message_with_its_blanks_and_no_other(code, messages):
    catalogue = languages.catalogue(code)
    assert len(messages) > 900
    assert {message.id for message in catalogue if message.id} == set(messages)
    for english in messages:
        own = catalogue[english].string
        if isinstance(english, str):
            pairs = [(english, own)]
        else:
            pairs = zip([english[0], *english[1:] * (catalogue.num_plurals - 1)], own, strict=True)
        for first, second in pairs:
            assert second, first
            assert blanks(first) == blanks(second), second


def test_each_language_has_its_own_plurals():
    counted = {code: translated([cards(0), cards(1), cards(2)], code) for code in ("de", "fr")}
    assert counted == {
        "de": ["0 Karten", "1 Karte", "2 Karten"],
        "fr": ["0 carte", "1 carte", "2 cartes"],
    }


def test_a_name_stays_as_it_is_even_if_it_is_a_message():
    said = phrase("{player} leads.", player=listed(["Oak", "{player}"]))
    assert translated(from_recipe(json.loads(json.dumps(recipe(said)))), "de") == (
        "Oak und {player} führt."
    )


def english_in(shown):
    """The texts that would not be translated."""
    if isinstance(shown, dict):
        worded = (
            "text",
            "label",
            "turn",
            "unit",
            "aim",
            "notes",
            "details",
            "corrections",
            "remark",
        )
        parts = (
            part for name, part in shown.items() if name in worded or not isinstance(part, str)
        )
        return [text for part in parts for text in english_in(part) if " " in text]
    if isinstance(shown, list | tuple):
        return [text for part in shown for text in english_in(part)]
    return [shown] if isinstance(shown, str) and not isinstance(shown, Phrase) else []


def test_games_are_stored_in_english_and_shown_in_any_language(data, treeferee):
    night = Evening(data)
    night.announcer.language = "de"
    night.see(*a_sting(), fell("Ana", 2, on_table=1))
    night.edit(do="strike", position=3)
    assert english_in(night.view and night.current.view) == []
    night = Evening(data, "arboretum")
    night.see(*two_rows(), *hands())
    assert english_in(night.view and night.current.view) == []
    assert treeferee("history", "export", 1).json["calls"][0]["text"] == "Ana placed the foliage."
    with Journal(data) as journal:
        stored = [journal.calls(journal.game(1))[0][2]["text"], journal.game(2).result["text"]]
    assert translated(stored, "es")[0] == "Ana colocó la carta Follaje."
    assert translated(stored, "de")[1].startswith("Ana und Ben haben je 10 Punkte.")


def test_the_words_in_a_picture_follow_the_language(data, monkeypatch):
    night = Evening(data)
    night.see(*a_sting())
    table = np.zeros((90, 160, 3), np.uint8)
    english, german = (report.shown(table, night.match.presenter, code) for code in ("en", "de"))
    assert (english != german).any()
    monkeypatch.setattr(
        drawing, "tag", tag := create_autospec(drawing.tag, side_effect=drawing.tag)
    )
    report.shown(table, night.match.presenter, "de")
    words = [call.args[2] for call in tag.call_args_list]
    assert words == ["Bienen", translated(phrase("wrong"), "de")]


def test_a_stand_in_for_a_name_is_known_in_every_language():
    names = ("Player 1", "Person 2", "Joueur 3", "Jugador 4", "Ana 2", "Player", "")
    assert [languages.is_a_stand_in(name) for name in names] == [True] * 4 + [False] * 3


def without_texts(value):
    if isinstance(value, dict):
        return {name: without_texts(part) for name, part in value.items() if name != "text"}
    return list(map(without_texts, value)) if isinstance(value, list) else value


@others
def test_only_the_texts_of_a_score_change(treeferee, code):
    Path("t.txt").write_text(TABLE)
    english, other = (
        treeferee("score", "t.txt", "--json", "--language", c).json for c in ("en", code)
    )
    assert without_texts(english) == without_texts(other)
    assert english["text"] != other["text"]
    printed = treeferee("score", "t.txt", "--language", code).out
    assert other["text"] in printed
    assert not any(word in printed for word in ("Oak", "holds", "should", "Species"))


@pytest.mark.parametrize(
    "words",
    [
        ("Eiche", "Blaufichte", "Ahorn", "Hand"),
        ("chene", "Épicéa bleu", "érable", "Main "),
        ("roble", "abeto", "ARCE", "mano"),
    ],
)
def test_a_table_may_be_typed_in_any_language(treeferee, words):
    typed = TABLE
    for english, own in zip(("oak", "blue spruce", "maple", "hand"), words, strict=True):
        typed = typed.replace(english, own)
    Path("t.txt").write_text(TABLE)
    Path("u.txt").write_text(typed, encoding="utf-8")
    assert treeferee("score", "u.txt", "--json").json == treeferee("score", "t.txt", "--json").json
