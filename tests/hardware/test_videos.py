"""Videos as people really bring them give the calls of the clean one."""

import io
import itertools
import json
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from treeferee.hardware.errors import SourceError
from treeferee.hardware.recorder import VideoWriter
from treeferee.hardware.video import VideoFile

GAME = ("--game", "baobab", "--players", "Ana,Ben", "--deck", "round", "--json")
SECONDS = 9


@pytest.fixture(scope="module")
def pictures(fixtures):
    frames = VideoFile(fixtures / "simulated-round" / "video.mp4")
    return [frame.picture() for frame in itertools.islice(frames, 10 * SECONDS)]


def film(
    path, pictures, times=None, codec="h264", width=1280, turn=0, colours="yuv420p", form=None
):
    times = times or [step / 10 for step in range(len(pictures))]
    with av.open(str(path), "w", form) as output:
        options = {"preset": "ultrafast", "crf": "20"}
        options |= {"x265-params": "log-level=none"} if codec == "hevc" else {}
        stream = output.add_stream(codec, 10, options)
        size = (width, width * 9 // 16)
        encoder = stream.codec_context
        encoder.width, encoder.height = size[:: -1 if turn % 180 else 1]
        encoder.pix_fmt, encoder.time_base = colours, Fraction(1, 1000)
        if turn and path.suffix != ".h264":  # a bare stream has no place to note it
            stream.set_display_rotation(turn)
        for time_s in times:
            picture = cv2.resize(pictures[int(time_s * 10 + 0.01)], size)
            for _ in range(turn // 90 % 4):
                picture = cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE)
            frame = av.VideoFrame.from_ndarray(picture, "bgr24")
            frame.pts, frame.time_base = round(1000 * time_s), Fraction(1, 1000)
            output.mux(stream.encode(frame))
        output.mux(stream.encode())
    return path


def at_rate(rate):
    return [step / rate for step in range(SECONDS * rate)]


FORMS = {
    "on its side.MOV": {"turn": 90, "form": "mov"},
    "upside-down.mp4": {"turn": 180},
    "hevc 10 bit é.mp4": {"codec": "hevc", "colours": "yuv420p10le"},
    "variable.mkv": {"times": [t for t in at_rate(30) if int(t * 7) % 3 or int(t * 30) % 5 == 0]},
    "slow.mp4": {"times": at_rate(5)},
    "quick.mp4": {"times": at_rate(60)},
    "4k, misnamed.avi": {"width": 3840, "form": "mp4"},
    "bare.h264": {},
}


def calls(run):
    assert run.status == 0, run.err
    events = [json.loads(line) for line in run.out.splitlines()]
    return [(event["type"], event.get("player"), event.get("card")) for event in events], events


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.slow
def test_the_same_calls_whatever_the_file(treeferee, data, tmp_path, pictures, name):
    run = treeferee("replay", film(tmp_path / name, pictures, **FORMS[name]), *GAME, "--rate", 10)
    said, events = calls(run)
    assert said == [
        ("placed", "Ana", "foliage"),
        ("placed", "Ben", "monkey"),
        ("result", None, None),
    ]
    assert (events[1]["t"], run.err) == (pytest.approx(8.1, abs=0.5), "")
    first = next(iter(VideoFile(tmp_path / name, 10))).picture()
    assert cv2.absdiff(cv2.resize(first, (1280, 720)), pictures[0]).mean() < 5


def test_a_bare_stream_asks_for_its_rate(treeferee, data, tmp_path, pictures):
    assert treeferee("replay", film(tmp_path / "a.h264", pictures[:9]), *GAME).refused("--rate")


def test_a_title_that_is_not_utf_8_does_no_harm(tmp_path, pictures):
    whole = film(tmp_path / "a.mkv", pictures[:9]).read_bytes()
    (tmp_path / "a.mkv").write_bytes(whole.replace(b"Lavf", "K\u00fcch".encode("cp1252")))
    assert len(list(VideoFile(tmp_path / "a.mkv"))) == 9


def test_a_file_cut_short_is_refereed_as_far_as_it_goes(treeferee, data, tmp_path, pictures):
    whole = film(tmp_path / "a.mkv", pictures).read_bytes()
    (tmp_path / "a.mkv").write_bytes(whole[: len(whole) * 2 // 3])
    run = treeferee("replay", "a.mkv", *GAME)
    assert (calls(run)[0][0], "cut short" in run.err) == (("placed", "Ana", "foliage"), True)


def test_a_recording_that_was_never_closed_still_plays(tmp_path, pictures):
    writer = VideoWriter(tmp_path / "live.mkv", live=True)
    for step, picture in enumerate(pictures):
        writer.write(100 + step / 10, picture)
    (tmp_path / "after.mkv").write_bytes((tmp_path / "live.mkv").read_bytes())
    writer.close()
    video = VideoFile(tmp_path / "after.mkv")
    assert [frame.time_s for frame in video][-1] > SECONDS - 2
    assert video.cut_short


class Pipe(io.BytesIO):
    def seekable(self):
        return False


def as_a_browser_records(pictures):
    """WebM that states no length, nor the size of any cluster."""
    with av.open(pipe := Pipe(), "w", "webm", container_options={"live": "1"}) as output:
        stream = output.add_stream("libvpx", 10, {"deadline": "realtime", "g": "10"})
        stream.codec_context.width, stream.codec_context.height = 320, 180
        for picture in pictures:
            output.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
        output.mux(stream.encode())
    head, *clusters = pipe.getvalue().split(cluster := bytes.fromhex("1f43b675"))
    unsized = (cluster + b"\xff" + one[9 - one[0].bit_length() :] for one in clusters)
    return head + b"".join(unsized)


def test_a_browser_s_recording_is_called_cut_short_only_if_it_is(treeferee, tmp_path, pictures):
    whole = as_a_browser_records(pictures[:25])
    (tmp_path / "whole.webm").write_bytes(whole)
    run = treeferee("watch", "whole.webm")
    assert (run.status, run.err, VideoFile(tmp_path / "whole.webm").duration_s) == (0, "", None)
    for content in (whole[:-5], whole + bytes(4096)):  # the second as after a power cut
        (tmp_path / "cut.webm").write_bytes(content)
        video = VideoFile(tmp_path / "cut.webm")
        assert (len(list(video)) > 20, video.cut_short) == (True, True)


def test_a_timecode_hides_no_cut(tmp_path, pictures):
    with av.open(whole := tmp_path / "whole.mov", "w", options={"movflags": "faststart"}) as output:
        output.metadata["timecode"] = "01:00:00:00"
        stream = output.add_stream("h264", 10, {"preset": "ultrafast"})
        for _ in range(40):
            output.mux(stream.encode(av.VideoFrame.from_ndarray(pictures[0], "bgr24")))
        output.mux(stream.encode())
    with av.open(whole) as container:
        starts = [packet.pos for packet in container.demux(video=0)]
    (cut := tmp_path / "cut.mov").write_bytes(whole.read_bytes()[: starts[10]])
    videos = map(VideoFile, (whole, cut))
    assert [(len(list(one)), one.cut_short) for one in videos] == [(40, False), (10, True)]


def test_sound_that_outlasts_the_pictures_is_no_cut(tmp_path, pictures):
    with av.open(tmp_path / "a.mkv", "w") as output:
        stream = output.add_stream("h264", 10, {"preset": "ultrafast"})
        sound = output.add_stream("pcm_s16le", 8000, layout="mono")
        for picture in pictures[:5]:
            output.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
        output.mux(stream.encode())
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 5 * 8000), np.int16), layout="mono")
        silence.sample_rate, silence.pts = 8000, 0
        output.mux(sound.encode(silence))
    video = VideoFile(tmp_path / "a.mkv")
    assert (len(list(video)), video.duration_s, video.cut_short) == (5, 5, False)


@pytest.mark.parametrize(
    ("arguments", "next_step"),
    [
        (["watch", "missing.mp4"], "check its name"),
        (["watch", "."], "give the name of a file"),
        (["watch", "empty.mp4"], "copy it again"),
        (["watch", "text.mp4"], "a copy of it as MP4"),
        (["watch", "tiny.mp4"], "give one from 64 a side"),
        (["watch", "still.mp4"], "`treeferee score` for a photo"),
        (["watch", "a.mp4", "--out", "nowhere/b.mp4"], "make its folder"),
        (["watch", "a.mp4", "--out", "full.mkv"], "make room"),
        (["record", "b.mkv", "--source", "ubs"], "give pi, usb"),
    ],
)
def test_a_file_s_error_gives_the_next_step(treeferee, tmp_path, pictures, arguments, next_step):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "text.mp4").write_text("words")
    (tmp_path / "full.mkv").symlink_to("/dev/full")
    for name, count, width in (("a", 3, 320), ("tiny", 3, 32), ("still", 1, 320)):
        film(tmp_path / f"{name}.mp4", pictures[:count], width=width)
    run = treeferee(*arguments)
    assert (run.status, run.err.count("\n"), next_step in run.err) == (2, 1, True), run.err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"x" * 9999, "not a video"),
        (b"ffconcat version 1.0\nfile a.mp4\n", "not a video"),
    ],
)
def test_what_is_no_video_is_refused(tmp_path, pictures, content, cause):
    film(tmp_path / "a.mp4", pictures[:9])
    (tmp_path / "b.mp4").write_bytes(content)
    with pytest.raises(SourceError, match=cause):
        VideoFile(tmp_path / "b.mp4")


def test_a_recording_keeps_what_changes_and_spends_little_on_noise(tmp_path):
    rng, writer = np.random.default_rng(0), VideoWriter(tmp_path / "a.mkv", live=True)
    table = np.full((1296, 2304, 3), (60, 110, 70), np.int16)
    noises = [rng.integers(-9, 10, table.shape, np.int16) for _ in range(3)]
    for step in range(20):
        if step == 10:
            table[500:640, 2200:] = (60, 135, 70)  # a faint card, green on green
        writer.write(step / 10, (table + noises[step % 3]).astype(np.uint8))
    writer.close()
    pictures = [frame.picture() for frame in VideoFile(tmp_path / "a.mkv")]
    assert (len(pictures), pictures[0].shape) == (20, table.shape)
    greens = [pictures[step][505:635, 2205:, 1].mean() for step in (9, 10, 19)]
    assert greens == pytest.approx([110, 135, 135], abs=4)
    with av.open(tmp_path / "a.mkv") as file:
        first, *later = (packet.size for packet in file.demux())
    assert sum(later) < first


def test_a_phone_that_is_turned_as_it_films_is_not_squashed(tmp_path, pictures):
    film(tmp_path / "wide.h264", pictures[:5], width=640)
    film(tmp_path / "tall.h264", pictures[:5], width=640, turn=90)
    parts = (tmp_path / name for name in ("wide.h264", "tall.h264"))
    (tmp_path / "both.h264").write_bytes(b"".join(part.read_bytes() for part in parts))
    shapes = [frame.picture().shape[:2] for frame in VideoFile(tmp_path / "both.h264", 10)]
    assert shapes == [(360, 640)] * 5 + [(640, 360)] * 5
