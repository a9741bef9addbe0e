"""Plays on a small disk that is filled again before every call, and prints what was kept."""

import contextlib
import json
import sqlite3
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "hardware"))

from evening import Evening, hands, settings_for, two_rows

from treeferee.journal import database, reserve
from treeferee.journal.store import Journal
from treeferee.live.saving import EVERY_S, Saving

GAMES = 11  # before the restart


def fill(disk):
    with contextlib.suppress(OSError), (disk / "filler").open("ab", buffering=0) as filler:
        while True:
            filler.write(bytes(1_000_000))


def evening(disk):
    night, was_behind = Evening(folder := disk / "treeferee", game=None), False
    saving = Saving(night.journal, night.pictures, night.clock)
    saving.when_due()
    for _ in range(GAMES):
        fill(disk)
        night.current.begin(settings_for("arboretum"))
        for move in (*two_rows(), *hands()):
            fill(disk)
            night.see(move)
            was_behind |= night.journal.is_behind
            night.clock.sleep(EVERY_S)
            saving.when_due()
    night.journal.close()
    fill(disk)
    night = Evening(folder, "arboretum")  # SQLite's side files find no room when it starts again
    night.see(*two_rows(), *hands())
    saving = Saving(night.journal, night.pictures, night.clock)
    with Journal(folder) as other:
        stored = [len(other.lines(game)) for game in other.games()]
    backup = f"{(folder / database.BACKUP).as_uri()}?immutable=1"
    with contextlib.closing(sqlite3.connect(backup, uri=True)) as sql:
        (backed_up,) = sql.execute("SELECT count(*) FROM games WHERE closed").fetchone()
    night.current.delete(night.journal.game(1))
    after_deleting = len(night.journal.games()), night.journal.has_chores
    (disk / "filler").unlink()
    night.clock.sleep(EVERY_S)
    saving.when_due()
    return {
        "was_behind": was_behind,
        "stored": stored,
        "in_the_backup": backed_up,
        "after_deleting": after_deleting,
        "reserve_is_whole_again": (folder / reserve.NAME).stat().st_size > reserve.FOR_GAMES_BYTES,
    }


if __name__ == "__main__":
    print(json.dumps(evening(Path(sys.argv[1]))))
