"""A network camera's password goes to that camera alone, and a wrong one goes only once."""

import re
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from fake_clock import FakeClock
from loopback_camera import PASSWORD, LoopbackCamera, self_signed

from treeferee.hardware import relay
from treeferee.hardware.camera import camera_for
from treeferee.hardware.errors import SourceError
from treeferee.hardware.photos import as_jpeg
from treeferee.live.camera_feed import CameraFeed
from treeferee.measuring import bug_report
from treeferee.measuring.doctor import Finding
from treeferee.settings import Settings

JPEG = as_jpeg(np.full((72, 128, 3), 120, np.uint8))
every_scheme = pytest.mark.parametrize("scheme", ["http", "https", "rtsp", "rtsps"])
encrypted = pytest.mark.parametrize("scheme", ["https", "rtsps"])


@pytest.fixture
def served(scheme, tmp_path):
    with LoopbackCamera(lambda _: JPEG) as server:
        server.rate = 50  # so that it opens sooner
        server.tls = self_signed(tmp_path / "first.pem") if scheme.endswith("s") else None
        yield server


def first_frame(address, folder):
    with closing(camera_for(address, folder)) as camera:
        camera.open()
        return camera.read()


def tried_ten_times(address, folder):
    """What `play` prints meanwhile."""
    told = []
    feed = CameraFeed(camera_for(address, folder), FakeClock(), told.append)
    assert [feed.read() for _ in range(10)] == [None] * 10
    feed.switch_off()
    return told


@every_scheme
@pytest.mark.parametrize("kind", ["Basic", "Digest"])
def test_a_wrong_password_is_sent_once_and_refused_once(served, scheme, kind, tmp_path):
    served.login_kind = kind
    (told,) = tried_ten_times(served.address(scheme, "wr0ng"), tmp_path)
    assert (served.wrong_logins, "wr0ng" in told) == (1, False)
    assert f"{served.origin(scheme)}: the camera refuses the name or password" in told


@pytest.mark.parametrize("scheme", ["http"])
def test_so_is_one_after_a_question_mark(served, scheme, tmp_path):
    (told,) = tried_ten_times(f"{served.origin(scheme)}/cgi?user=ana&pwd=wr0ng", tmp_path)
    assert (served.wrong_logins, "wr0ng" in told, "password" in told) == (1, False, True)


@pytest.mark.parametrize("scheme", ["http"])
def test_signs_in_a_password_reach_the_camera_and_so_does_its_own_name(served, scheme, tmp_path):
    served.password = "a/b#c?d@e"
    assert first_frame(served.address(scheme, "a%2Fb%23c%3Fd%40e"), tmp_path).small.any()
    assert {f"http://{request['Host']}" for request in served.requests} == {served.origin(scheme)}


@encrypted
def test_a_changed_certificate_is_refused_until_it_is_accepted(served, scheme, treeferee, tmp_path):
    def record(name):
        return treeferee("record", name, "--seconds", 0.2, "--source", served.address(scheme))

    assert [record(name).status for name in ("first.mkv", "again.mkv")] == [0, 0]
    served.tls, served.requests = self_signed(tmp_path / "second.pem"), []
    refused = record("changed.mkv")
    assert (refused.status, served.requests, PASSWORD in refused.err) == (2, [], False)
    assert f"{served.origin(scheme)}: the camera's certificate has changed" in refused.err
    remembered = Path(re.search("deleting (.*)", refused.err)[1])
    assert remembered.is_relative_to(tmp_path / "data")
    remembered.unlink()
    assert record("changed.mkv").status == 0


@pytest.mark.parametrize("scheme", ["https"])
def test_it_is_checked_on_the_very_connection_that_carries_the_password(served, scheme, tmp_path):
    """The first connection only fetches the challenge, and another device answers the second."""
    first, second = served.tls, self_signed(tmp_path / "second.pem")

    class Swapped:
        def wrap_socket(self, *given, **options):
            return (first if served.visits == 1 else second).wrap_socket(*given, **options)

    served.tls = Swapped()
    with pytest.raises(SourceError, match="certificate has changed"):
        first_frame(served.address(scheme), tmp_path)
    assert ["Authorization" in request for request in served.requests] == [False]


@encrypted
def test_nothing_is_sent_if_the_certificate_cannot_be_remembered_or_is_damaged(
    served, scheme, tmp_path
):
    (tmp_path / "cameras").touch()
    with pytest.raises(SourceError, match="cannot be remembered"):
        first_frame(served.address(scheme), tmp_path)
    (tmp_path / "cameras").unlink()
    (tmp_path / "cameras").mkdir()
    (tmp_path / f"cameras/127.0.0.1-{served.server_address[1]}.pem").touch()
    with pytest.raises(SourceError, match="has changed"):
        first_frame(served.address(scheme), tmp_path)
    assert served.requests == []


@pytest.mark.parametrize("scheme", ["http"])
def test_an_encrypted_address_never_falls_back_to_a_plain_one(served, scheme, tmp_path):
    with pytest.raises(SourceError, match="no encryption"):
        first_frame(served.address("https"), tmp_path)
    assert served.requests == []


@every_scheme
def test_a_redirect_is_followed_only_within_the_camera(served, scheme, tmp_path, monkeypatch):
    served.redirects["/old"] = f"{served.origin(scheme)}/video"
    assert first_frame(served.address(scheme, path="old"), tmp_path).small.any()
    served.redirects["/round"] = f"{served.origin(scheme)}/round"
    with pytest.raises(SourceError, match="no video"):
        first_frame(served.address(scheme, path="round"), tmp_path)
    with LoopbackCamera(lambda _: JPEG) as other:
        served.redirects["/old"] = other.address(scheme.removesuffix("s"))
        for chunk_bytes in (relay.CHUNK_BYTES, 5):  # the answer may come in pieces
            monkeypatch.setattr(relay, "CHUNK_BYTES", chunk_bytes)
            with pytest.raises(SourceError, match="points to another address") as refusal:
                first_frame(served.address(scheme, path="old"), tmp_path)
            assert other.origin(scheme.removesuffix("s")) in str(refusal.value)
            assert (other.visits, PASSWORD in str(refusal.value)) == (0, False)


@pytest.mark.parametrize("scheme", ["https"])
def test_a_bug_report_holds_neither_the_password_nor_the_host(served, scheme, data, monkeypatch):
    first_frame(served.address(scheme), data)
    served.tls = self_signed(data / "second.pem")
    (told,) = tried_ten_times(served.address(scheme), data)
    monkeypatch.setenv("PATH", "")  # and so no log of this machine's
    settings = Settings(source=f"127.0.0.1/video.cgi?pwd={PASSWORD}")
    report = bug_report.text(data, settings, [Finding("Camera", told)])
    assert "certificate has changed" in report
    assert not any(private in report for private in (PASSWORD, "127.0.0.1"))
