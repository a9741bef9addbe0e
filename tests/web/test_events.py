"""Live events: over the web, on standard output, and through a real mosquitto."""

import json
import os
import queue
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from clients import BAOBAB, OURS, client_for
from evening import Evening, Table, a_sting, placed, settings_for, two_rows
from paho.mqtt import client as mqtt

from treeferee.errors import InputError
from treeferee.events import broker
from treeferee.live import access
from treeferee.web import serving

MOSQUITTO = shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin")


def events_of(response, count):
    lines = (line for line in response.iter_lines() if line.startswith("data: "))
    return [json.loads(next(lines)[6:]) for _ in range(count)]


def test_a_listener_who_is_cut_off_loses_nothing_and_gets_nothing_twice(serve, fixtures, data):
    site, address = serve(fixtures / "simulated-round" / "video.mp4")
    table, key = Table(site.station.current), {"key": access.secret(data)}
    with client_for(address) as client:
        assert client.get("/api/v1/events").status_code == 403
        with client.stream("GET", "/api/v1/events", params=key) as response:
            with site.station.lock:
                table.current.begin(settings_for("baobab"))
                table.match.pause()
                table.see(placed("Ana", "foliage", 0))
            first = events_of(response, 2)
        with site.station.lock:
            table.see(placed("Ben", "bat", 1), placed("Ana", "monkey", 2))
        since = {"Last-Event-ID": first[-1]["id"]}
        with client.stream("GET", "/api/v1/events", params=key, headers=since) as response:
            rest = events_of(response, 2)
    assert [(one["type"], one.get("card"), one["number"]) for one in first + rest] == [
        ("started", None, 1),
        ("placed", "foliage", 1),
        ("placed", "bat", 1),
        ("penalty", "monkey", 1),
    ]


def test_an_id_from_before_a_restart_gets_all_that_has_happened_since(data):
    before, night = Evening(data).current.events.last_id, Evening(data)
    night.see(*a_sting())
    assert len(night.current.events.after(before)) == 4


def test_a_game_that_is_put_aside_ends_in_a_result_with_no_winner(data):
    night = Evening(data)
    night.see(*a_sting())
    night.current.begin(settings_for("baobab"))
    result, started = night.current.events.after("")[-2:]
    assert (result["type"], result["number"], result["winners"]) == ("result", 1, None)
    assert (started["type"], started["number"]) == ("started", 2)


def test_only_a_service_starts_without_the_model_that_its_settings_name(
    data, treeferee, monkeypatch
):
    (data / "settings.txt").write_text("model = gone\nport = 0\nsource = phone")
    assert treeferee("play").refused("there is no such folder")
    monkeypatch.setenv("NOTIFY_SOCKET", "notify")
    notices = []
    monkeypatch.setattr(serving, "run", lambda site, *_, **__: notices.append(site.station.notice))
    assert treeferee("play").status == 0
    assert "model cannot be used" in notices[0]


def test_no_event_holds_a_card_of_a_hand(data):
    night = Evening(data, "arboretum")
    night.see(*two_rows(2))
    night.edit(do="end")
    night.edit(do="hand", player="Ana", cards=[f"dogwood:{value}" for value in range(1, 8)])
    events = night.current.events.after("")
    assert sum(event["type"] == "planted" for event in events) == 4
    assert "dogwood" not in json.dumps(events).lower()


@pytest.mark.slow
def test_play_prints_the_events_of_replay_and_nothing_else(data, fixtures, treeferee):
    video = fixtures / "simulated-round" / "video.mp4"
    command = [sys.executable, "-m", "treeferee", "play", "--source", video, "--port=0", "--json"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as play:
        try:
            address = next(line for line in play.stderr if "http://" in line)
            with client_for(address, headers=OURS) as client:
                client.post("/api/start", json=BAOBAB)
            events = [json.loads(play.stdout.readline()) for _ in range(4)]
            play.send_signal(signal.SIGTERM)
            assert all(json.loads(line)["number"] == 1 for line in play.stdout)
        finally:
            play.kill()
    options = ["--game=baobab", "--players=Ana,Ben", "--deck=round", "--dealt=5", "--json"]
    replayed = map(json.loads, treeferee("replay", video, *options).out.splitlines())
    assert (events[0]["type"], events[0]["players"]) == ("started", ["Ana", "Ben"])
    for event, expected in zip(events[1:], replayed, strict=False):
        assert event == expected | {"number": 1, "id": event["id"]}


@contextmanager
def mosquitto(folder, port):
    """It keeps its clients' subscriptions, and their messages, when it is stopped."""
    settings = f"listener {port} 127.0.0.1\nallow_anonymous true\nuser root\npersistence true\n"
    (folder / "mosquitto.conf").write_text(f"{settings}persistence_location {folder}/\n")
    with subprocess.Popen([MOSQUITTO, "-c", folder / "mosquitto.conf"]) as process:
        try:
            yield
        finally:
            process.terminate()


@pytest.mark.skipif(not (MOSQUITTO or os.environ.get("CI")), reason="mosquitto is not installed")
def test_a_broker_gets_every_call_through_a_restart(data, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    got, subscribed = queue.Queue(), queue.Queue()
    script = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2, "script", clean_session=False)
    script.on_connect = lambda *_: script.subscribe([("den/#", 1), ("homeassistant/#", 1)])
    script.on_subscribe = lambda *_: subscribed.put(True)
    script.on_message = lambda _, __, message: got.put((message.topic, message.payload.decode()))
    script.connect_async("127.0.0.1", port)
    script.loop_start()
    night, warnings, latest, events = Evening(data), [], {}, {}

    def receive(count):
        while len(events) < count:
            topic, latest[topic] = (message := got.get(timeout=30))
            if topic == "den/events":
                events[json.loads(message[1])["id"]] = json.loads(message[1])

    with mosquitto(tmp_path, port):
        subscribed.get(timeout=30)
        address = broker.address_of(f"127.0.0.1:{port}/den")
        sender = broker.Broker(address, night.current.events, warnings.append)
        night.see(*a_sting())
        receive(4)
    began_s = time.monotonic()
    night.see(placed("Ben", "bat", 3), placed("Ana", "bat", 4))
    assert time.monotonic() - began_s < 1
    while not warnings and time.monotonic() < began_s + 30:
        time.sleep(0.1)
    with mosquitto(tmp_path, port):
        night.see(placed("Ben", "bat", 5))
        receive(7)
        night.current.events.close()
        sender.close()
        script.disconnect()
    script.loop_stop()
    assert list(events.values()) == json.loads(json.dumps(night.current.events.after("")))
    assert warnings == ["Broker: it cannot be reached. The events wait, and it is tried again."]
    device = json.loads(latest["homeassistant/device/den/config"])
    assert (device["state_topic"], latest[device["availability_topic"]]) == ("den/events", "online")
    assert {one["type"] for one in events.values()} < set(
        device["components"]["call"]["event_types"]
    )


def test_a_brokers_address_may_hold_any_password_and_an_error_never_shows_it():
    address = broker.address_of("MQTT://pi:a/b#c@d@broker.test:1884/den")
    assert (address.hostname, address.port, address.path) == ("broker.test", 1884, "/den")
    for wrong in ("http://pi:hush@broker.test", "mqtt://pi:hush@", "pi:hush@broker.test:x"):
        with pytest.raises(InputError) as refusal:
            broker.address_of(wrong)
        assert "hush" not in str(refusal.value)
