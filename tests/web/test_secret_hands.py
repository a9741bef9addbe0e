"""No route shows the camera's picture while a game of Arboretum can be carried on."""

import os
from contextlib import contextmanager

import cv2
import httpx
import numpy as np
import pytest
from evening import Table, hands, placed, settings_for, two_rows

from treeferee.hardware.photos import as_jpeg
from treeferee.hardware.played import Played
from treeferee.settings import Settings
from treeferee.web.serving import serving

RED = np.full((720, 1280, 3), (0, 0, 255), np.uint8)  # all that the camera sees
JPEG = as_jpeg(RED)


class Home:
    """Treeferee with a camera that sees only red, and a phone."""

    def __init__(self, site, client):
        self.station, self.client = site.station, client
        self.table = Table(site.station.current)

    def post(self, path, **body):
        return self.client.post(f"/api{path}", json=body or None)

    def is_red(self, path):
        sent = np.frombuffer(self.client.get(f"/api{path}").content, np.uint8)
        return cv2.imdecode(sent, 1)[..., 2].mean() > 200

    @property
    def shown(self):
        """By the live view, a still photo and a download. They must agree."""
        (answer,) = {
            bool(self.is_red("/live.jpg")),
            self.post("/photo").is_success,
            self.client.get("/api/files/recordings/named/table.mkv").is_success,
        }
        return answer


@pytest.fixture
def started(data):
    (data / "recordings").mkdir()
    (data / "recordings" / "table.mkv").write_text("a video")

    @contextmanager
    def start():
        camera = Played("none", list)
        with serving(data, camera, Settings(port=0), None, network=False) as (site, reached):
            site.station.feed.still = lambda: RED
            address, ours = f"http://127.0.0.1:{reached.port}", {"X-Treeferee": "page"}
            with httpx.Client(base_url=address, headers=ours, trust_env=False) as client:
                yield Home(site, client)

    return start


def test_a_game_that_waits_hides_the_table_until_it_is_given_up(started):
    with started() as home:
        assert home.shown
        home.table.current.begin(settings_for("arboretum"))
        assert not home.shown
        assert "being played" in home.post("/games/give-up", games=[1]).text
        home.table.match.put_aside()
        assert not home.shown
    with started() as home:
        assert not home.shown
        home.table.current.begin(settings_for("baobab"))
        home.table.see(placed("Ana", "bat", 0))
        paths = [f"/games/2/pictures/0/{kind}" for kind in ("before", "after", "replay")]
        for path in paths:
            home.station.pictures.save(2, 0, path.rpartition("/")[2], JPEG)
        assert not any([home.shown, *map(home.is_red, paths)])
        assert set(home.client.get("/api/advice").json()) == {
            "cards",
            "card_px",
            "problems",
            "camera",
        }
        assert [
            game["number"] for game in home.client.get("/api/games/waiting").json()["games"]
        ] == [1]
        home.post("/games/give-up", games=[1])
        assert all([home.shown, *map(home.is_red, paths)])
    with started() as home:
        assert home.shown
        assert "given up" in home.post("/games/1/take-up", sure=True).text
        home.post("/games/give-up", games=[1], given_up=False)
        assert not home.shown
        assert home.post("/games/1/take-up", sure=True).is_success
        home.table.see(*two_rows(), *hands())
        assert home.shown


def test_the_end_of_one_game_shows_no_hand_of_another_and_deleting_that_does(started):
    with started() as home:
        for _ in range(2):
            home.table.current.begin(settings_for("arboretum"))
        home.table.see(*two_rows(), *hands())
        assert not home.shown
        home.post("/games/1/delete")
        assert home.shown


def test_pictures_from_an_end_that_was_taken_back_are_kept_back(started):
    with started() as home:
        home.table.current.begin(settings_for("baobab"))
        home.station.pictures.save(1, 0, "after", JPEG)
        os.utime(home.station.pictures.file(1, 0, "after"), (0, 0))
        home.table.current.begin(settings_for("arboretum"))
        moves = two_rows()
        home.table.see(*moves[:4])
        home.table.edit(do="end")
        home.table.see(moves[4])
        home.table.undo()
        home.table.see(*moves[5:7])
        for position in (3, 5, 8):
            home.station.pictures.save(2, position, "after", JPEG)
        assert [home.is_red(f"/games/2/pictures/{at}/after") for at in (3, 5, 8)] == [
            True,
            False,
            True,
        ]
        assert home.is_red("/games/1/pictures/0/after")  # it is older than the deal
