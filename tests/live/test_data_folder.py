"""A deleted game leaves no trace in the data folder, and the folder can be moved."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from evening import Evening, placed, settings_for

from treeferee.journal import database
from treeferee.journal.store import Journal
from treeferee.live.saving import Saving
from treeferee.record.people import People


def holding(folder, trace):
    """The files that hold it, in any capitals."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return sorted(file.name for file in files if trace.lower() in file.read_bytes().lower())


def won(night, *players):
    night.current.begin(settings_for("baobab", players))
    night.see(placed(players[0], "bat", 0))
    night.edit(do="end")
    night.edit(do="agree")
    return night.journal.game(night.match.game.number)


def test_nothing_in_the_folder_names_a_deleted_game_s_player(data, tmp_path):
    night = Evening(data, game=None)
    night.journal.prefer("speech", "mute")
    night.journal._sql.rows("PRAGMA secure_delete = OFF")  # as most builds of SQLite have it
    gone, kept = won(night, "Quentin", "Ben"), won(night, "Ana", "Ben")
    for old, new in (("Quentin", "Quentin B"), ("Ana", "Anna")):
        People(night.journal).rename(old, new)
    own_video = tmp_path / "game-1-own.mkv"
    own_video.write_text("Quentin")
    night.journal.note_recording(1, 0, own_video)
    for name in ("game-1/x", "game-1-call-3/x", "game-12/x"):
        (file := data / "fixtures" / name).parent.mkdir(parents=True)
        file.write_text("Ana" if "12" in name else "Quentin")
    (data / "recordings").mkdir()
    (data / "recordings/game-1-20260101-120000-000.mkv").write_text("Quentin")
    night.pictures.save(1, 0, "after", b"Quentin")
    assert {"journal.sqlite-wal", database.BACKUP} < {*holding(data, b"Quentin")}
    night.current.delete(gone)
    assert holding(data, b"Quentin") == []
    assert (own_video.exists(), (data / "fixtures/game-12/x").exists()) == (True, True)
    assert People(night.journal).names_today(kept) == ("Anna", "Ben")
    assert night.journal.deck(kept) is not None


@pytest.mark.parametrize("number", [1, 2])
def test_a_game_from_version_1_leaves_that_copy_too_with_its_deck(tmp_path, fixtures, number):
    shutil.copy(fixtures / "journal-1-later.sqlite", tmp_path / database.NAME)
    night = Evening(tmp_path, game=None)
    game, other = night.journal.game(number), night.journal.game(3 - number)
    traces = [night.journal.calls(game)[0][2]["text"].encode()]
    query = "SELECT substr(archive, 1, 200) FROM decks JOIN games ON deck = hash WHERE id = ?"
    traces += [deck for (deck,) in night.journal._sql.rows(query, number)]
    assert all(database.BEFORE_MIGRATION in holding(tmp_path, trace) for trace in traces)
    night.current.delete(game)
    assert [name for trace in traces for name in holding(tmp_path, trace)] == []
    (back := tmp_path / "back").mkdir()
    shutil.copy(tmp_path / database.BEFORE_MIGRATION, back / database.NAME)
    with Journal(back) as journal:
        assert journal.games() == [other]


def test_a_damaged_journal_goes_with_a_game_that_it_may_hold_and_no_other(data):
    night = Evening(data, game=None)
    game = won(night, "Quentin", "Ben")
    night.current.begin(settings_for("baobab"))  # this one is not in the backup
    night.pictures.save(2, 0, "after", b"x")
    night.journal.close()
    with (data / database.NAME).open("r+b") as file:
        file.write(b"damaged")
    database.set_aside(data)
    (older := data / "journal-damaged-20010101-000000.sqlite").write_text("Ana")
    night = Evening(data)
    assert night.match.game.number == 3  # or else it would show the lost game's pictures
    assert any("damaged" in name for name in holding(data, b"Quentin"))
    night.current.delete(game)
    assert (holding(data, b"Quentin"), older.exists()) == ([], True)


def test_traces_that_a_reader_held_on_to_are_erased_later_even_after_a_crash(data):
    night = Evening(data, game=None)
    game = won(night, "Quentin", "Ben")
    with closing(sqlite3.connect(data / database.NAME)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM games").fetchall()
        night.current.delete(game)
    assert (night.journal.games(), night.journal.is_erasing) == ([], True)
    assert holding(data, b"Quentin")
    later = Evening(data, game=None)
    Saving(later.journal, later.pictures, later.clock).between_games()
    assert (holding(data, b"Quentin"), later.journal.has_chores) == ([], False)


@pytest.mark.parametrize(
    "stored_as", [None, "/home/pi/data/recordings/{}", r"C:\Users\Ana\treeferee\recordings\{}"]
)
def test_recordings_go_with_a_moved_folder(
    data, fixtures, treeferee, tmp_path, monkeypatch, stored_as
):
    night = Evening(data)
    night.see(placed("Ana", "bat", 0))
    (video := data / "recordings" / "game-1-x.mkv").parent.mkdir()
    shutil.copy(fixtures / "simulated-round" / "video.mp4", video)
    night.journal.note_recording(1, 0, video)
    night.journal.close()
    if stored_as:
        with closing(sqlite3.connect(data / database.NAME)) as sql, sql:
            sql.execute("UPDATE recordings SET path = ?", (stored_as.format(video.name),))
    data.parent.rename(moved := tmp_path / "moved")
    monkeypatch.setenv("XDG_DATA_HOME", str(moved))
    assert treeferee("history", "fixture", 1, "test").status == 0
    (moved / "treeferee/recordings" / video.name).unlink()
    assert treeferee("history", "fixture", 1, "again").refused("is gone", video.name)
