"""Who may reach the page, and what `play` does as a process."""

import json
import re
import signal
import subprocess
import sys
import time

import cv2
import numpy as np
import pytest
from clients import BAOBAB, OURS, client_for

from treeferee.live import access
from treeferee.web import photo_routes, routing, server


@pytest.fixture
def video(fixtures):
    return fixtures / "simulated-round" / "video.mp4"


def test_on_the_network_every_route_needs_the_secret(serve, video, data):
    site, address = serve(video)
    routes = [
        (min(r.methods - {"HEAD"}), re.sub(r"\{.*?\}", "1", r.path))
        for p in server.PARTS
        for r in p.routes(site)
    ]
    with client_for(address, headers=OURS) as client:
        for method, path in [
            *routes,
            ("GET", "/"),
            ("GET", "/api/events"),
            ("GET", "/static/main.js"),
        ]:
            assert client.request(method, f"{path}?key=wrong").status_code == 403, path
        assert client.get(f"/?key={access.secret(data)}").status_code == 200
        assert client.get("/api/games").json()["games"] == []
        assert "frame-ancestors 'none'" in client.get("/").headers["content-security-policy"]
    assert (data / "secret").stat().st_mode & 0o077 == 0


def test_other_sites_cannot_drive_it(serve, video):
    site, address = serve(video, network=False)
    with client_for(address) as client:
        for headers in ({}, OURS | {"Origin": "http://other.test"}, OURS | {"Host": "other.test"}):
            assert client.post("/api/start", json=BAOBAB, headers=headers).status_code == 403
        assert (
            client.get("/api/live.jpg", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
        )
        assert site.station.current.match is None
        assert client.post("/api/start", json=BAOBAB, headers=OURS).status_code == 200


def test_bad_requests_get_a_sentence(serve, video, monkeypatch, data):
    monkeypatch.setattr(photo_routes, "UPLOAD_BYTES", 1000)
    with client_for(serve(video, network=False)[1], headers=OURS) as client:

        def error(path, **request):
            response = client.post(f"/api{path}", **request)
            assert 400 <= response.status_code < 500
            return response.json()["error"]

        assert "too large" in error("/photo", content=bytes(1001))
        assert "too large" in error("/photo", content=iter([bytes(600)] * 2))
        assert "too large" in error("/start", content=bytes(routing.JSON_BYTES + 1))
        assert "not understood" in error("/start", content=b"[" * 50_000)
        assert "2 to 4" in error("/start", json=BAOBAB | {"players": list("abcde")})
        assert "no slash" in error("/start", json=BAOBAB | {"deck": str(data / "decks/round")})
        assert "cannot name" in error("/decks/.hidden/remove")
        assert "not a whole Treeferee deck" in error("/restore-deck?name=new", content=b"PK")
        photo = client.post("/api/photo", content=b"text").json()
        assert error("/tables", json=photo | {"deck": "arboretum"}).startswith("not a JPEG")
        assert "no game" in error("/games/1/tap", json={"edit": {"do": "end"}})
        client.post("/api/pin", json={"pin": "1234"})
        assert [error("/unlock", json={"pin": "0"}) for _ in range(6)][-1].startswith("too many")


def test_no_picture_shows_the_table_during_arboretum(serve, fixtures):
    site, address = serve(fixtures / "simulated-arboretum" / "video.mp4", network=False)
    with client_for(address, headers=OURS) as client:
        client.post(
            "/api/start", json={"game": "arboretum", "players": ["Ana", "Ben"], "deck": "arboretum"}
        )
        while not (items := site.station.current.view["rows"]):
            time.sleep(0.05)
        client.post("/api/games/1/steer", json={"do": "pause"})
        for path in ("live.jpg", f"games/1/pictures/{items[0]['position']}/after"):
            picture = cv2.imdecode(np.frombuffer(client.get(f"/api/{path}").content, np.uint8), 1)
            shown = (np.abs(picture - picture[0, 0].astype(int)).max(2) > 12).mean()
            assert 0.002 < shown < (0.012 if path == "live.jpg" else 0.05)  # a card, and no table
        assert "may see a hand" in client.post("/api/photo").json()["error"]


# Stops the process if it ever connects, sends or looks up a name.
NO_CONNECTIONS = """
import os, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
def guard(event, args):
    if event.startswith(("socket.connect", "socket.send", "socket.gethostby", "socket.getaddr")):
        print("NETWORK", event, args, flush=True)
        os._exit(9)
sys.addaudithook(guard)
from treeferee.cli import main
main()
"""


def start_play(video):
    command = [sys.executable, "-c", NO_CONNECTIONS, "play", "--source", video, "--port", "0"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    lines = []
    for line in process.stdout:
        lines.append(line)
        if line.startswith("Only this machine"):
            return process, "".join(lines)
    pytest.fail("".join(lines))


@pytest.mark.slow
def test_a_killed_game_is_taken_up_with_no_announced_call_lost(data, video, treeferee):
    process, greeting = start_play(video)
    announced = []
    with process, client_for(greeting, headers=OURS) as client:
        try:
            assert "█" in greeting  # the QR code
            assert treeferee("play", "--source", video).refused("running already")
            assert "Open http://127.0.0.1" in treeferee("address").out
            assert treeferee("record", "table.mkv", "--seconds", 1.5).status == 0
            client.post("/api/start", json=BAOBAB)
            while len(announced) < 4:
                announced.append(process.stdout.readline().split(maxsplit=1)[1].strip())
        finally:
            process.kill()
    process, greeting = start_play(video)
    with process, client_for(greeting, headers=OURS) as client:
        try:
            assert "offers to carry on" in greeting
            stored = [call["text"] for call in client.get("/api/games/1").json()["calls"]]
            assert stored == [line.removeprefix("Penalty: ") for line in announced]
            client.post("/api/games/1/steer", json={"do": "resume"})
            expected = json.loads((video.parent / "expected.json").read_text())
            for line in process.stdout:
                if expected["events"][-1]["text"] in line:
                    break
            client.post("/api/games/1/tap", json={"edit": {"do": "agree"}})
            assert treeferee("history", "export").json["result"]["scores"] == expected["scores"]
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 130
        finally:
            process.kill()
