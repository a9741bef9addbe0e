import contextlib
import json
import time
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from treeferee.datasets.tables import finished_game
from treeferee.errors import InputError
from treeferee.game.arboretum.cards import RETAIL_SPECIES
from treeferee.game.arboretum.table import grid_rows
from treeferee.game.settings import GameSettings
from treeferee.typed.plain_table import format_plain
from treeferee.typed.tables import parse_table

CLEAN = """Ana
oak 1, oak 4, blue spruce 5
-, maple 6, oak 8
hand: oak 2, oak 3, maple 1

Ben
maple 2, maple 3
hand: maple 8
"""
AS_JSON = {
    "players": [
        {
            "name": "Ana",
            "grid": [["oak:1", "oak:4", "blue-spruce:5"], [None, "maple:6", "oak:8"]],
            "hand": ["oak:2", "oak:3", "maple:1"],
        },
        {"name": "Ben", "grid": [["maple:2", "maple:3"]], "hand": ["maple:8"]},
    ]
}
FORMS = {
    "clean": CLEAN.encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without bom": CLEAN.encode("utf-16-be"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "title": f"Game night, 25 December 2026\n\n{CLEAN}".encode(),
    "comment": f"{CLEAN}# a close one".encode(),
    "pasted from a chat": f"```\n{CLEAN}```\n".encode(),
    "json after a remark": f"// Friday\n```json\n{json.dumps(AS_JSON)}\n```".encode(),
    "semicolons": CLEAN.replace(",", ";").encode(),
    "spreadsheet tabs": CLEAN.replace("-,", ",")
    .replace(", ", "\t")
    .replace("Ana", "Ana\t\t")
    .encode(),
    "spreadsheet quotes": CLEAN.replace("-, maple 6", ',"maple 6"')
    .replace("\n\n", "\n,,\n")
    .encode(),
    "spaces only": CLEAN.replace(",", "").encode(),
    "extra spaces": CLEAN.replace(" ", "  ").replace("\n", " \n\n ").encode(),
    "windows ansi": CLEAN.replace("-", "\u2013").replace("oak ", "oak\xa0").encode("cp1252"),
    "any spelling": CLEAN.replace("oak 1", "OAK:1")
    .replace("oak 4", "4 Oak")
    .replace("blue spruce ", "Spruce")
    .encode(),
    "short hand": CLEAN.replace("hand: oak 2, oak 3", "Hand oak 2, 3")
    .replace("Ben", "Ben:")
    .encode(),
    "json typed by hand": json.dumps(AS_JSON).replace('"grid"', '" Grid"').encode("utf-16-le"),
    "quoted cells": CLEAN.replace("Ana", '"Ana","",""').replace("Ben", '"Ben":').encode(),
    "json with bom": json.dumps(AS_JSON).encode("utf-8-sig"),
}


def scored(treeferee, content, *options):
    Path("table.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    return treeferee("score", "table.txt", *options)


def test_json_output_has_the_documented_form(treeferee):
    answer = scored(treeferee, json.dumps(AS_JSON), "--json").json
    ana, ben = answer["players"]
    assert ana["grid"] == AS_JSON["players"][0]["grid"]
    assert ana["paths"]["oak"]["cards"] == ["oak:1", "oak:4", "blue-spruce:5", "oak:8"]
    assert (ana["paths"]["oak"]["points"], ben["paths"]["maple"]["points"]) == (7, 2)
    assert (ana["rights"], ben["rights"]) == (["blue-spruce", "maple", "oak"], ["blue-spruce"])
    assert (ana["total"], ben["total"], answer["winners"]) == (7, 0, ["Ana"])
    assert scored(treeferee, json.dumps(answer), "--json").json == answer


@pytest.mark.parametrize("form", FORMS)
def test_a_table_as_people_save_it_scores_the_same(treeferee, form):
    assert (
        scored(treeferee, FORMS[form], "--json").json
        == scored(treeferee, json.dumps(AS_JSON), "--json").json
    )


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", ["empty", "write rows"]),
        ("oak 1" + ", -" * 80 + ", oak 2", ["80 rows or columns", "take out"]),
        ("just some words", ["no cards"]),
        ("Ana\noak 1, oak 1", ["oak:1", "twice"]),
        ("Ana\noak 1\nBen\noak 2\nhand: oak 1", ["twice", "Ana's arboretum", "Ben's hand"]),
        ("Ana\noak 1, pine 2", ["line 2", "unknown species 'pine'"]),
        ("Ana\noak 1\nmapel 2", ["line 3", "did you mean maple"]),
        ("Ana\noak 1\nmaple", ["line 3", "not a card"]),
        ("oak 9", ["1 to 8"]),
        ("oak 1, oak -2", ["1 to 8"]),
        ("oak 1   oak 2\n        oak 3", ["line 2", "'-'"]),
        ("Ana\noak 1\nhand: oak 2,\noak 3", ["line 4", "one line"]),
        ("Ana\noak 1\nana\noak 2", ["two players"]),
        (
            "".join(f"{name}:\noak {value}\n" for value, name in enumerate("ABCDE", 1)),
            ["5 players"],
        ),
        ('{"players": [', ["not valid JSON"]),
        ("[" * 50_000, ["nested"]),
        ('{"players": []}', ["0 players"]),
        ('{"players": [{"grid": ["oak:1"]}]}', ["list of rows"]),
        ('{"players": [{"grid": [[3]]}]}', ["not a table", "grid[0][0]"]),
        ('{"players": [{"grid": [], "hands": ["oak:1"]}]}', ["'hands'"]),
        ("oak 1\n" + " " * 200_000, ["too much"]),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_a_bad_table_is_refused_with_its_cause(treeferee, content, words):
    assert scored(treeferee, content).refused("table.txt", *words)


@pytest.mark.parametrize(
    "content",
    [
        "oak" + " " * 99_000 + "x",
        "Ana" + ',""' * 33_000 + "x",
        "Ana" + "|" * 99_000 + "x",
        "a" + "\u0301" * 24_000 + "\u0316" * 24_000,
        "oak 1 " * 16_000,
        json.dumps({"players": [{"grid": [["oak:1"], *[[]] * 12_000, [None] * 8000 + ["oak:2"]]}]}),
    ],
    ids=["spaces", "empty cells", "bars", "accents", "cards", "two far corners"],
)
def test_the_longest_file_is_refused_quickly(treeferee, content):
    started = time.process_time()
    assert len(scored(treeferee, content).err) < 300
    assert time.process_time() - started < 3
    assert scored(treeferee, content).refused("table.txt")


def test_a_file_that_cannot_be_used_is_refused_with_the_next_step(treeferee):
    Path("table.xlsx").write_bytes(b"PK\x03\x04")
    assert treeferee("score", "table.xlsx").refused("save it as CSV")
    assert treeferee("score", "missing.txt").refused("missing.txt", "check its name")
    assert treeferee("score", ".").refused("give the name of a file")
    assert scored(treeferee, CLEAN, "--save", "no/t.txt").refused("no/t.txt", "make its folder")


def test_hands_by_option_complete_the_score(treeferee):
    text = "Ana\noak 1, oak 2\nBen\nmaple 2, maple 3"
    assert scored(treeferee, text, "--json", "--hand", "ana=oak 8").json["winners"] is None
    answer = scored(treeferee, text, "--json", "--hand", "ana=oak 8", "--hand", "2=maple 1").json
    assert [player["total"] for player in answer["players"]] == [3, 2]
    assert "should have 7 cards" in answer["questions"][0]
    assert scored(treeferee, text, "--hand", "Cleo=oak 8").refused("Cleo", "Ana, Ben")
    assert scored(treeferee, text, "--hand", "Ana=oak 1").refused("twice")


def test_the_score_pad_gives_reasons_and_leaves_names_as_text(treeferee):
    out = scored(treeferee, CLEAN.replace("Ana", "[red]Ana :smile: \x1b!")).out
    assert "[red]Ana :smile: !'s 1 cancels Ben's 8" in out
    assert "1 > 4 > Blue Spruce 5 > 8 (4 for 4 cards, +1 starts with a 1, +2 ends with an 8)" in out
    assert "\x1b" not in out


NAMES = [
    '"Bo" O\'Neil',
    "Chris'",
    "\U0001f469\u200d\U0001f527",
    "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627",
    "\U0001fa77 Zo\u00eb",
]


@pytest.mark.parametrize("name", NAMES)
def test_a_name_is_kept_as_it_was_typed(treeferee, name):
    as_a_cell = '"' + name.replace('"', '""') + '",,'
    for content, options in (
        (CLEAN.replace("Ana", f"\u200b{name} "), ()),
        (CLEAN.replace("Ana", as_a_cell), ()),
        (json.dumps(AS_JSON).replace('"Ana"', json.dumps(name)), ()),
        (CLEAN, ("--players", f"{name}, Ben", "--hand", f"{name}=oak 2")),
    ):
        assert scored(treeferee, content, "--json", *options).json["players"][0]["name"] == name
    assert GameSettings("baobab", (name, "Ben"), "deck").players[0] == name


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-le", "utf-16-be"])
def test_accents_survive_each_encoding(treeferee, encoding):
    content = CLEAN.replace("Ana", "Zo\u00eb O\u2019Neil").encode(encoding)
    assert scored(treeferee, content, "--json").json["winners"] == ["Zo\u00eb O\u2019Neil"]


def test_saving_never_overwrites_the_input(treeferee):
    assert scored(treeferee, CLEAN, "--save", "./table.txt").refused("being read")
    assert Path("table.txt").read_text() == CLEAN


@given(st.integers(0, 10_000), st.integers(1, 4))
def test_a_saved_table_reads_back(seed, count):
    players, _ = finished_game(np.random.default_rng(seed), count, 11)
    again = parse_table(format_plain(players), RETAIL_SPECIES)
    assert [(p.name, grid_rows(p.grid), p.hand) for p in again] == [
        (p.name, grid_rows(p.grid), p.hand) for p in players
    ]


@given(
    st.lists(
        st.sampled_from(["oak", "hand", "1", "\u00b2", "\n", *' ,;:-\t{}[]"#'])
        | st.text(max_size=2)
    )
)
def test_any_text_gives_players_or_a_clear_error(pieces):
    with contextlib.suppress(InputError):
        assert 1 <= len(parse_table("".join(pieces), RETAIL_SPECIES)) <= 4
