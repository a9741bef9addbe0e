"""What cards lie on: wood, cloth, carpet, stone, tiles, print and mess."""

from collections.abc import Sequence

import cv2
import numpy as np

from treeferee.datasets.art import lettering, motifs, paint
from treeferee.datasets.art.paint import Array, Colour, Rng

SIZE = 384


def _household(rng: Rng) -> Colour:
    beige = paint.hsv(rng.uniform(0.05, 0.14), rng.uniform(0.05, 0.5), rng.uniform(0.3, 0.9))
    return paint.pick(rng, (beige, paint.any_colour(rng), paint.ink(rng)), (3, 3, 1))


def wood(rng: Rng, size: int = SIZE) -> Array:
    colour = paint.hsv(rng.uniform(0.03, 0.12), rng.uniform(0.25, 0.8), rng.uniform(0.15, 0.92))
    figure = paint.noise(rng, size, size, 1.5, 5) * rng.uniform(1, 9)
    rings = np.sin(figure + np.arange(size, dtype=np.float32)[:, None] * rng.uniform(0.1, 0.9))
    gain = 1 + rings**3 * rng.uniform(0, 0.18) + 0.06 * paint.noise(rng, size, size, 2, 14)
    gain += paint.noise(rng, size, size, rng.uniform(4, 30), size / 2) * rng.uniform(0.02, 0.14)
    if rng.random() < 0.4:
        plank, seam = int(rng.integers(22, 130)), rng.uniform(0.15, 0.95)
        for top in range(0, size, plank):
            joint = int(rng.integers(size))
            gain[top : top + plank, :joint] *= rng.uniform(0.85, 1.15)
            gain[top : top + plank, joint] *= seam
            gain[top : top + int(rng.integers(1, 7))] *= seam
    return paint.lit(paint.blank(size, size, colour), gain)


def _plain(rng: Rng) -> Array:
    pale = paint.shade(paint.paper(rng), rng.uniform(0.8, 1))
    colour = paint.pick(rng, (pale, _household(rng)), (3, 2))
    gain = 1 + paint.clouds(rng, SIZE, SIZE, 2, 0.6) * rng.uniform(0, 0.035)
    return paint.lit(paint.blank(SIZE, SIZE, colour), gain)


def _carpet(rng: Rng) -> Array:
    tufts = paint.noise(rng, SIZE, SIZE, paint.log_uniform(rng, 50, 350)) * rng.uniform(0.06, 0.35)
    gain = 1 + tufts + 0.05 * paint.clouds(rng, SIZE, SIZE)
    return paint.lit(paint.blank(SIZE, SIZE, _household(rng)), gain)


def creased(rng: Rng, picture: Array) -> Array:
    """Shade a picture as if it were cloth with folds."""
    height, width = picture.shape[:2]
    cells = rng.uniform(1, 7, 2)
    ridges = np.abs(
        paint.noise(rng, width, height, *cells) + 0.2 * paint.clouds(rng, width, height, 5)
    )
    slope = cv2.Sobel(cv2.blur(ridges, (3, 3)), cv2.CV_32F, 1, 0)
    return paint.lit(picture, 1 + slope / (slope.std() + 1e-6) * rng.uniform(0.02, 0.16))


def _cloth(rng: Rng) -> Array:
    return creased(rng, paint.pick(rng, (_plain, _plain, _carpet))(rng))


def _patterned(rng: Rng) -> Array:
    ground, figure = paint.pick(rng, (paint.paper(rng), _household(rng))), paint.any_colour(rng)
    picture, pitch = paint.blank(SIZE, SIZE, ground), paint.log_uniform(rng, 5, 110)
    kind = paint.pick(rng, (0, 1, 1, 2))
    if kind == 0:
        stripes = (np.arange(SIZE) % pitch < pitch * rng.uniform(0.1, 0.5)).astype(np.float32)
        paint.blend(picture, figure, (stripes[:, None] + stripes * rng.integers(2)) / 2)
    elif kind == 1:
        pitch = rng.uniform(22, 90)
        shape = paint.pick(rng, (paint.oval((0, 0), 1, 1), motifs.symbol(rng)))
        second = paint.pick(rng, (figure, paint.any_colour(rng), ground))
        for row, y in enumerate(np.arange(0, SIZE, pitch)):
            for x in np.arange(row % 2 * pitch / 2, SIZE, pitch):
                radius = pitch * rng.uniform(0.15, 0.32)
                paint.fill(picture, shape * radius + (x, y), figure)
                paint.fill(picture, shape * radius / 2 + (x, y), second)
    else:
        picture = motifs.ornament(rng, SIZE, SIZE, ground, figure)
    return creased(rng, motifs.warped(rng, picture, 2, 4))


def _checked(rng: Rng) -> Array:
    """Gingham or tartan, at times with a small motif."""
    picture = paint.blank(SIZE, SIZE, paint.pick(rng, (paint.paper(rng), _household(rng)), (3, 1)))
    pitch = paint.log_uniform(rng, 5, 50)
    for repeat in (1, 3)[: paint.pick(rng, (1, 1, 2))]:
        phase = np.abs(np.arange(SIZE, dtype=np.float32) / (pitch * repeat) % 1 - 0.5)
        bands = ((rng.uniform(0.12, 0.27) - phase) * pitch * repeat + 0.5).clip(0, 1)
        colour = paint.pick(rng, (paint.ink(rng), paint.shade(paint.vivid(rng), 0.7)))
        paint.blend(picture, colour, (bands[:, None] + bands) * rng.uniform(0.35, 0.55))
    if rng.random() < 0.3:
        motif, colour = motifs.symbol(rng) * rng.uniform(3, 7), paint.vivid(rng)
        for spot in rng.uniform(0, SIZE, (50, 2)):
            paint.fill(picture, motif + spot, colour)
    return creased(rng, motifs.warped(rng, picture, rng.uniform(0.5, 3), 4))


def _woven(rng: Rng) -> Array:
    """A mat or wicker: rows of bright stitches with dark gaps."""
    y, x = np.mgrid[:SIZE, :SIZE].astype(np.float32) / paint.log_uniform(rng, 3, 16)
    x = x / rng.uniform(1, 2.5) + np.floor(y) / 2
    stitches = np.abs(np.sin(np.pi * x) * np.sin(np.pi * y)) ** rng.uniform(0.5, 2)
    gain = 1.25 - rng.uniform(0.4, 1.15) * (1 - stitches)
    return paint.lit(paint.blank(SIZE, SIZE, _household(rng)), gain)


def _felt(rng: Rng) -> Array:
    colour = paint.hsv(paint.pick(rng, (0, 0.35, 0.45, rng.random())), rng.uniform(0.6, 1), 0.8)
    return creased(rng, paint.blank(SIZE, SIZE, paint.shade(colour, rng.uniform(0.35, 1))))


def _stone(rng: Rng) -> Array:
    colour = paint.pick(rng, (_household(rng), paint.shade(paint.paper(rng), 0.85)))
    gain = 1 + paint.clouds(rng, SIZE, SIZE, 6, 0.8) * rng.uniform(0.02, 0.1)
    gain -= np.exp(-np.abs(paint.clouds(rng, SIZE, SIZE, 2)) * 14) * rng.uniform(0, 0.3)
    picture = paint.lit(paint.blank(SIZE, SIZE, colour), gain)
    if rng.random() < 0.6:
        pitch, grout = (
            paint.pick(rng, (48, 64, 96, 128, 192)),
            paint.shade(colour, rng.uniform(0.4, 1.4)),
        )
        width = rng.uniform(1, 9)
        for at in range(0, SIZE + 1, pitch):
            paint.stroke(picture, [(at, 0), (at, SIZE)], grout, width)
            paint.stroke(picture, [(0, at), (SIZE, at)], grout, width)
    return picture


def poster(rng: Rng, width: int = SIZE, height: int = SIZE) -> Array:
    """Loud print, as on a box or a magazine."""
    picture = motifs.illustration(rng, width, height)
    if rng.random() < 0.5:
        palette = [paint.paper(rng), paint.vivid(rng), paint.any_colour(rng)]
        picture = motifs.collage(rng, width, height, palette, int(rng.integers(0, 8)))
    for _ in range(rng.integers(3, 11)):
        x, y = rng.uniform(0.15, 0.85) * width, rng.random() * height
        colour = paint.pick(rng, (paint.WHITE, paint.ink(rng), paint.vivid(rng)))
        tall = rng.uniform(0.03, 0.15) * height
        if rng.random() < 0.25:
            paint.fill(picture, paint.box(0, y - tall, width, y + tall), paint.any_colour(rng))
        if rng.random() < 0.35:
            motifs.doodle(rng, picture, (x, y), tall * 1.6)
        else:
            lettering.write(rng, picture, (x, y), tall * rng.uniform(2.5, 9), tall, colour)
    return picture


def _page(rng: Rng) -> Array:
    """White paper with headings and small print, on which white cards barely show."""
    picture, dark = paint.blank(SIZE, SIZE, paint.shade(paint.paper(rng), 0.97)), paint.ink(rng)
    for _ in range(rng.integers(1, 7)):
        (x, y), tall = rng.uniform(0, SIZE, 2), paint.log_uniform(rng, 7, 30)
        if rng.random() < 0.2:
            lettering.paragraph(rng, picture, paint.box(x, y, x + 110, y + 90), 8, dark)
            continue
        for line in range(rng.integers(1, 4)):
            lettering.write(
                rng, picture, (x, y + 1.5 * tall * line), tall * rng.uniform(3, 7), tall, dark
            )
    return picture


def lettered(rng: Rng, picture: Array, card_px: float) -> None:
    """Print a playing mat's words and lines on a table, in letters as large as cards."""
    height, width = picture.shape[:2]
    colour = paint.pick(rng, (paint.WHITE, paint.any_colour(rng), paint.ink(rng)), (2, 2, 1))
    mask: Array = np.zeros((height, width, 3), np.uint8)
    for x, y in rng.uniform(0, (width, height), (rng.integers(1, 6), 2)):
        tall = card_px * paint.log_uniform(rng, 0.25, 1.5)
        lettering.write(rng, mask, (x, y), tall * rng.uniform(0.8, 6), tall, paint.WHITE)
    if (weight := int(rng.integers(0, 4) * card_px / 40)) > 1:
        mask = cv2.dilate(mask, np.ones((weight, weight)))
    for x, y in rng.uniform(0, (width, height), (rng.integers(0, 3), 2)):
        across, down = rng.uniform(0.6, 3, 2) * card_px
        frame = paint.box(x - across, y - down, x + across, y + down, card_px / 4)
        paint.stroke(mask, frame, paint.WHITE, rng.uniform(1, 4), closed=True)
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), 360 * rng.integers(2) * rng.random(), 1)
    paint.blend(picture, colour, cv2.warpAffine(mask[..., 0], turn, (width, height)) / 255)


def _mess(rng: Rng) -> Array:
    picture = paint.pick(rng, (wood, _carpet, _cloth))(rng)
    for _ in range(rng.integers(1, 5)):
        mask = np.zeros((SIZE, SIZE), np.uint8)
        shape = paint.pick(rng, (motifs.lump(rng), paint.box(-2, -0.8, 2, 0.8)))
        outline = paint.turned(shape * rng.uniform(70, 200, 2), rng.uniform(0, 7))
        paint.fill(mask, outline + rng.uniform(0, SIZE, 2), paint.WHITE)
        alpha = mask / np.float32(255)
        picture = paint.lit(picture, 1 - 0.7 * cv2.blur(alpha, (21, 21)))
        layer = paint.pick(rng, (wood, _cloth, _cloth, _carpet, poster))(rng)
        paint.blend(picture, layer, alpha)
    return picture


def _photographed(rng: Rng, photo: Array) -> Array:
    side = int(min(photo.shape[:2]) * (rng.uniform(0.3, 1) if len(photo) > SIZE else 1))
    top, left = (int(rng.integers(length - side + 1)) for length in photo.shape[:2])
    part = photo[top : top + side, left : left + side]
    if side < SIZE // 2:
        part = cv2.copyMakeBorder(part, 0, side, 0, side, cv2.BORDER_REFLECT)
    part = cv2.resize(part, (SIZE, SIZE), interpolation=cv2.INTER_AREA)
    return paint.to_bytes(part * rng.uniform(0.7, 1.4))


def any_surface(rng: Rng, photos: Sequence[Array] = ()) -> Array:
    """A square BGR texture; a quarter come from `photos`, if there are any."""
    if photos and rng.random() < 0.25:
        return _photographed(rng, paint.pick(rng, photos))
    kinds = (wood, _plain, _carpet, _cloth, _patterned, _stone, poster, _page, _mess)
    weights = (4.5, 2.5, 1.2, 1.2, 2, 1.5, 2.5, 1.5, 3, 2.5, 1.3, 1.3)
    return paint.pick(rng, (*kinds, _checked, _woven, _felt), weights)(rng)
