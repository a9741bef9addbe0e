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
