"""A disk that is full, locked or read-only loses nothing and stops nothing."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import pytest
from evening import Evening, Table, hands, placed, settings_for, two_rows
from full_disk import full_disk

from treeferee.hardware import system
from treeferee.hardware.played import Played
from treeferee.journal import database, export, pictures
from treeferee.journal.store import Journal
from treeferee.live import access
from treeferee.live.saving import EVERY_S, Saving
from treeferee.settings import Settings
from treeferee.web.serving import serving


def with_pictures(night, count=5):
    for position in range(count):
        night.pictures.save(1, position, "after", bytes(100_000))
    return Saving(night.journal, night.pictures, night.clock)


def kept(folder):
    return sorted(int(file.name.split("-")[1]) for file in (folder / "pictures").iterdir())


def stored(folder, number=1):
    with Journal(folder) as journal:
        return len(journal.lines(journal.game(number)))


def playing(folder):
    return serving(folder, Played("none", list), Settings(port=0), None, network=True)


def test_the_oldest_pictures_go_at_the_limit_and_a_full_disk_stops_new_ones(tmp_path, monkeypatch):
    night = Evening(tmp_path, "arboretum")
    with_pictures(night, 30)
    monkeypatch.setattr(system, "free_bytes", lambda _: 0)
    night.pictures.save(1, 31, "after", b"x")
    assert (kept(tmp_path), night.pictures.stopped) == (list(range(20, 30)), True)


def test_another_program_s_lock_costs_no_picture_and_holds_nobody_up(tmp_path):
    night = Evening(tmp_path, "arboretum")
    saving = with_pictures(night)
    with closing(sqlite3.connect(tmp_path / database.NAME)) as other:
        other.execute("BEGIN IMMEDIATE")
        began_s = time.monotonic()
        night.see(*two_rows())
        saving.when_due()
        assert (night.journal.is_behind, len(night.told)) == (True, 20)
        assert time.monotonic() - began_s < database.PATIENCE_S / 2
    night.clock.sleep(EVERY_S)
    saving.when_due()
    assert (kept(tmp_path), stored(tmp_path), night.journal.is_behind) == ([*range(5)], 20, False)


def test_only_as_many_pictures_go_as_the_journal_needs(tmp_path, monkeypatch):
    night = Evening(tmp_path, "arboretum")
    saving = with_pictures(night)
    monkeypatch.setattr(system, "free_bytes", lambda _: pictures.JOURNAL_BYTES - 150_000)
    with full_disk():
        night.see(*two_rows(1))
        saving.when_due()
    assert kept(tmp_path) == [2, 3, 4]


def test_corrections_made_on_a_full_disk_are_saved_by_the_timer(data):
    with playing(data) as (site, _):
        table = Table(site.station.current)
        table.current.begin(settings_for("baobab"))
        table.match.pause()
        with full_disk():
            table.edit(do="card", player="Ana", card="bat", verdict="legal")
            table.edit(do="fall", player="Ana", count=1)
        assert stored(data) == 0
        site.station.step()
        assert stored(data) == 2


def test_what_waits_is_read_with_the_rest_and_a_game_won_meanwhile_is_backed_up(tmp_path):
    night = Evening(tmp_path, "arboretum")
    saving, journal = with_pictures(night), night.journal
    with full_disk():
        night.see(*two_rows())
        assert len(export.whole(journal, journal.game(1))["calls"]) == 20
        night.see(*hands())
        assert export.whole(journal, journal.game(1))["result"]["finished"]
        night.current.begin(settings_for("arboretum"))
        night.current.take_up(journal.game(1))
        assert (journal.is_behind, len(journal.games())) == (True, 2)
    saving.when_due()
    saving.between_games()
    (restored := tmp_path / "restored").mkdir()
    (tmp_path / database.BACKUP).replace(restored / database.NAME)
    assert stored(restored) == 22


def test_on_a_disk_that_something_keeps_full_games_are_saved_from_the_reserve(tmp_path, fixtures):
    """The evening runs with a small file system of its own, which no other process sees."""
    mounting = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=24m none "$0" && "$@"']
    (disk := tmp_path / "disk").mkdir()
    if (
        not shutil.which("unshare")
        or subprocess.run([*mounting, disk, "true"], check=False).returncode
    ):
        pytest.skip("this system does not let a user mount a file system")
    evening = [sys.executable, Path(__file__).with_name("full_evening.py"), disk]
    assert json.loads(subprocess.check_output([*mounting, disk, *evening])) == {
        "was_behind": False,
        "stored": [22] * 12,
        "in_the_backup": 12,
        "after_deleting": [11, False],
        "reserve_is_whole_again": True,
    }


@pytest.mark.parametrize("earlier", [None, "journal-1.sqlite"])
def test_play_starts_on_a_full_disk_and_saves_at_exit(data, fixtures, earlier, capsys):
    if earlier:
        shutil.copy(fixtures / earlier, data / database.NAME)
    disk = full_disk()
    disk.__enter__()
    try:
        with playing(data) as (site, _):
            secret, before = access.secret(data), len(site.station.journal.games())
            table = Table(site.station.current)
            for _ in range(2):  # the first is replaced before it has been saved
                table.current.begin(settings_for("baobab"))
                table.see(placed("Ana", "bat", 0))
            disk.__exit__(None, None, None)
    finally:
        disk.gen.close()
    assert (before, access.secret(data)) == (2 if earlier else 0, secret)
    assert [stored(data, before + number) for number in (1, 2)] == [1, 1]
    assert "warning" not in capsys.readouterr().err


def test_calls_that_a_crash_left_in_the_log_are_read_on_a_full_disk(tmp_path):
    night = Evening(tmp_path / "crashed", "arboretum")
    night.see(*two_rows(1))
    copy = shutil.copytree(
        night.journal.folder, tmp_path / "copy", ignore=lambda *_: [f"{database.NAME}-shm"]
    )
    with full_disk():
        assert stored(copy) == 4


@pytest.mark.parametrize("is_migrated", [False, True])
def test_history_reads_a_read_only_folder(fixtures, treeferee, monkeypatch, is_migrated):
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "treeferee")).mkdir()
        shutil.copy(fixtures / "journal-1-later.sqlite", folder / database.NAME)
        with closing(sqlite3.connect(folder / database.NAME)) as sql:
            sql.execute("PRAGMA journal_mode = WAL")
        if is_migrated:
            Journal(folder).close()
        assert treeferee("history", "export").status == 0  # imports all that it needs
        monkeypatch.setenv("XDG_DATA_HOME", scratch)
        for path in (*folder.iterdir(), folder, folder.parent):
            path.chmod(0o555)
        user = os.geteuid()
        os.seteuid(user or 65534)  # root may write anywhere
        try:
            run = treeferee("history", "export")
        finally:
            os.seteuid(user)
    assert run.out == (fixtures / "journal-1-later.jsonl").read_text()
