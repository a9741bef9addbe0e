"""On the network the page is encrypted, with one certificate that outlasts what it can."""

import asyncio
import socket
import ssl
import time
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from cryptography import x509
from full_disk import full_disk

from treeferee.hardware import system
from treeferee.hardware.phone_camera import PhoneCamera
from treeferee.hardware.played import Played
from treeferee.live import access, running
from treeferee.settings import Settings
from treeferee.web import certificate, listener, server
from treeferee.web.serving import serving

OURS = {"X-Treeferee": "page"}
HOME = "192.168.1.7"  # only ever a name in a header or a printed line
TODAY = datetime(2030, 3, 1, tzinfo=UTC)


@pytest.fixture(autouse=True)
def at_home(monkeypatch):
    monkeypatch.setattr(system, "home_addresses", lambda: [HOME])


def playing(folder, camera=None, network=True):
    return serving(folder, camera or Played("none", list), Settings(port=0), None, network=network)


def client(scheme, reached, name=HOME):
    """It connects over loopback, and calls the machine by `name`."""
    return httpx.Client(
        base_url=f"{scheme}://127.0.0.1:{reached.port}",
        headers=OURS | {"Host": f"{name}:{reached.port}"},
        verify=False,
        trust_env=False,
    )


def shown(reached):
    pem = ssl.get_server_certificate(("127.0.0.1", reached.port), timeout=30)
    return x509.load_pem_x509_certificate(pem.encode())


def set_clock(monkeypatch, now):
    monkeypatch.setattr(certificate, "_now", lambda: now)


def test_plain_http_gives_nothing_but_the_way_to_https(data):
    with playing(data) as (_, reached), client("http", reached) as plain:
        for query in ("", f"?key={reached.secret}"):
            answer = plain.get(f"/{query}")
            assert answer.status_code == 307
            assert answer.headers["location"] == f"https://{HOME}:{reached.port}/{query}"
        for path in ("/api/live.jpg", "/api/events", "/api/games", "/static/main.js"):
            assert plain.get(f"{path}?key={reached.secret}").status_code == 403
        assert "https" in plain.post(f"/api/unlock?key={reached.secret}").json()["error"]
        assert not plain.cookies


def test_another_machine_cannot_get_plain_http_by_calling_this_one_localhost(data):
    async def status(site, secret):
        phone = httpx.ASGITransport(server.application(site, secret), client=("192.168.1.9", 1))
        async with httpx.AsyncClient(transport=phone) as asking:
            return (await asking.get(f"http://localhost/api/games?key={secret}")).status_code

    with playing(data) as (site, reached):
        assert asyncio.run(status(site, reached.secret)) == 403


def test_cookies_are_secure_on_the_network_even_those_from_plain_http(data):
    with playing(data) as (site, reached), client("https", reached) as phone:
        phone.get(f"/?key={reached.secret}")
        phone.post("/api/pin", json={"pin": "2468"})
        assert [cookie.secure for cookie in phone.cookies.jar] == [True, True]
        earlier = f"treeferee-key={reached.secret}; treeferee-pin={site.pin.unlock('2468')}"
        renewed = phone.get("/", headers={"Cookie": earlier}).headers.get_list("set-cookie")
        assert [line.endswith("; Secure") for line in renewed] == [True, True]
        plain_page = {"Origin": f"http://{HOME}:{reached.port}"}
        assert phone.post("/api/sound-test", headers=plain_page).status_code == 403


def test_the_printed_addresses_and_our_commands_work_until_the_next_start(data, treeferee):
    with playing(data, PhoneCamera(), network=False) as (_, reached):
        assert treeferee("address", "--new-secret").status == 0
        for_phones = f"https://{HOME}:{reached.port}/?key={reached.secret}"
        printed = treeferee("address").out
        assert f"Open {for_phones}\n" in printed
        assert f"camera, open {for_phones}#/lens\n" in printed
        assert running.ask(data, "/api/games")["games"] == []
        with client("http", reached, "127.0.0.1") as laptop:
            assert laptop.get("/").status_code == 403
            assert laptop.get(printed.split()[-1]).status_code == 200
            assert laptop.get("/api/address").json() == {"address": for_phones}
        with client("https", reached, "pi.local") as phone:
            invitation = phone.get(f"/api/address?key={reached.secret}").json()["address"]
            assert invitation == for_phones.replace(HOME, "pi.local")
    with playing(data) as (_, again):
        assert again.secret == access.secret(data) != reached.secret


def test_silent_and_wary_phones_hold_up_neither_others_nor_the_end(data, capfd):
    trusting = ssl.create_default_context()
    trusting.check_hostname, trusting.verify_mode = False, ssl.CERT_NONE
    with playing(data) as (_, reached), client("https", reached) as phone:
        here = ("127.0.0.1", reached.port)
        silent = socket.create_connection(here)
        asleep = trusting.wrap_socket(socket.create_connection(here))
        socket.create_connection(here).close()
        with pytest.raises(ssl.SSLCertVerificationError):
            ssl.create_default_context().wrap_socket(
                socket.create_connection(here), server_hostname=HOME
            )
        assert phone.get(f"/?key={reached.secret}").status_code == 200
        stopped_s = time.monotonic()
    assert time.monotonic() - stopped_s < listener.STOP_S
    with silent, asleep:
        assert (silent.recv(1), asleep.recv(1), capfd.readouterr().err) == (b"", b"", "")


def test_the_certificate_is_private_and_outlasts_a_new_address_but_not_damage(data, monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "Zo\u00eb")
    file = data / certificate.NAME
    with playing(data) as (_, reached):
        first = shown(reached)
    assert file.stat().st_mode & 0o077 == 0
    assert not first.extensions.get_extension_for_class(x509.BasicConstraints).value.ca
    monkeypatch.setattr(system, "home_addresses", lambda: ["192.168.1.8"])
    with playing(data) as (_, reached):
        assert shown(reached) == first
    file.write_bytes(file.read_bytes()[:-100])
    with playing(data) as (_, reached):
        assert shown(reached) == shown(reached) != first


@pytest.mark.parametrize(
    ("made", "is_kept"),
    [
        (TODAY - timedelta(days=700), True),
        (TODAY - timedelta(days=780), False),
        (TODAY + timedelta(days=2), True),
        (TODAY + timedelta(days=400), False),
        (datetime(1970, 1, 1, tzinfo=UTC), False),
    ],
)
def test_phones_get_a_certificate_that_is_valid_today(data, monkeypatch, made, is_kept):
    set_clock(monkeypatch, made)
    with playing(data) as (_, reached):
        first = shown(reached)
        set_clock(monkeypatch, TODAY)
        second = shown(reached)
    assert (second == first) == is_kept
    assert second.not_valid_before_utc < TODAY < second.not_valid_after_utc
    assert (second.not_valid_after_utc - second.not_valid_before_utc).days <= 825


def test_a_pi_that_boots_without_the_time_keeps_its_certificate(data, monkeypatch):
    with playing(data) as (_, reached):
        first = shown(reached)
    set_clock(monkeypatch, datetime(1970, 1, 1, tzinfo=UTC))
    with playing(data) as (_, reached):
        assert shown(reached) == first


def test_a_full_disk_does_not_keep_phones_out_and_the_certificate_is_stored_later(data):
    with playing(data) as (_, reached):
        with full_disk():
            first = shown(reached)
        assert not (data / certificate.NAME).exists()
        assert shown(reached) == first
    with full_disk(), playing(data) as (_, reached):
        assert shown(reached) == first
