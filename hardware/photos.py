"""Reads and writes photo files."""

import warnings
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pi_heif
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from treeferee.hardware.errors import SourceError

MAX_PIXELS = 110_000_000  # a 108-megapixel phone fits, and so does the Pi's memory
MIN_SIDE_PX = 16
_FORMATS = ("JPEG", "PNG", "HEIF", "WEBP", "TIFF", "BMP", "GIF")
_BEHIND_ALPHA = (114, 114, 114)


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey, not scale it
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(
            Image.new("RGBA", image.size, _BEHIND_ALPHA), image.convert("RGBA")
        )
    return image if image.mode == "RGB" else image.convert("RGB")


def read_photo(path: Path) -> NDArray[Any]:
    """A photo as displayed, in BGR. Its format comes from its content, not its name."""
    pi_heif.register_heif_opener()
    try:
        # Pillow warns of odd metadata, which is no concern of someone scoring a game.
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            ImageOps.exif_transpose(image, in_place=True)
            picture = cv2.cvtColor(np.asarray(_as_rgb(image)), cv2.COLOR_RGB2BGR)
    except Image.DecompressionBombError:
        raise SourceError(
            f"the picture has over {MAX_PIXELS // 10**6} megapixels", "save it smaller", where=path
        ) from None
    except UnidentifiedImageError:
        cause = "not a JPEG, PNG, HEIC, WebP, TIFF, BMP or GIF picture, or a damaged one"
        raise SourceError(
            cause if path.stat().st_size else "the file is empty", where=path
        ) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        if system_said := getattr(error, "strerror", None):
            raise SourceError(system_said, where=path) from None
        raise SourceError("the picture is damaged or cut short", where=path, detail=error) from None
    if min(picture.shape[:2]) < MIN_SIDE_PX:
        height, width = picture.shape[:2]
        raise SourceError(f"the picture is only {width} by {height} pixels", where=path)
    return picture


def as_jpeg(picture: NDArray[Any], quality: int = 80) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def write_photo(path: Path, picture: NDArray[Any]) -> None:
    """Save a BGR picture in the format that the name ends in."""
    if path.suffix.lower() not in (".jpg", ".jpeg", ".png", ".webp"):
        raise SourceError(f"{path}: end the picture's name in .jpg, .png or .webp")
    try:
        path.write_bytes(cv2.imencode(path.suffix.lower(), picture)[1].tobytes())
    except OSError as error:
        raise SourceError(f"{path}: cannot be written: {error.strerror}") from None
