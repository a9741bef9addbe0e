"""`treeferee backup` and `restore`."""

import zipfile
from pathlib import Path

import pytest
from evening import Evening, a_sting, placed

from treeferee import decks


def history(treeferee):
    return treeferee("history").out, treeferee("history", "export").out


def files_in(folder):
    kept = (one for one in folder.rglob("*") if one.is_file() and "journal" not in one.name)
    return {one.relative_to(folder): one.read_bytes() for one in kept}


@pytest.fixture
def night(data, treeferee):
    """A game under way, of which there is a backup."""
    night = Evening(data)
    night.see(*a_sting())
    (data / "settings.txt").write_text("port = 8123\n")
    (data / "fixtures/sting").mkdir(parents=True)
    (data / "fixtures/sting/expected.json").write_text("{}")
    assert "1 game and 2 decks" in treeferee("backup", "b.zip").out
    return night


def test_a_backup_from_the_middle_of_a_game_restores_to_the_same_history(
    night, data, treeferee, monkeypatch, tmp_path
):
    then, deck = history(treeferee), decks.load("round")
    night.see(placed("Ben", "bat", 3))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "new"))
    assert treeferee("restore", "b.zip").status == 0
    assert (history(treeferee), decks.load("round")) == (then, deck)
    assert (decks.data_folder() / "settings.txt").read_text() == "port = 8123\n"
    assert (decks.data_folder() / "fixtures/sting/expected.json").exists()
    assert Path("b.zip").stat().st_mode & 0o077 == 0


def test_a_restore_over_games_asks_first_and_can_itself_be_taken_back(night, data, treeferee):
    then = history(treeferee)
    night.see(placed("Ben", "bat", 3))
    Evening(data).see(placed("Ana", "bat", 0))
    (data / "pictures").mkdir(exist_ok=True)
    (data / "pictures/2-0-after.jpg").write_bytes(b"a picture")
    treeferee("deck", "rename", "square", "newer")
    now, names = history(treeferee), decks.names()
    assert treeferee("restore", "b.zip").refused("nothing was restored", "--yes")
    assert history(treeferee) == now
    assert treeferee("restore", "b.zip", "--yes").status == 0
    assert (history(treeferee), decks.names()) == (then, ["round", "square"])
    assert not (data / "pictures/2-0-after.jpg").exists()
    assert treeferee("restore", next((data / "replaced").iterdir()), "--yes").status == 0
    assert (history(treeferee), decks.names()) == (now, names)
    assert (data / "pictures/2-0-after.jpg").read_bytes() == b"a picture"


def test_pictures_outlast_a_journal_that_is_lost_and_restored(night, data, treeferee):
    (data / "pictures").mkdir(exist_ok=True)
    (picture := data / "pictures/1-0-after.jpg").write_bytes(b"a picture")
    night.journal.close()
    for file in data.glob("journal*"):
        file.unlink()
    assert treeferee("restore", "b.zip", "--yes").status == 0
    assert picture.exists()


def with_a_name_spoilt(whole):
    return whole.replace(b"settings.txt", b"settinXs.txt")


def with_a_spoilt_journal(whole, kept=5000):
    with zipfile.ZipFile("b.zip") as good, zipfile.ZipFile("spoilt.zip", "w") as spoilt:
        for name in good.namelist():
            spoilt.writestr(name, good.read(name)[: kept if "journal" in name else None])
    return Path("spoilt.zip").read_bytes()


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: whole[: len(whole) // 2],
        lambda whole: whole[:9000] + bytes(50) + whole[9050:],
        lambda whole: b"",
        lambda whole: whole[:-4] + b"\xff\x7f" + whole[-2:],
        with_a_name_spoilt,
        with_a_spoilt_journal,
        lambda whole: with_a_spoilt_journal(whole, 0),
    ],
)
def test_a_damaged_backup_changes_nothing(night, data, treeferee, damage):
    Path("bad.zip").write_bytes(damage(Path("b.zip").read_bytes()))
    before = history(treeferee), files_in(data)
    assert treeferee("restore", "bad.zip", "--yes").refused("no whole backup")
    assert (history(treeferee), files_in(data)) == before


def test_a_backup_never_overwrites_a_file_and_a_deck_is_no_backup(night, treeferee, fixtures):
    assert treeferee("backup", "b.zip").refused("exists already")
    assert treeferee("restore", fixtures / "simulated-round/deck.zip").refused("no whole backup")
