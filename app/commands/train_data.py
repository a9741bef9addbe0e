"""Checks what `treeferee train` is to learn from, and says how well it has learned."""

import math
from pathlib import Path

from treeferee import decks
from treeferee.errors import InputError
from treeferee.typed.tables import PHOTO_SUFFIXES
from treeferee.vision.decks.deck import Deck


def trainable(name: str) -> Deck:
    if len((deck := decks.load(name)).labels) < 2:
        raise InputError("a deck needs two labels or more to train on")
    if deck.game == "arboretum":
        raise InputError(
            "an Arboretum card's value is too small for the YOLO to see, so training would not help"
        )
    return deck


def pictures_in(folder: Path) -> list[Path]:
    files = sorted(file for file in folder.iterdir() if file.suffix.lower() in PHOTO_SUFFIXES)
    if not files:
        raise InputError(f"{folder}: no pictures in this folder", "give one with JPEG or PNG files")
    return files


def data_set(folder: Path, *, is_rotated: bool, split: str = "train") -> list[Path]:
    """The pictures of a part of a data set. With upright boxes, those that have any."""
    from treeferee.datasets.scene_files import ROTATED, UPRIGHT, read_kinds, read_labels

    if not (folder / "images" / split).is_dir():
        maker = (
            "`treeferee history dataset` makes one" if is_rotated else "give a data set of boxes"
        )
        raise InputError(f"{folder} has no images/{split}; {maker}")
    files, labelled = pictures_in(folder / "images" / split), []
    try:
        known = read_kinds(folder).keys() if is_rotated else None
    except ValueError as error:
        raise InputError(f"{folder / 'data.yaml'}: {error}", "correct that") from None
    for file in files:
        try:
            classes = set(read_labels(file, ROTATED if is_rotated else UPRIGHT)[:, 0].tolist())
            if known is not None and not classes <= known:
                raise ValueError
        except ValueError:
            form = " of data.yaml and four corners" if is_rotated else ", a middle and a size"
            raise InputError(
                f"the labels of {file} are not rows of a class{form}",
                "write them in UTF-8, as shares of the picture with spaces between",
            ) from None
        labelled += [file] if classes else []
    if not labelled:
        raise InputError(f"{folder}: no picture has a label in labels/{split}")
    return files if is_rotated else labelled


def _say_precision(before: float, after: float, pictures: int) -> None:
    print(f"mAP50 on {pictures} validation pictures: {before:.3f} before, {after:.3f} after.")


def validate_detector(data: Path, files: list[Path], weights: Path) -> None:
    from treeferee.datasets.scene_files import read_kinds
    from treeferee.models import runtime, validation

    kinds, both = read_kinds(data), (runtime.networks().folder, weights)
    before, after = (validation.of_detector(folder, files, kinds) for folder in both)
    _say_precision(before, after, len(files))


def validate_deck(deck: Deck, folder: Path, effort: float) -> None:
    """Before is the detector with the deck's types, as `deck model` writes it."""
    from treeferee.datasets.scene_files import finished_pictures
    from treeferee.models import validation
    from treeferee.teaching import deck_model

    files = finished_pictures(folder / "scenes", "val")
    (before := folder / "before").mkdir(exist_ok=True)
    list(deck_model.write_model(deck, before, math.ceil(deck_model.SCENES * min(effort, 1))))
    after = validation.of_finder(folder / "weights", deck.types, files)
    _say_precision(validation.of_export(before, files), after, len(files))
