"""Reads and writes photo files."""

import math
import sys
import threading
import warnings
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pi_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from treeferee.hardware.errors import SourceError, next_step

MAX_PIXELS = 110_000_000  # a 108-megapixel phone fits
WHOLE_PIXELS = 25_000_000  # a larger photo is reduced to no more than this, to fit a Pi's memory
MIN_SIDE_PX = 16
_BAND_ROWS = 96  # are converted at a time, so that no second copy of the whole is made
_NO_PICTURE = "not a JPEG, PNG, HEIC, WebP, TIFF, BMP or GIF picture, or a damaged one"
_COPY_AGAIN = "copy it again from where it was taken, or take another photo"
_FORMATS = ("JPEG", "PNG", "HEIF", "WEBP", "TIFF", "BMP", "GIF")
_BEHIND_ALPHA = (114, 114, 114)
_ONE_AT_A_TIME = threading.Lock()

Pixels = NDArray[Any]
Bands = Callable[[int, int], Image.Image]
"""Gives a decoded picture's rows, from the first number up to the second."""


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey, not scale it
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        rgba, image = image.convert("RGBA"), Image.new("RGB", image.size, _BEHIND_ALPHA)
        image.paste(rgba, mask=rgba)
    return image if image.mode == "RGB" else image.convert("RGB")


def _decoded(image: Image.Image, path: Path) -> tuple[Bands, tuple[int, int]]:
    """The bands and the size. Pillow would hold HEIC twice over, and WebP four times."""
    if image.format == "HEIF":
        heif = pi_heif.open_heif(path)  # an array of it is valid only as long as it lives
        height, width = np.asarray(heif).shape[:2]
        return lambda top, end: Image.fromarray(np.asarray(heif)[top:end]), (width, height)
    is_still_webp = image.format == "WEBP" and not getattr(image, "is_animated", False)
    if is_still_webp and sys.platform == "linux":  # where memory may be a Pi's
        room = np.empty((image.height, image.width, len(image.getbands())), np.uint8)
        with path.open("rb") as file:  # OpenCV crashes on a name that is not UTF-8
            bgr = cv2.imread(f"/dev/fd/{file.fileno()}", room, cv2.IMREAD_UNCHANGED)
        if bgr is None:
            raise ValueError("its WebP data cannot be decoded")
        order = [2, 1, 0, 3][: bgr.shape[2]]
        return lambda top, end: Image.fromarray(bgr[top:end, :, order]), image.size
    image.load()
    return lambda top, end: image.crop((0, top, image.width, end)), image.size


def _upright_and_stored(width: int, height: int, orientation: object) -> tuple[Pixels, Pixels]:
    """An empty picture as displayed, and a view of it that lies as the file's rows do."""
    sideways = orientation in (5, 6, 7, 8)
    upright = np.empty((width, height, 3) if sideways else (height, width, 3), np.uint8)
    stored = upright.transpose(1, 0, 2) if sideways else upright
    down = -1 if orientation in (3, 4, 6, 7) else 1
    across = -1 if orientation in (2, 3, 7, 8) else 1
    return upright, stored[::down, ::across]


def _reduction(width: int, height: int) -> int:
    return math.ceil(math.sqrt(width * height / WHOLE_PIXELS))


def _converted(image: Image.Image, path: Path) -> tuple[Pixels, int]:
    whole_side = max(image.size)
    if (step := _reduction(*image.size)) > 1:  # a JPEG can be decoded at a half or a quarter
        image.draft(None, (image.width // (step + step % 2), image.height // (step + step % 2)))
    bands, (width, height) = _decoded(image, path)
    step = _reduction(width, height)
    upright, stored = _upright_and_stored(
        math.ceil(width / step),
        math.ceil(height / step),
        image.getexif().get(ExifTags.Base.Orientation),
    )
    for top in range(0, len(stored), _BAND_ROWS):
        band = _as_rgb(bands(top * step, min((top + _BAND_ROWS) * step, height))).reduce(step)
        stored[top : top + _BAND_ROWS] = cv2.cvtColor(np.asarray(band), cv2.COLOR_RGB2BGR)
    return upright, round(whole_side / max(stored.shape[:2]))


def read_reduced(path: Path) -> tuple[Pixels, int]:
    """As `read_photo`, with how many of the file's pixels lie along the side of one."""
    pi_heif.register_heif_opener()
    try:
        # Pillow warns of odd metadata, which is no concern of someone scoring a game.
        with (
            _ONE_AT_A_TIME,
            warnings.catch_warnings(action="ignore"),
            closing(Image.open(path, formats=_FORMATS)) as image,
        ):
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            picture, reduction = _converted(image, path)
    except (MemoryError, cv2.error):
        raise SourceError(
            "there is not enough memory for this picture", "save it smaller", where=path
        ) from None
    except Image.DecompressionBombError:
        raise SourceError(
            "the picture has over 110 megapixels", "save it smaller", where=path
        ) from None
    except UnidentifiedImageError:
        if not path.stat().st_size:
            raise SourceError("the file is empty", _COPY_AGAIN, where=path) from None
        raise SourceError(
            _NO_PICTURE, "save it as a JPEG, or take another photo", where=path
        ) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        if isinstance(error, OSError) and error.strerror:
            raise SourceError(error.strerror, terminal=next_step(error), where=path) from None
        raise SourceError(
            "the picture is damaged or cut short", _COPY_AGAIN, where=path, detail=error
        ) from None
    if min(picture.shape[:2]) < MIN_SIDE_PX:
        height, width = picture.shape[:2]
        raise SourceError(
            f"the picture is only {width} by {height} pixels",
            "use the photo at its full size",
            where=path,
        )
    return picture, reduction


def read_photo(path: Path) -> Pixels:
    """A photo as displayed, in BGR. Its format comes from its content, not its name."""
    return read_reduced(path)[0]


def as_jpeg(picture: Pixels, quality: int = 80) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def write_photo(path: Path, picture: Pixels) -> None:
    """Save a BGR picture in the format that the name ends in."""
    if path.suffix.lower() not in (".jpg", ".jpeg", ".png", ".webp"):
        raise SourceError(f"{path}: end the picture's name in .jpg, .png or .webp")
    try:
        path.write_bytes(cv2.imencode(path.suffix.lower(), picture)[1].tobytes())
    except OSError as error:
        raise SourceError(
            f"cannot be written: {error.strerror}",
            terminal=next_step(error, is_writing=True),
            where=path,
        ) from None
