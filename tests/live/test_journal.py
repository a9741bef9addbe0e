"""The journal's format, its migration, and its exports."""

import csv
import io
import json
import shutil
import sqlite3
from contextlib import closing
from typing import get_args

import pytest
from evening import Evening, placed

from treeferee.game import entries
from treeferee.game.arboretum import observations as arboretum
from treeferee.game.baobab import observations as baobab
from treeferee.journal import database, schema, tags, version1, version2
from treeferee.journal.database import JournalError
from treeferee.journal.store import Journal
from treeferee.scoring.kept_table import TableVersion

EARLIER = ("journal-1.sqlite", "journal-1-later.sqlite")


def dump(file):
    with closing(sqlite3.connect(file)) as sql:
        return schema.version(sql), list(sql.iterdump())


def holds(written, stored):
    """Fields may have been added since."""
    if isinstance(stored, dict):
        return all(holds(written[name], value) for name, value in stored.items())
    if isinstance(stored, list):
        return all(holds(*pair) for pair in zip(written, stored, strict=True))
    return written == stored


def test_every_entry_that_has_been_stored_is_read_and_written_alike(fixtures):
    stored = [json.loads(line) for line in (fixtures / "entries.jsonl").read_text().splitlines()]
    read = [tags.decode(data) for data in stored]
    kinds = (*get_args(baobab.Observation), *get_args(arboretum.Observation), *entries.AMENDMENTS)
    assert {type(entry) for entry in read} == {*kinds, entries.Undo, TableVersion}
    for data, entry in zip(stored, read, strict=True):
        assert holds(json.loads(json.dumps(tags.encode(entry))), data)


@pytest.mark.parametrize("name", EARLIER)
def test_a_version_1_journal_is_migrated_with_its_results_and_a_copy_is_kept(
    tmp_path, fixtures, name
):
    old = dump(shutil.copy(fixtures / name, tmp_path / database.NAME))
    night = Evening(tmp_path, game=None)
    for game in night.journal.games():
        night.current.take_up(game)
        result = json.loads(json.dumps(night.match.result()))
        for name, (least, most) in result.pop("ranges", {}).items():  # version 1 had none
            assert least <= game.result["scores"][name] <= most
        assert result == game.result
        assert night.view["phase"] == ("over" if game.result["finished"] else "paused")
    assert dump(tmp_path / database.BEFORE_MIGRATION) == old
    assert (old[0], dump(tmp_path / database.NAME)[0]) == (1, schema.VERSION)


def test_a_migrated_journal_exports_what_version_1_did_and_its_game_goes_on(
    data, fixtures, treeferee
):
    shutil.copy(fixtures / "journal-1-later.sqlite", data / database.NAME)
    assert treeferee("history", "export").out == (fixtures / "journal-1-later.jsonl").read_text()
    night = Evening(data, game=None)
    night.current.offer_unfinished()
    card, fall = (row for row in night.view["rows"] if row["pictures"] == 3)
    assert (card["position"], card["details"]["card"], fall["details"]["count"]) == (
        3,
        "leopard",
        2,
    )
    assert [row["questions"][0]["open"] for row in (card, fall)] == [True, False]
    ana, ben = night.figures
    night.edit(do="strike", position=fall["position"])
    night.see(placed("Ana", "bat", 20))
    assert night.restarted().figures == night.figures != [ana, ben]


def test_a_card_that_version_1_gave_to_the_next_player_stays_theirs(data):
    def bat(key, confirmed):
        landing = {"is": "Landing", "key": key, "ground_off": True, "under": None, "touches": []}
        told = {"confirmed": confirmed, "ruling": None, "pays": None, "no_fault": False}
        move = {"by": ["Ana"], "card": "bat", "outcome": landing, "fallen": 0, "doubts": []}
        return {"is": "Move", **move, **told}, confirmed

    night = Evening(data)
    old = [bat(key, confirmed=key < 3) for key in range(4)]
    entries_2 = version1.upgraded(old, [], is_agreed=False)
    night.see(*map(tags.decode, version2.upgraded(entries_2, night.match.game.settings.baobab())))
    assert night.figures == [51, 53]


def test_a_card_renamed_under_version_1_can_be_renamed_again(tmp_path, fixtures):
    shutil.copy(fixtures / "journal-1-later.sqlite", tmp_path / database.NAME)
    night = Evening(tmp_path, game=None)
    night.current.take_up(night.journal.game(1))
    night.edit(do="card", position=8, card="oak:5")
    assert {"cell": [0, 1], "card": "oak:5", "key": 4} in night.view["players"][0]["grid"]


def test_a_migration_that_is_cut_off_leaves_version_1_whole(tmp_path, fixtures, monkeypatch):
    old = dump(shutil.copy(fixtures / EARLIER[0], tmp_path / database.NAME))
    upgraded, calls = version1.upgraded, []

    def until_the_second_game(*args, **options):
        if calls:
            raise KeyboardInterrupt
        calls.append(args)
        return upgraded(*args, **options)

    monkeypatch.setattr(version1, "upgraded", until_the_second_game)
    with pytest.raises(KeyboardInterrupt):
        Journal(tmp_path)
    assert dump(tmp_path / database.NAME) == old


def test_history_lists_and_exports_names_as_text(data, treeferee):
    night = Evening(data, players=('=1+1,"x"', "Zoë"))
    night.see(placed('=1+1,"x"', "monkey", 0))
    night.edit(do="end")
    night.edit(do="agree")
    assert "and Zoë share the win" in treeferee("history").out
    assert treeferee("history", "export").json["calls"][0]["player"] == '=1+1,"x"'
    assert treeferee("history", "show", 1).out.startswith("   0   0:01  The monkey")
    rows = list(csv.DictReader(io.StringIO(treeferee("history", "export", "--format", "csv").out)))
    assert [(row["type"], row["player"]) for row in (rows[0], rows[-1])] == [
        ("penalty", '\'=1+1,"x"'),
        ("result", "Zoë"),
    ]
    assert treeferee("history", "show", 9).refused("no game 9")
    assert treeferee("history", "fixture", 1, "f").refused("not recorded")


def test_an_export_does_not_spend_its_time_on_the_entries(data, treeferee, monkeypatch):
    Evening(data).see(placed("Ana", "bat", 0))
    monkeypatch.delattr(tags, "decode")
    assert "Ana placed the bat." in treeferee("history", "export", "--format", "csv").out


def test_a_deleted_game_leaves_nothing_behind_and_its_number_is_not_used_again(data):
    night = Evening(data)
    night.see(placed("Ana", "bat", 0))
    night.match.put_aside()
    night.current.delete(night.match.game)
    for name in (database.NAME, database.BACKUP):
        rows = [line for line in dump(data / name)[1] if line.startswith("INSERT")]
        assert ["sqlite_sequence" in row for row in rows] == [True]
    assert (night.view, Evening(data).match.game.number) == (None, 2)


def test_a_damaged_journal_is_kept_and_its_backup_used(data, treeferee):
    night = Evening(data)
    night.edit(do="end")
    night.edit(do="agree")
    night.journal.close()
    (data / database.NAME).write_bytes(b"no database" * 999)
    assert treeferee("history").refused("damaged")
    assert "backup is in use" in database.set_aside(data)
    assert "share the win" in treeferee("history").out
    assert next(data.glob("journal-damaged-*.sqlite")).read_bytes().startswith(b"no database")
    with sqlite3.connect(data / database.NAME) as newer:
        newer.execute(f"PRAGMA user_version = {schema.VERSION + 1}")
    with pytest.raises(JournalError, match="upgrade"):
        Journal(data)
