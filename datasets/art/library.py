"""Other people's openly licensed pictures, and the decks and props that are made from them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, PngImagePlugin

from treeferee.datasets.art import backs, baobab, lettering, motifs, paint
from treeferee.datasets.art.decks import FACES, WIDTH, DeckArt
from treeferee.datasets.art.paint import Array, Rng
from treeferee.datasets.art.props import Prop

_DRAWING_PX = 128
_LARGEST_PIXELS = 1_000_000  # of a drawing: larger ones only take long to read
_SOLID = 0.8  # of its box: a drawing that fills more, such as a flag, could be a card itself


def _read(file: Path) -> Array:
    """BGRA, trimmed to what is drawn."""
    with Image.open(file) as image:
        drawing = image.convert("RGBA")
    drawing = drawing.crop(drawing.getbbox())
    drawing.thumbnail((2 * _DRAWING_PX, 2 * _DRAWING_PX))
    return cv2.cvtColor(np.array(drawing), cv2.COLOR_RGBA2BGRA)


def _is_small(file: Path) -> bool:
    with PngImagePlugin.PngImageFile(file) as image:  # `Image.open` objects to the largest
        return image.width * image.height < _LARGEST_PIXELS


@dataclass(frozen=True)
class Library:
    """Any part of it may be empty."""

    photos: Sequence[Array] = ()  # with no cards in them
    drawings: Sequence[Sequence[Path]] = ()  # PNG clip art, by subject
    faces: Sequence[Sequence[Array]] = ()  # of playing cards, in BGR, by deck

    @classmethod
    def of(cls, photos: Sequence[Array], clip_art: Path | None) -> "Library":
        """The folders in `clip_art` are its subjects. Those in a folder `cards` are decks."""
        subjects, decks = defaultdict(list), defaultdict(list)
        for file in sorted(clip_art.rglob("*.png")) if clip_art else ():
            *folders, name = file.relative_to(clip_art or "").parts
            if folders[-2:-1] == ["cards"]:
                decks[folders[-1]].append(_read(file)[..., :3])
            elif "card" not in "".join([*folders, name]) and file.is_file() and _is_small(file):
                subjects["".join(folders[:1])].append(file)
        return cls(photos, [*subjects.values()], [*decks.values()])

    def drawing(self, rng: Rng) -> Array:
        """A BGRA figure that is not shaped like a card."""
        if self.drawings:
            files = paint.pick(rng, self.drawings, [len(one) ** 0.5 for one in self.drawings])
            drawing = _read(paint.pick(rng, files))
            if min(drawing.shape[:2]) > 16 and 0.1 < drawing[..., 3].mean() / 255 < _SOLID:
                return drawing
        canvas = paint.blank(_DRAWING_PX, _DRAWING_PX, paint.vivid(rng))
        motifs.doodle(rng, canvas, (64, 64), 50)
        return paint.cut_out(canvas, motifs.lump(rng, 0.4) * 60 + 64)

    def backdrop(self, rng: Rng, width: int, height: int) -> Array:
        if not self.photos or rng.random() < 0.5:
            return motifs.illustration(rng, width, height)
        photo = paint.pick(rng, self.photos)
        side = int(min(photo.shape[:2]) * rng.uniform(0.15, 1))
        top, left = (int(rng.integers(length - side + 1)) for length in photo.shape[:2])
        part = photo[top : top + side, left : left + side, rng.permutation(3)]
        return cv2.resize(part, (width, height), interpolation=cv2.INTER_AREA)


def _print_on(rng: Rng, picture: Array, drawing: Array, share: float) -> None:
    """Near the middle, and `share` of the picture's width across."""
    height, width = picture.shape[:2]
    scale = share * width / max(drawing.shape[:2])
    size = [max(2, round(side * scale)) for side in drawing.shape[1::-1]]
    small = cv2.resize(drawing, size, interpolation=cv2.INTER_AREA)
    x, y = rng.normal(0.5, 0.05, 2) * (width, height)
    paint.stamp(picture, small[..., 3], (x, y), np.ascontiguousarray(small[..., :3]))


def _cut_to_shape(rng: Rng, faces: list[Array], *, disc: bool = False) -> DeckArt:
    height, radius = len(faces[0]), (WIDTH - 1) / 2
    outline = paint.box(0, 0, WIDTH - 1, height - 1, rng.uniform(2, 10))
    outline = paint.oval((radius, radius), radius, radius) if disc else outline
    back = backs.any_back(rng, WIDTH, height, disc=disc)
    return DeckArt([paint.cut_out(face, outline) for face in (*faces, back)], round=disc)


def playing_deck(rng: Rng, library: Library) -> DeckArt:
    faces, height = paint.pick(rng, library.faces), round(WIDTH * rng.uniform(1.35, 1.6))
    chosen = [faces[index] for index in rng.permutation(len(faces))[:FACES]]
    return _cut_to_shape(
        rng, [cv2.resize(face, (WIDTH, height), interpolation=cv2.INTER_AREA) for face in chosen]
    )


def pictured_deck(rng: Rng, library: Library) -> DeckArt:
    """A figure on paper or on a painting, with or without a border, as in most modern games."""
    disc = rng.random() < 0.12
    height = WIDTH if disc or rng.random() < 0.15 else round(WIDTH * rng.uniform(1.35, 1.8))
    border = paint.pick(rng, (paint.paper(rng), paint.ink(rng), paint.any_colour(rng)), (3, 1, 1))
    edge, is_painted = 0 if disc else paint.pick(rng, (0, 0, 3, 5, 8)), rng.random() < 0.7
    gain, is_titled = paint.pick(rng, (1, rng.uniform(0.2, 0.7)), (3, 1)), rng.random() < 0.5
    faces = []
    for _ in range(FACES):
        face = paint.blank(WIDTH, height, border)
        art = face[edge : height - edge, edge : WIDTH - edge].copy()
        art = library.backdrop(rng, *art.shape[1::-1]) if is_painted else art
        _print_on(rng, art, library.drawing(rng), rng.uniform(0.55, 1.3))
        face[edge : height - edge, edge : WIDTH - edge] = art * gain
        if is_titled:
            lettering.write(rng, face, (WIDTH / 2, height * 0.88), 70, 10, paint.any_colour(rng))
        faces.append(face)
    return _cut_to_shape(rng, faces, disc=disc)


def animal_deck(rng: Rng, library: Library) -> DeckArt:
    """Cards for a crown, which differ only in the figure among their leaves."""
    square = rng.random() < 0.2
    deck = baobab.game_deck(rng, baobab.Layout.random(rng, square=square), plain=rng.random() < 0.3)
    faces = [deck["foliage"]]
    for _ in range(FACES - 1):
        picture = deck["foliage"][..., :3].copy()
        _print_on(rng, picture, library.drawing(rng), rng.uniform(0.4, 0.75))
        faces.append(np.dstack([picture, deck["foliage"][..., 3]]))
    return DeckArt([*faces, deck["back"]], not square, leafy=True)


def print_animals(rng: Rng, deck: dict[str, Array], library: Library) -> None:
    """Put a drawing on each card of a Baobab deck that has a figure, in place."""
    for label in (label for label in deck if label not in ("foliage", "bees", "back")):
        picture = deck[label][..., :3].copy()
        top = len(picture) * 3 // 4  # the ground stays as it is
        picture[:top] = deck["foliage"][:top, :, :3]
        _print_on(rng, picture, library.drawing(rng), rng.uniform(0.35, 0.65))
        deck[label][..., :3] = picture


def figurine(rng: Rng, library: Library) -> Prop:
    return Prop(library.drawing(rng), paint.log_uniform(rng, 0.6, 3.5), rng.uniform(0, 0.2))
