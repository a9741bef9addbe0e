import json
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings
from stand_ins import StandIns

from treeferee import cli, decks
from treeferee.datasets.tables import table_picture
from treeferee.hardware.photos import write_photo
from treeferee.hardware.tuning import tune_for_video
from treeferee.teaching.keeping import import_deck
from treeferee.vision.decks import store

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")
tune_for_video()


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        (line,) = self.out.splitlines()
        return json.loads(line)

    def refused(self, *words):
        """Bad input gives status 2 and one line that names the cause."""
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1), self
        assert all(word in self.err for word in words), self.err
        return True


@pytest.fixture
def treeferee(monkeypatch, capsys, tmp_path):
    """Runs the command line in an empty folder, with an empty data folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("COLUMNS", "160")

    def run(*args):
        monkeypatch.setattr(sys, "argv", ["treeferee", *map(str, args)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return Run(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def programs(monkeypatch, tmp_path_factory):
    """Leaves no program on the PATH but the stand-ins that are added to this."""
    stand_ins = StandIns(tmp_path_factory.mktemp("bin"), tmp_path_factory.mktemp("notes"))
    monkeypatch.setenv("PATH", str(stand_ins.folder))
    yield stand_ins
    assert stand_ins.refusals == []


@pytest.fixture(scope="session")
def table(tmp_path_factory):
    """A generated two-player table, and its file."""
    made = table_picture(seed=1)
    file = tmp_path_factory.mktemp("table") / "table.jpg"
    write_photo(file, made.picture)
    return made, file


@pytest.fixture(scope="session")
def fixtures():
    return Path(__file__).parent / "fixtures"


@pytest.fixture
def data(tmp_path, monkeypatch, fixtures):
    """A data folder that holds the two simulated Baobab decks."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    for name in ("round", "square"):
        deck = store.read_archive(fixtures / f"simulated-{name}" / "deck.zip")
        import_deck(decks.folder_of(name), deck)
    return decks.data_folder()
