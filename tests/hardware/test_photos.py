import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from PIL import Image

from treeferee.hardware import photos
from treeferee.hardware.errors import SourceError

RGB = np.zeros((32, 48, 3), np.uint8)
RGB[:16, :24] = (200, 60, 30)
STORED_AS = {
    1: lambda a: a,
    2: np.fliplr,
    3: lambda a: np.rot90(a, 2),
    4: np.flipud,
    5: lambda a: a.transpose(1, 0, 2),
    6: np.rot90,
    7: lambda a: np.rot90(a, 2).transpose(1, 0, 2),
    8: lambda a: np.rot90(a, -1),
}


def looks_right(file):
    return np.abs(photos.read_photo(file)[..., ::-1].astype(int) - RGB).mean() < 4


@pytest.mark.parametrize("orientation", STORED_AS)
def test_a_photo_is_read_as_displayed(tmp_path, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(STORED_AS[orientation](RGB)).save(tmp_path / "a.jpg", exif=exif, quality=95)
    assert looks_right(tmp_path / "a.jpg")


@pytest.mark.parametrize(
    ("kind", "mode"),
    [("PNG", "RGBA"), ("PNG", "P"), ("JPEG", "CMYK"), ("WEBP", "RGB"), ("TIFF", "RGB")],
)
def test_the_format_comes_from_the_content(tmp_path, kind, mode):
    file = tmp_path / "caf\u00e9 table.JPG"
    Image.fromarray(RGB).convert(mode, palette=Image.Palette.ADAPTIVE).save(file, kind)
    assert looks_right(file)


@pytest.mark.parametrize("kind", ["PNG", "WEBP"])
def test_what_is_transparent_is_grey(tmp_path, kind):
    Image.new("RGBA", (20, 20), (255, 0, 0, 0)).save(tmp_path / "a", kind)
    assert (photos.read_photo(tmp_path / "a") == 114).all()


def test_an_iphone_s_heic_is_read_upright(fixtures):
    assert looks_right(fixtures / "on-its-side.heic")


def test_sixteen_bit_colour_is_scaled(tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), RGB[..., ::-1].astype(np.uint16) * 257)
    assert looks_right(tmp_path / "a.png")


def test_sixteen_bit_grey_is_scaled(tmp_path):
    Image.fromarray(np.full((20, 20), 0x8000, np.uint16)).save(tmp_path / "a.png")
    assert (photos.read_photo(tmp_path / "a.png") == 128).all()


def test_a_huge_picture_is_refused_before_it_is_decoded(tmp_path):
    Image.new("1", (11_000, 11_000)).save(tmp_path / "a.png")
    with pytest.raises(SourceError, match="110 megapixels"):
        photos.read_photo(tmp_path / "a.png")


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_a_large_photo_is_reduced_and_stays_upright(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(photos, "WHOLE_PIXELS", 40_000)
    exif, large = Image.Exif(), RGB.repeat(10, 0).repeat(10, 1)
    exif[0x0112] = 6
    Image.fromarray(np.rot90(large)).save(tmp_path / "a", kind, exif=exif)
    picture, reduction = photos.read_reduced(tmp_path / "a")
    assert reduction == 2
    assert np.abs(picture[..., ::-1].astype(int) - large[::2, ::2]).mean() < 4


def test_detect_gives_the_pixels_of_the_file_though_it_was_reduced(treeferee, table, monkeypatch):
    def centres():
        return np.array([c["center"] for c in treeferee("detect", "a.png", "--json").json["cards"]])

    picture = cv2.resize(table[0].picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    cv2.imwrite("a.png", picture)
    small = centres()
    cv2.imwrite("a.png", picture.repeat(2, 0).repeat(2, 1))
    pixels = picture.size // 3
    monkeypatch.setattr(photos, "WHOLE_PIXELS", pixels)
    assert len(small) > 10
    assert centres() == pytest.approx(2 * small + 0.5, abs=0.2)


def test_photos_are_read_one_at_a_time_and_want_of_memory_is_named(tmp_path, monkeypatch):
    Image.fromarray(RGB).save(tmp_path / "a.png")
    reading, most = [], []

    def run_out(image, path):
        reading.append(path)
        time.sleep(0.05)
        most.append(len(reading))
        reading.pop()
        raise MemoryError

    monkeypatch.setattr(photos, "_converted", run_out)
    with ThreadPoolExecutor() as pool:
        tries = [pool.submit(photos.read_photo, tmp_path / "a.png") for _ in range(2)]
    assert most == [1, 1]
    assert all("not enough memory" in one.exception().cause for one in tries)


PEAK = """
import pathlib, sys
from treeferee.hardware.photos import read_photo
read_photo(pathlib.Path(sys.argv[1]))
print(pathlib.Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the peak is read from /proc")
@pytest.mark.parametrize(("name", "mode"), [("a.jpg", "RGB"), ("a.png", "RGBA")])
def test_the_largest_photo_is_read_in_under_600_mb(tmp_path, name, mode):
    Image.new(mode, (12_000, 9_150), "teal").save(tmp_path / name, compress_level=1)
    peak_kib = subprocess.check_output([sys.executable, "-c", PEAK, tmp_path / name])
    assert int(peak_kib) * 1024 < 600e6
